"""How often the first cut is right: `python -m tests.core.analysis.slicing.accuracy [FOLDER ...]`.

It measures on generated sheets, and on each folder's sheets (see `samples`) as they are and laid out again.
"""

import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.cut_choices import cut_choices
from core.commands.slicing import detect_and_cut
from tests.core.analysis.slicing import atlases, drawings, samples

SEED, COUNT = 2027, 400  # not the seed that the weights are fitted with
HEADINGS = "sheets, play right, within one click, wrong and called unsure, right and called unsure"


def rank_of_right_cut(case):
    """Its place among the four that the window offers, or None."""
    right, offered = case.judge(), cut_choices(case.document(), case.name, 4).suggestions
    return next((rank for rank, each in enumerate(offered) if right(each.rects)), None)


class Outcome(NamedTuple):
    plays_right: bool
    unsure: bool
    offered: bool  # it plays right, or one of the window's four cuts holds every sprite whole


def outcome_of(case):
    document, runner_up = detect_and_cut(case.document(), case.name)
    right = case.plays_right(document)
    return Outcome(right, runner_up is not None, right or rank_of_right_cut(case) is not None)


def tally(outcomes):
    """The columns of `HEADINGS`."""
    right, unsure, offered = np.array(outcomes).T
    counts = len(right), right.sum(), offered.sum(), (unsure & ~right).sum(), (unsure & right).sum()
    return " ".join(f"{count:5}" for count in counts)


def report(title, cases):
    outcomes = defaultdict(list)
    for case in cases:
        if case.ink.any():
            outcomes[case.style].append(outcome_of(case))
    print(f"{title}: {HEADINGS}")
    for style, found in [*sorted(outcomes.items()), ("all", list(chain.from_iterable(outcomes.values())))]:
        print(f"  {style:20} {tally(found)}")


if __name__ == "__main__":
    report("generated", samples.generated(SEED, COUNT))
    report("generated, large", samples.crowded(SEED, COUNT // 8))
    report("generated, annotated", samples.with_annotations(SEED, COUNT // 2))
    report("generated, no padding", atlases.unpadded(SEED, COUNT // 4, drawings.any_inked_art))
    for folder in map(Path, sys.argv[1:]):
        report(folder.name, samples.real(folder))
        sets = samples.frame_sets(samples.real(folder))
        report(f"{folder.name}, laid out again", samples.laid_out_again(sets, SEED, COUNT))
