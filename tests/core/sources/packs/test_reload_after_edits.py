from random import Random

import numpy as np
import pytest

from core.base.progress import Progress
from core.importers.loom.validation import validate_document
from core.sources.comparison import Take
from core.sources.packs.reload import update_pack
from tests.core.commands.test_every_command import attempt
from tests.core.importers.packs.samples import MAGENTA, figures, save_strip
from tests.core.importers.samples import opened, shown
from tests.core.sheets import picture
from tests.core.sources.test_reload_after_edits import COMMANDS


@pytest.mark.parametrize("seed", range(24))
def test_whatever_was_done_here_a_reload_changes_no_other_frame(tmp_path, seed):
    random, folder = Random(seed), tmp_path / "pack"
    for number, name in enumerate("abc"):
        save_strip(folder / f"{name}.png", figures(number, 4), MAGENTA, indexed=seed % 2)
    before = opened(folder).document
    for name in random.choices(COMMANDS, k=4):
        before = attempt(name, before, random, tmp_path) or before
    new = figures(9, random.randint(3, 6), random.choice([(16, 16), (24, 32)]))
    save_strip(folder / "b.png", new, MAGENTA, indexed=seed % 2)
    update = update_pack(before, Progress(), random.choice([Take.THEIRS, Take.MINE]))
    after = update.after
    validate_document(after)
    assert update.reloaded or "scaled down after" in str(update.problems[folder / "b.png"])
    for id in before.frames.keys() - before.pack.sources[1].frames.keys():
        frame = before.frames[id]
        assert after.frames[id] == frame
        np.testing.assert_array_equal(shown(picture(after, frame.rect)), shown(picture(before, frame.rect)))
