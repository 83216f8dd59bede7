"""Warm start beside a bare PySide6 window, and peak memory with a large sheet open, as whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROBE = Path(__file__).with_name("start_probe.py")
ROUNDS = 9


def probe(*arguments):
    """Seconds, and peak megabytes."""
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, PROBE, *arguments]).pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main(folder):
    os.environ |= {"XDG_CONFIG_HOME": folder, "SPRITELOOM_STATE": folder}
    _, empty = probe("playing")
    rounds = [[probe(milestone)[0] for milestone in ("bare", "window", "whole", "playing")] for _ in range(ROUNDS)]
    bare, window, whole, playing = map(statistics.median, zip(*rounds, strict=True))
    print(f"bare window    {bare:.3f} s")
    print(f"our window     {window:.3f} s  {window / bare:.2f}x  (target 3x)")
    print(f"whole, usable  {whole:.3f} s  {whole / bare:.2f}x")
    print(f"sample playing {playing:.3f} s  {playing / bare:.2f}x  (target 6x)")

    # In another process, because a child's peak starts at its parent's.
    script = "import sys; from tests.benchmarks.large_sheet import write_large_sheet as w; w(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, sheet := Path(folder, "large.png")], check=True)
    seconds, peak = probe("playing", sheet)
    print(f"8192x8192 playing after {seconds:.2f} s; peak {peak:.0f} MB, {empty:.0f} MB with the sample")
    print(f"that is {(peak - empty) / 256:.2f}x its RGBA size  (target 3x)")

    os.environ["NUMBA_CACHE_DIR"] = folder
    print(f"first start: window {probe('window')[0]:.2f} s, playing {probe('playing')[0]:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
