"""Random sequences of every command, on every kind of sheet."""

import inspect
from importlib import import_module
from pkgutil import iter_modules
from random import Random

import msgspec
import numpy as np

import core.commands
from core.base.errors import UserError
from core.base.progress import Progress
from core.commands.pixels import with_only_layer
from core.importers import loom
from core.model.change import change_between
from core.model.document import Document
from core.model.history import History
from core.model.plane import Plane
from core.model.transparency import Mask
from tests.core.commands.recipes import RECIPES, Dice, NothingToChoose
from tests.core.sheets import KINDS, layered, picture, varied

# Steps that commands are made of, which by themselves need not leave a document whole.
HELPERS = ("cel_links", "inks", "overflow", "source_tracking")
STEPS = ("rearranged", "with_layer", "with_layers", "with_plane", "with_planes", "put_frames")
MODULES = [
    import_module(f"core.commands.{m.name}") for m in iter_modules(core.commands.__path__) if m.name not in HELPERS
]
FOUND = [
    (name, function)
    for module in MODULES
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
    and not name.startswith("_")
    and name not in STEPS
    and function.__annotations__.get("document") is function.__annotations__["return"] is Document
]
COMMANDS = dict(FOUND)
PREPARED_BY = {  # or they would nearly always be refused
    **dict.fromkeys(["invert_mask", "grow_mask", "shrink_mask"], ("make_mask",)),
    "fill_mask_holes": ("make_mask", "erase"),
    "remove_fringe": ("alpha_to_key",),
    "ungroup_layers": ("group_layers",),
    **dict.fromkeys(["bake_effects", "remove_effects"], ("set_layers", "set_layers")),
    "unlink_cels": ("link_cels",),
    "follow_colours": ("add_variant",),
    "loosen_frames": ("fit_frames",),
    "track_point": ("put_points",),
    "mirror_missing_sides": ("rename_animation",),
}
LARGEST_SHEET = 40_000  # pixels; a sequence that keeps enlarging would only be slow


def contents(document):
    """A deep copy, so that a command that wrote into an earlier document would be caught."""

    def plain(value):
        return (value.size, value.read().tobytes()) if isinstance(value, Plane) else str(value)

    return list(document.frames), msgspec.to_builtins(document, enc_hook=plain, builtin_types=[bytes])


def attempt(name, document, random, folder):
    """None if the command does not apply, or refuses."""
    try:
        arguments = RECIPES[name](Dice(random, document, folder))
        keywords = arguments.pop() if isinstance(arguments, list) and isinstance(arguments[-1], dict) else {}
        after = COMMANDS[name](document, *arguments, **keywords)
    except (UserError, NothingToChoose):
        return None
    return after if after.sheet.size.w * after.sheet.size.h <= LARGEST_SHEET else None


def check_change_covers(before, after):
    """Views redraw only the regions that they are told of."""
    if before.sheet.size == after.sheet.size:
        differs = (picture(before) != picture(after)).any(2)
        for region in change_between(before, after).regions:
            differs[region.intersection(after.sheet.rect).slices] = False
        assert not np.any(differs)


def check_linked_cels_are_alike(document, name):
    for number, layer in enumerate(document.sheet.layers):
        for ids in layer.links.values():
            rects = [document.frames[id].rect for id in ids]
            assert len({picture(with_only_layer(document, number), rect).tobytes() for rect in rects}) == 1, name
            assert all(layer.cels[id].but(z_index=0) == layer.cels[ids[0]].but(z_index=0) for id in ids), name


def test_every_command_has_a_recipe():
    assert set(RECIPES) == set(COMMANDS)
    assert len(FOUND) == len(COMMANDS), "two commands share a name"


def run_sequence(seed, names, folder):
    random = Random(seed)
    history = History((layered if seed // len(KINDS) % 2 else varied)(seed, *KINDS[seed % len(KINDS)]))
    seen, path, effective = [contents(history.document)], folder / "sheet.loom", set()
    masked = isinstance(history.document.transparency, Mask)
    for name in (each for last in random.sample(names, len(names)) for each in (*PREPARED_BY.get(last, ()), last)):
        before = history.document
        after = attempt(name, before, random, folder)
        assert contents(before) == seen[-1], f"{name} changed the document that it was given"
        if after is not None and contents(after) != seen[-1]:
            check_change_covers(before, after)
            masked = masked or isinstance(after.transparency, Mask)
            if not masked:  # a mask is painted frame by frame, so it can part linked cels
                check_linked_cels_are_alike(after, f"{name}, seed {seed}")
            history.record(name, after)
            seen.append(contents(after))
            effective.add(name)
            path.write_bytes(loom.ProjectEncoder().encode(after, path, Progress()))
            assert contents(loom.read(path, Progress()).document) == seen[-1], f"{name}, seed {seed}"
    for expected in reversed(seen[:-1]):
        history.undo()
        assert contents(history.document) == expected
    assert history.undo_label is None
    for expected in seen[1:]:
        history.redo()
        assert contents(history.document) == expected
    return effective


def test_any_sequence_undoes_redoes_saves_and_reopens(tmp_path):
    """Commands that seldom apply are then tried by themselves, until each has changed something at least once."""
    unused = set(RECIPES)
    for seed in range(300):
        if unused or seed < 2 * len(KINDS):
            unused -= run_sequence(seed, sorted(RECIPES if seed < 2 * len(KINDS) else unused), tmp_path)
    assert not unused
