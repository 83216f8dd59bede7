"""Fetches the games' art, fits the slicer's weights on it and on generated sheets, and rewrites weights.json."""

import os

# Set before numpy loads: sums that are split among threads round differently with each count of cores.
os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import argparse
import sys
from pathlib import Path

from core.analysis.slicing.weights import FILE
from tests.training.fit import as_json, fit
from tests.training.packages import CACHE, FetchError
from tests.training.recipe import training_examples

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.training", description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the art and its features (default: %(default)s)")
    parser.add_argument("-o", "--output", type=Path, default=FILE, help="default: %(default)s")
    options = parser.parse_args()
    try:
        options.output.write_text(as_json(fit(training_examples(options.cache))), newline="\n")
    except FetchError as error:
        sys.exit(str(error))
    print(f"Wrote {options.output}")
