"""Stacks of layers against a renderer that works on one pixel at a time, in floating point."""

from random import Random

import numpy as np
import pytest

from core.base.geometry import Point, Rect, Size
from core.commands.cels import CelPlace, set_cels
from core.commands.inks import CLEAR
from core.commands.pixels import paint
from core.compositor.cutout import cut_out
from core.compositor.cutout_cache import CutoutCache
from core.compositor.flat_sheet import flat_sheet
from core.compositor.render_plan import hidden_by, showing_only, shown_layers, sole_layer
from core.imaging.region import Region
from core.model.animation import Frame
from core.model.document import Document
from core.model.layer import BlendMode, Cel, Layer
from core.model.plane import Plane
from core.model.sheet import Arithmetic, Sheet
from tests.core.compositor.test_blending import MODES
from tests.core.sheets import BLUE, KINDS, RED, layered, picture

SIZE = Size(140, 70)
FRAMES = {id: Frame.standing(id, Rect(70 * id, 0, 70, 70)) for id in (0, 1)}
EMPTY = Plane.filled(SIZE, np.zeros(4, np.uint8))
GENTLE_MODES = [BlendMode.NORMAL] * 3 + [BlendMode.MULTIPLY, BlendMode.SCREEN, BlendMode.DIFFERENCE]


def stack(*rows, frames=FRAMES):
    """Each row is a name, indented by its depth, and the layer's other fields. A name that ends in / is a group."""
    layers, parents = [], [0]
    for id, (name, fields) in enumerate(((row, {}) if isinstance(row, str) else row for row in rows), 1):
        depth, group = len(name) - len(name.lstrip()), name.endswith("/")
        fields = {"plane": EMPTY, "blend": BlendMode.PASS_THROUGH if group else BlendMode.NORMAL} | fields
        layers.append(Layer(name.strip(" /"), id=id, parent=parents[depth], group=group, **fields))
        parents[depth + 1 :] = [id]
    return Document(Sheet(tuple(layers)), frames=frames)


def names(sheet, frame=None, references=False):
    return "".join(sheet.layers[number].name for number in shown_layers(sheet, frame, references))


def random_stack(random):
    rows, depth = [], 0
    for number in range(random.randint(2, 9)):
        group = number and random.random() < 0.3
        plane, levels = EMPTY, np.random.default_rng(random.getrandbits(32))
        for _ in range(0 if group else 3):
            blot = np.full((random.randint(5, 60), random.randint(5, 90), 4), levels.integers(0, 256, 4), np.uint8)
            blot[..., 3] = random.choice([255, 255, 160])
            plane = plane.written(Point(random.randint(-20, 120), random.randint(-20, 50)), blot)
        fields = {
            "plane": plane if random.random() < 0.8 else Plane(plane.read()),
            "visible": random.random() < 0.9,
            "opacity": random.choice([255, 255, 170]),
            "blend": random.choice(GENTLE_MODES + [BlendMode.PASS_THROUGH] * (5 * bool(group))),
            "clipped": random.random() < 0.25,
            "cels": {} if group or random.random() < 0.6 else {random.randint(0, 1): Cel(opacity=150)},
        }
        rows.append((" " * depth + ("g/" if group else "l"), fields))
        depth = depth + 1 if group else random.randint(0, depth)
    document = stack(*rows)
    return document.but(sheet=document.sheet.but(arithmetic=Arithmetic.STANDARD))


def over(below, above, mode, opacity):
    (back, a), (front, b) = below, (above[0], above[1] * opacity)
    formula = list(MODES.values())[list(BlendMode).index(mode) % 19]
    front = (1 - a) * front + a * np.array(formula(list(back), list(front)), float)
    alpha = b + a * (1 - b)
    return (front * b + back * a * (1 - b)) / (alpha or 1), alpha


def reference(sheet, parent, x, y, below=None):
    nothing = np.zeros(3), 0.0
    below, runs = below or nothing, []
    for layer in (layer for layer in sheet.layers if layer.parent == parent):
        runs[-1].append(layer) if layer.clipped and runs else runs.append([layer])

    def own(layer):
        pixel = layer.plane.read(Rect(x, y, 1, 1))[0, 0] / 255
        return reference(sheet, layer.id, x, y) if layer.group else (pixel[:3], pixel[3])

    def strength(layer):
        return layer.visible * layer.opacity * layer.cel(x // 70).opacity / 255**2

    for base, *clipped in runs:
        if base.blend is BlendMode.PASS_THROUGH and not clipped and not base.clipped:
            (start, a), (end, b), t = below, reference(sheet, base.id, x, y, below), strength(base)
            alpha = a * (1 - t) + b * t
            below = (start * a * (1 - t) + end * b * t) / (alpha or 1), alpha
        else:
            colour, alpha = own(base)
            for layer in clipped:
                colour, _ = over((colour, 1.0), own(layer), layer.blend, strength(layer))
            below = over(below, (colour, alpha), base.blend, strength(base))
    return below


@pytest.mark.parametrize("seed", range(60))
def test_any_stack_shows_what_the_formulas_give(seed):
    document = random_stack(random := Random(seed))
    shown = picture(document)
    for x, y in ((random.randrange(SIZE.w), random.randrange(SIZE.h)) for _ in range(40)):
        colour, alpha = reference(document.sheet, 0, x, y)
        assert abs(shown[y, x, 3] - 255 * alpha) <= 2
        assert np.abs(shown[y, x, :3] * (shown[y, x, 3] / 255) - 255 * colour * alpha).max() <= 4
    rect, step = Rect(random.randint(-9, 80), random.randint(-9, 30), 90, 50), random.randint(1, 5)
    part = cut_out(document, rect, step).keyed
    expected = np.pad(shown, ((9, 50), (9, 90), (0, 0)))[rect.moved(9, 9).slices][::step, ::step]
    assert np.array_equal(part * (part[..., 3:] > 0), expected)


def test_a_z_index_counts_the_rows_of_open_groups_but_stays_inside_one_that_blends():
    def raised(by):
        return {"cels": {1: Cel(z_index=by)}}

    rows = [("a", raised(2)), "g/", " b", ("h", {"visible": False}), "c"]
    assert [names(stack(*rows).sheet, frame) for frame in (None, 0, 1)] == ["abc", "abc", "bac"]
    assert names(stack(("a", raised(1)), *rows[1:]).sheet, 1) == "abc"
    assert names(stack(("a", raised(3)), *rows[1:]).sheet, 1) == "bac"
    assert names(stack(("a", raised(4)), *rows[1:]).sheet, 1) == "bca"
    assert names(stack("a", "g/", " b", (" c", raised(-9))).sheet, 1) == "cab"
    assert names(stack("a", ("g/", {"blend": BlendMode.NORMAL}), " b", (" c", raised(-9))).sheet, 1) == "acb"
    assert names(stack(("a", {"background": True}), ("b", raised(-9))).sheet, 1) == "ab"


def test_a_z_index_changes_only_its_own_frame():
    red, blue = (Plane.filled(SIZE, np.array(colour, np.uint8)) for colour in ((255, 0, 0, 255), (0, 0, 255, 255)))
    document = stack(("a", {"plane": red, "cels": {1: Cel(z_index=1)}}), ("b", {"plane": blue}))
    assert picture(document)[0, :, 0].tolist() == [0] * 70 + [255] * 70


def test_reference_layers_show_only_when_asked_for():
    sheet = stack(("r", {"reference": True}), "a").sheet
    assert (names(sheet), names(sheet, references=True)) == ("a", "ra")
    assert sole_layer(sheet) is sheet.layers[1] and sole_layer(sheet, references=True) is None


def test_what_hides_a_layer_is_found():
    off = {"visible": False}
    sheet = stack(("g/", off), " a", ("b", {"opacity": 0}), ("c", {"clipped": True}), "d").sheet
    assert [getattr(hidden_by(sheet, number), "name", None) for number in range(5)] == ["g", "g", "b", "b", None]
    assert names(sheet) == "d"


def test_chosen_layers_show_whatever_hid_them_and_a_group_brings_its_shown_members():
    off = {"visible": False}
    sheet = stack(("g/", off), " a", (" b", off), "c", ("d", {"clipped": True})).sheet
    assert [names(showing_only(sheet, chosen)) for chosen in ({0}, {2}, {0, 2}, {4}, {3, 4})] == [
        "a",
        "b",
        "ab",
        "d",
        "cd",
    ]
    assert showing_only(sheet, {3, 4}).layers[4].clipped


def test_a_flat_sheet_keeps_indices_until_layers_mix_a_new_colour():
    palette = ((0, 0, 0, 0), (9, 9, 9, 255), (9, 9, 9, 255), (200, 0, 0, 255))
    lower, upper = (Layer("a", Plane(np.array([row], np.uint8))) for row in ([0, 1, 3, 3], [0, 0, 2, 0]))
    assert flat_sheet(Document(Sheet((lower, upper), palette))).layers[0].plane.read().tolist() == [[0, 1, 2, 3]]
    faded = Document(Sheet((lower, upper.but(opacity=128)), palette))
    assert flat_sheet(faded).palette is None
    assert np.array_equal(picture(Document(flat_sheet(faded))), picture(faded))


@pytest.mark.parametrize("kind", KINDS)
def test_a_cached_cutout_follows_every_edit(kind):
    document, cache, random = layered(1, *kind), CutoutCache(), Random(2)
    for _ in range(30):
        spot = Region.of(Rect(random.randrange(30), random.randrange(16), random.randint(1, 4), 2))
        layer = random.choice(document.sheet.pixel_layers)
        document = paint(document, layer, [spot], random.choice([RED, BLUE, CLEAR]))
        if random.random() < 0.2:
            document = set_cels(document, [CelPlace(layer, 1)], opacity=random.randrange(256))
        for rect in (document.sheet.rect, document.frames[1].rect, Rect(-3, 5, 20, 30)):
            ours, fresh = cache.cut_out(document, rect), cut_out(document, rect)
            assert np.array_equal(ours.stored, fresh.stored) and np.array_equal(ours.cleared, fresh.cleared)


@pytest.mark.parametrize("kind", KINDS)
def test_views_that_ask_only_now_and_then_catch_up_and_keep_what_they_were_given(kind):
    versions, caches, random, given = [layered(1, *kind)], [CutoutCache(), CutoutCache()], Random(3), []
    rects = [Rect(x, y, 12, 9) for x in (-2, 8, 20) for y in (0, 9)]
    for _ in range(60):
        spots = [Region.of(Rect(random.randrange(30), random.randrange(16), 3, 2)) for _ in range(3)]
        document = random.choice(versions[-3:])  # as after an undo
        document = paint(document, random.choice(document.sheet.pixel_layers), spots, random.choice([RED, BLUE, CLEAR]))
        versions.append(document)
        given += [(random.choice(caches).cut_out(document, rect), document, rect) for rect in random.sample(rects, 3)]
    for ours, document, rect in given:
        fresh = cut_out(document, rect)
        assert np.array_equal(ours.stored, fresh.stored) and np.array_equal(ours.cleared, fresh.cleared)
