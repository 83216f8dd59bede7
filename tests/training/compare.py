"""Measures weight files side by side, on generated sheets and games that the fit never sees."""

import argparse
import sys
from pathlib import Path

import msgspec

from core.analysis.slicing.weights import FILE, Fitted
from tests.core.analysis.slicing import atlases, samples
from tests.core.analysis.slicing.accuracy import COUNT, HEADINGS, SEED, outcome_of, tally
from tests.training.examples import using
from tests.training.games import HELD_OUT
from tests.training.packages import CACHE, FetchError


def held_out(cache):
    """Each group's title and sheets."""
    yield "generated", samples.generated(SEED, COUNT)
    yield "generated, awkward", samples.awkward(SEED, COUNT // 2)
    yield "generated, large", samples.crowded(SEED, COUNT // 8)
    for read, package, count in HELD_OUT:
        art = read(package.unpacked(cache))
        yield read.__name__, art.sheets
        yield f"{read.__name__}, laid out again", samples.laid_out_again(art.frame_sets, SEED, count)
        yield f"{read.__name__}, annotated", samples.with_annotations(SEED, count // 2, art.frame_sets)
        yield f"{read.__name__}, no padding", atlases.unpadded(SEED, count // 4, atlases.any_of(art.frame_sets))


def compare(files, cache):
    candidates = [msgspec.json.decode(file.read_bytes(), type=Fitted) for file in files]
    print(f"{HEADINGS}; for", ", ".join(map(str, files)))
    for title, group in held_out(cache):
        cases = [case for case in group if case.ink.any()]
        line = f"{title:30}"
        for fitted in candidates:
            with using(fitted):
                line += f" | {tally(list(map(outcome_of, cases)))}"
        print(line, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.training.compare", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[FILE], help="default: the present weights")
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the art (default: %(default)s)")
    options = parser.parse_args()
    try:
        compare(options.files, options.cache)
    except FetchError as error:
        sys.exit(str(error))
