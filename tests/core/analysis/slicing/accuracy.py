"""How often the first cut is right: `python -m tests.core.analysis.slicing.accuracy [FOLDER ...]`.

It measures on generated sheets, and on each folder's sheets (see `samples`) as they are and laid out again.
"""

import sys
from collections import defaultdict
from pathlib import Path

from core.analysis.slicing.cut_choices import cut_choices
from tests.core.analysis.slicing import samples

SEED, COUNT = 2027, 400  # not the seed that the weights are fitted with


def rank_of_right_cut(case):
    """Its place among the four that the window offers, or None."""
    right, offered = case.judge(), cut_choices(case.document(), case.name, 4).suggestions
    return next((rank for rank, each in enumerate(offered) if right(each.rects)), None)


def report(title, cases):
    ranks = defaultdict(list)
    for case in cases:
        if case.ink.any():
            ranks[case.style].append(rank_of_right_cut(case))
    print(f"{title}: right at once, right within one click, of")
    for style, found in [*sorted(ranks.items()), ("all", [rank for each in ranks.values() for rank in each])]:
        print(f"  {style:20} {found.count(0):4} {len(found) - found.count(None):4} {len(found):4}")


if __name__ == "__main__":
    report("generated", samples.generated(SEED, COUNT))
    report("generated, large", samples.crowded(SEED, COUNT // 8))
    for folder in map(Path, sys.argv[1:]):
        report(folder.name, samples.real(folder))
        sets = samples.frame_sets(samples.real(folder))
        report(f"{folder.name}, laid out again", samples.laid_out_again(sets, SEED, COUNT))
