from fractions import Fraction

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.commands.layers import add_layer
from core.commands.pixels import paint, with_layers, with_plane
from core.commands.steps import set_steps
from core.imaging.region import Region
from core.model.layer import Layer
from core.model.plane import Plane
from core.playback.animation_scene import AnimationScene
from core.playback.onion import Onion
from core.timing.step_timing import Direction, Timing
from tests.core.playback.test_animation_scene import around_pivot, compose
from tests.core.sheets import GREEN, picture
from tests.core.walkers import walk

FRAME = Rect(-16, -32, 32, 32)  # from the pivot


def on_ground(ground):
    """A document, and the figure of its first two frames."""
    document = walk(2, [(0, 0), (3, -2)])[0]
    art = picture(document)
    art[12, 16] = 255  # as white as the flat ground
    figure = art[..., 3] > 0
    scenery = np.tile(np.random.default_rng(0).integers(0, 256, (32, 32, 4), np.uint8), (1, 2, 1))
    scenery[..., 3] = 255
    document = with_plane(document, 0, Plane(art))
    if ground.startswith("flat"):
        document = with_plane(document, 0, Plane(np.where(figure[..., None], art, np.uint8(255))))
    if ground == "flat, under a layer":
        document = paint(add_layer(document, 1), 1, [Region.of(Rect(14, 18, 2, 2))], GREEN)
    if ground == "scenery":
        document = with_layers(document, [Layer("Scenery", Plane(scenery)), Layer("Figure", Plane(art))])
    return document, figure[:, :32], figure[:, 32:]


def changed(document, onion, scene=None):
    plain, ghosted = (around_pivot(compose(document, scene=scene, onion=each), FRAME) for each in (None, onion))
    return (plain != ghosted).any(2)


@pytest.mark.parametrize("ground", ["clear", "flat", "flat, under a layer", "scenery"])
def test_ghosts_behind_change_neither_the_figure_nor_the_ground(ground):
    document, current, other = on_ground(ground)
    assert np.array_equal(changed(document, Onion()), other & ~current)


@pytest.mark.parametrize("ground", ["clear", "flat", "scenery"])
def test_ghosts_in_front_cover_only_what_has_moved(ground):
    document, _, other = on_ground(ground)
    art = picture(document)
    assert np.array_equal(changed(document, Onion(in_front=True)), other & (art[:, :32] != art[:, 32:]).any(2))


def test_a_flipped_and_offset_ghost_keeps_off_the_figure_as_that_is_painted():
    document, current, other = on_ground("flat")
    document, scene = set_steps(document, 0, [1], flip_x=True, offset=Point(2, 0)), AnimationScene()
    ghost = np.roll(other[:, ::-1], 2, 1)
    assert np.array_equal(changed(document, Onion(), scene), ghost & ~current)
    current[4:8, 4:28] = True
    painted = paint(document, 0, [Region.of(Rect(4, 4, 24, 4))], GREEN)
    assert np.array_equal(changed(painted, Onion(), scene), ghost & ~current)


def test_an_untinted_ghost_of_one_layer():
    document = paint(add_layer(on_ground("clear")[0], 1), 1, [Region.of(Rect(33, 1, 2, 1))], GREEN)
    onion = Onion(opacity=100, tinted=False, layer=document.sheet.layers[1].id)
    assert np.argwhere(changed(document, onion)).tolist() == [[1, 1], [1, 2]]
    assert tuple(around_pivot(compose(document, onion=onion), FRAME)[1, 1, :3]) == GREEN.colour[:3]


def test_looping_can_be_turned_off():
    timing = Timing.of([Fraction(1)] * 4, Direction.FORWARD, 0)
    assert [ghost.step for ghost in Onion(wraps=False).ghosts(timing, 0)] == [1]
