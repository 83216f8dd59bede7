"""How often the checks find planted flaws and stay quiet on clean sheets, and how long they take on a large one.

Sheets named as arguments take the place of the made-up ones.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from core.base.progress import Progress
from core.checks.report import Report
from core.importers.opening import OpenOptions, open_document
from tests.benchmarks.large_sheet import write_large_sheet
from tests.core.checks.planted_flaws import PLANTS, hole, planted
from tests.core.checks.sheets import STYLES, report_of, ruled, serious, walkers

TRIES = 4


def rates(documents):
    noisy = [found for document in documents if (found := serious(document))]
    frames = sum(len(document.frames) for document in documents)
    print(f"quiet: {len(documents) - len(noisy)} of {len(documents)} sheets", end="; ")
    print(f"{sum(map(len, noisy))} findings in {frames:,} frames")
    rng = np.random.default_rng(1)
    for plant, (rule, kind) in PLANTS.items():
        outcomes = []
        for document in (ruled(each, rule) for each in documents if len(each.frames) > 1):
            clean = report_of(document)
            known = {(each.kind, each.frame) for each in clean.findings if not each.minor}
            for flawed, frame in filter(None, (planted(plant, rng, document) for _ in range(TRIES))):
                if (kind, frame.id) not in known:
                    findings = Report(flawed, Progress(), clean).findings
                    found = [
                        f for f in findings if f.kind is kind and (f.frame is None or frame.id in (f.frame, f.original))
                    ]
                    outcomes.append((any(not each.minor for each in found), bool(found)))
        plainly, strictly = np.sum(outcomes, 0) if outcomes else (0, 0)
        print(f"{plant.__name__:12}found {plainly} of {len(outcomes)}; {strictly} with --strict")


def timed(label, work, unit=None):
    began = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - began
    print(f"{label:34}{seconds:7.3f} s" + (f"  {seconds / unit:5.2f}x opening" if unit else ""))
    return result, seconds


def speed():
    with tempfile.TemporaryDirectory() as folder:
        path = write_large_sheet(Path(folder) / "large.png")
        opened, unit = timed("open 8192x8192, 16,000 frames", lambda: open_document([path], OpenOptions(), Progress()))
    document = opened.document
    report, _ = timed("check", lambda: report_of(document), unit)
    flawed, _ = planted(hole, np.random.default_rng(0), document)
    timed("check again after a dab", lambda: Report(flawed, Progress(), report), unit)


if __name__ == "__main__":
    named = [open_document([Path(name)], OpenOptions(), Progress()).document for name in sys.argv[1:]]
    shapes = ((24, 4), (32, 6), (48, 8), (96, 5))
    rates(named or [walkers(seed, style, "key", *shape) for style in STYLES for seed, shape in enumerate(shapes)])
    if not named:
        speed()
