"""Which sheets the weights are fitted on, and in what steps."""

from itertools import chain

from core.analysis.slicing.weights import Fitted
from tests.core.analysis.slicing import samples
from tests.training.examples import examples_of
from tests.training.fit import fit_linear
from tests.training.games import FITTED_ON

SEED = 1  # and the next few: measure with a distant one

# The detector shortlists its guesses by the weights, so fitting needs some to begin with: only which way a few
# plain features point.
START = Fitted({"exact": 1, "clean": 1, "alike": 1, "same detail": 1, "severed": -1, "hollow": -1, "off peak": -1})
_WARM_UPS = (150, 500)  # sheets in each
_GENERATED = 5000


def training_examples(cache):
    """From generated sheets, and from each game's art as it comes and laid out again."""
    sources = {"generated": generated(_GENERATED)}
    for number, (read, package, count) in enumerate(FITTED_ON):
        art = read(package.unpacked(cache))
        sources[read.__name__] = chain(art.sheets, samples.laid_out_again(art.frame_sets, SEED + number, count))
    folder, examples = cache / "examples", []
    fitted = shortlisting_weights(folder)
    for name, cases in sources.items():
        found = examples_of(cases, fitted, folder)
        print(f"{name}: {len(found)} sheets", flush=True)
        examples += found
    return examples


def shortlisting_weights(folder):
    """Rough weights from a few generated sheets. Each round shortlists by the one before."""
    fitted = START
    for count in _WARM_UPS:
        fitted = fit_linear(examples_of(generated(count), fitted, folder))
    return fitted


def generated(count):
    shares = (samples.generated, 0.6), (samples.awkward, 0.3), (samples.crowded, 0.1)
    return chain.from_iterable(make(SEED, round(count * share)) for make, share in shares)
