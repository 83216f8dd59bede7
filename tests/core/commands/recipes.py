"""For every command, how to make random arguments that suit a document."""

from fractions import Fraction
from pathlib import Path

import numpy as np

from core.analysis.alignment.pivots import Alignment
from core.base.geometry import Point, Rect, Size
from core.base.progress import Progress
from core.commands.cel_ranges import CelRange
from core.commands.cels import CelPlace
from core.commands.in_between_plan import InBetweens
from core.commands.inks import CLEAR, Ink
from core.commands.layout_cells import Cells, places_by_animation, places_in_columns, present_places
from core.commands.palette import palette_or_swatches
from core.commands.pixels import MASK
from core.commands.scope import Scope
from core.commands.steps import Ease
from core.compositor.cutout import cut_out
from core.imaging.colour_adjustment import Adjustment
from core.imaging.region import Region
from core.model.animation import AttachmentPoint, Step
from core.model.blit import Blit, BlitMode, Convention
from core.model.effects import Effects, Outline, Shadow
from core.model.export_job import ExportJob
from core.model.grid import Grid, GridShape
from core.model.layer import BlendMode
from core.model.plane import Plane
from core.model.restoration import Restoration
from core.model.stage import ActorState, Movement
from core.model.transparency import Mask
from core.model.variant import Variant
from core.timing.easing import Easing
from core.timing.step_timing import Direction
from core.tools import raster
from tests.core.sheets import COLOURS, KEY, KINDS, varied


class NothingToChoose(Exception):
    """The document has no frame, step or actor for this command to work on."""


class Dice:
    """Each property is a new random value."""

    def __init__(self, random, document, folder):
        self.random, self.document, self._folder = random, document, folder

    def one(self, choices):
        if not (choices := list(choices)):
            raise NothingToChoose
        return self.random.choice(choices)

    def some(self, choices):
        choices = list(choices)
        return self.random.sample(choices, self.one(range(1, len(choices) + 1)))

    def steps(self):
        """An animation, and some of its steps."""
        animation = self.animation
        return animation, self.some(range(len(self.document.animations[animation].steps)))

    def gap(self):
        """An animation, and a place between its steps."""
        animation = self.animation
        return animation, self.one(range(len(self.document.animations[animation].steps) + 1))

    flag = property(lambda self: self.one([False, True]))
    small = property(lambda self: self.random.randint(1, 3))
    name = property(lambda self: self.one(["hit", "hurt", "walk left", "é <b>&", "", "Layer 1"]))
    point = property(lambda self: Point(self.random.randint(-3, 30), self.random.randint(-3, 18)))
    size = property(lambda self: Size(self.random.randint(3, 16), self.random.randint(3, 16)))
    rect = property(lambda self: Rect(*self.point, *self.size))
    region = property(lambda self: raster.solid(rect := self.rect, self.flag, rect))
    colour = property(lambda self: self.one([*COLOURS.values(), tuple(self.random.randbytes(4))]))
    colours = property(lambda self: [self.colour for _ in range(2 * self.small)])
    ink = property(lambda self: self.one([CLEAR, Ink(self.colour), Ink(self.colour)]))
    duration = property(lambda self: Fraction(self.random.randint(1, 30), self.one([60, 100, 7])))
    layer = property(lambda self: self.one(self.document.sheet.pixel_layers))
    any_layer = property(lambda self: self.one(range(len(self.document.sheet.layers))))
    layers = property(lambda self: self.some(range(len(self.document.sheet.layers)))[:2])
    group = property(lambda self: self.one([None, *(n for n, it in enumerate(self.document.sheet.layers) if it.group)]))
    cel = property(lambda self: CelPlace(self.layer, self.id))
    surface = property(lambda self: MASK if isinstance(self.document.transparency, Mask) and self.flag else self.layer)
    place = property(lambda self: self.one(range(len(palette_or_swatches(self.document)))))
    id = property(lambda self: self.one(self.document.frames))
    ids = property(lambda self: self.some(self.document.frames))
    animation = property(lambda self: self.one(range(len(self.document.animations))))
    animation_name = property(lambda self: self.document.animations[self.animation].name)
    variant = property(lambda self: self.one(range(len(self.document.variants))))
    actor = property(lambda self: self.one(range(len(self.document.stage.actors))))
    other = property(lambda self: varied(self.small, *self.one(KINDS)))
    output = property(lambda self: Path(self._folder, f"{self.small}.png"))

    @property
    def scope(self):
        return Scope(self.ids if self.flag else None, self.region if self.flag else None)

    @property
    def places(self):
        return self.one([present_places, places_by_animation, lambda d: places_in_columns(d, 3)])(self.document)

    @property
    def entry(self):
        """An ink of the palette."""
        place = self.place
        return Ink(palette_or_swatches(self.document)[place], place if self.document.sheet.palette else None)


def _insert_frame(d):
    animation, at = d.gap()
    return d.id, animation, at, d.flag, d.flag


def _make_unique(d):
    animation, steps = d.steps()
    return animation, steps[0]


def _two_ranges(d):
    animation, steps = d.steps()
    shift = d.small
    return CelRange(animation, [d.layer], steps), CelRange(animation, [d.layer], [step + shift for step in steps])


def _link_range(d):
    source, target = _two_ranges(d)
    return source, target.steps


def _in_betweens(d):
    animation, steps = d.steps()
    first, last = d.one([(min(steps), max(steps))] if len(steps) > 1 else [])
    fills = dict.fromkeys(("offset", "position", "opacity", "boxes"), d.flag)
    return (InBetweens(animation, first, last, (d.layer,), d.small, d.one(Easing), **fills, bends={1: d.point}),)


def _retime(d):
    animation, steps = d.steps()
    return animation, dict.fromkeys(steps, d.duration)


def _none(d):
    return ()


# The arguments after the document. A dictionary at the end of a list holds keyword arguments.
RECIPES = {
    # values
    "set_document": lambda d: [{"swatches": tuple(d.colours)}],
    "set_stage": lambda d: [
        {"blit": Blit(d.one(BlitMode), d.one(Convention), d.flag), "tick_rate": Fraction(30000, 1001)}
    ],
    "set_animation": lambda d: [d.animation, {"direction": d.one(Direction), "repeat": d.small - 1}],
    "delete_frames": lambda d: ([d.id],),
    # animations and steps
    "create_animation": lambda d: (d.ids,),
    "excerpt_animation": lambda d: d.steps(),
    "rename_animation": lambda d: (d.animation, d.one([d.name, "walk right"])),
    "duplicate_animation": lambda d: (d.animation,),
    "mirror_animation": lambda d: (d.animation,),
    "mirror_missing_sides": _none,
    "move_animation": lambda d: (d.animation, d.animation),
    "delete_animation": lambda d: (d.animation,),
    "insert_steps": lambda d: (*d.gap(), [Step(d.id, d.duration)]),
    "insert_frames": lambda d: (*d.gap(), d.ids),
    "delete_steps": Dice.steps,
    "duplicate_steps": Dice.steps,
    "reverse_steps": Dice.steps,
    "snap_to_ticks": lambda d: (d.animation,),
    "snap_all_to_ticks": _none,
    "move_steps": lambda d: (*d.steps(), d.small - 1),
    "change_steps": lambda d: (*d.steps(), lambda step: step.but(flip_y=not step.flip_y)),
    "set_steps": lambda d: [*d.steps(), {"offset": d.point, "event": d.name}],
    "fill_in_betweens": _in_betweens,
    "retime_steps": _retime,
    "lengthen_steps": lambda d: (*d.steps(), d.small - 2),
    "stretch_steps": lambda d: (*d.steps(), 9 * d.duration),
    "ease_steps": lambda d: (*d.steps(), d.one(Ease)),
    # pivots and boxes
    "set_pivots": lambda d: ({d.id: d.point},),
    "nudge_pivots": lambda d: (d.ids, d.small, -d.small),
    "preset_pivots": lambda d: (d.ids, d.small - 1, d.small - 1, d.flag),
    "steady_animations": lambda d: (),
    "align_frames": lambda d: (d.ids, d.one(Alignment)),
    "put_points": lambda d: ({d.id: AttachmentPoint("hand", d.rect.origin, 30.0, d.flag)},),
    "place_points": lambda d: ("hand", dict.fromkeys(d.ids, d.rect.origin)),
    "set_points": lambda d: [d.ids, "hand", d.one([{"angle": 400}, {"mirrored": d.flag}])],
    "copy_point": lambda d: (d.id, d.ids, "hand"),
    "track_point": lambda d: (
        next((frame.id for frame in d.document.frames.values() if frame.point("hand")), d.id),
        list(d.document.frames),
        "hand",
    ),
    "rename_points": lambda d: (d.ids, "hand", d.name),
    "delete_points": lambda d: (d.ids, "hand"),
    "put_boxes": lambda d: (d.name, {d.id: d.rect}),
    "spread_box": lambda d: (d.id, d.name, d.rect, d.ids),
    "fit_boxes": lambda d: (d.ids, d.name, d.flag),
    "copy_boxes": lambda d: (d.id, d.ids),
    "rename_boxes": lambda d: (d.ids, "hit", d.name),
    "delete_boxes": lambda d: (d.ids, "hit"),
    # keying and slicing
    "rekey": lambda d: (KEY.but(outside_only=d.flag), "sheet.png"),
    "without_cut": lambda d: (),
    "restore_sheet": lambda d: (Restoration((2, 1.5) if d.flag else None), "sheet.png", d.flag, Progress()),
    "key_automatically": lambda d: ("sheet.png",),
    "cut_by_grid": lambda d: (Grid(Size(12, 10), Point(d.small - 1, 0)),),
    "cut_whole": _none,
    "cut_automatically": lambda d: ("sheet.png",),
    "cut_by_preset": lambda d: (d.one(["auto", "none", "rpg-maker", "rpg-maker-xp", "lpc-action"]), "$sheet.png"),
    "cut_as_suggested": lambda d: (Grid(d.size),),
    "cut_in_shape": lambda d: (d.one(GridShape), "sheet.png"),
    "cut_by_islands": lambda d: (d.one([None, d.small]),),
    "add_frame": lambda d: (d.rect, d.one([None, d.animation])),
    "set_frame_rect": lambda d: (d.id, d.rect),
    "reshape_frames": lambda d: ([d.document.frames[d.id].but(rect=d.rect)],),
    "fit_frames": lambda d: (d.ids,),
    "split_frames": lambda d: ({d.id: (d.rect, d.rect)},),
    "split_in_two": lambda d: (d.ids,),
    "merge_frames": lambda d: (d.ids,),
    "renumber_frames": _none,
    # pixels
    "paint": lambda d: (d.surface, [d.region, d.region], d.ink),
    "erase": lambda d: (d.surface, [d.region]),
    "erase_unchecked": lambda d: (d.surface, [d.region]),
    "place_pixels": lambda d: (
        d.layer,
        Region.of(rect := d.rect),
        d.document.sheet.layers[0].plane.read(rect.moved(1, 1)),
    ),
    "store": lambda d: (d.layer, Region.of(rect := d.rect), d.document.sheet.layers[0].plane.read(rect.moved(1, 1))),
    "make_clear": lambda d: (d.layer, d.region),
    "show_pixels": lambda d: (d.layer, d.region, d.document.sheet.layers[0].plane.read()[0, 0]),
    "place_cutout": lambda d: (d.layer, cut_out(d.document, rect := d.rect), rect.moved(1, 1)),
    "with_only_layer": lambda d: (d.layer,),
    "with_all_layers": _none,
    # layers
    "add_layer": lambda d: (d.layer + d.flag,),
    "add_layer_above": lambda d: (d.any_layer, d.flag),
    "duplicate_layers": lambda d: (d.layers,),
    "delete_layers": lambda d: ([d.any_layer],),
    "merge_down": lambda d: (d.any_layer,),
    "flatten_layers": _none,
    "merge_layers": lambda d: (d.layers,),
    "group_layers": lambda d: (d.layers,),
    "ungroup_layers": lambda d: (d.layers,),
    "shift_layers": lambda d: (d.layers, d.flag),
    "set_layers": lambda d: [
        d.layers,
        d.one(
            [
                {"clipped": d.flag},
                {"effects": Effects(None, Outline(d.colour), Shadow())},
                {"blend": d.one(list(BlendMode)[:-1])},
            ]
        ),
    ],
    "set_layer": lambda d: [d.layer, d.one([{"visible": d.flag}, {"locked": d.flag}, {"opacity": 85 * d.small}])],
    "rename_layer": lambda d: (d.layer, d.name),
    "move_layers": lambda d: ([d.any_layer], d.group, d.small - 1),
    "add_sheet_as_layer": lambda d: (d.other, "hair"),
    "add_variant": lambda d: (Variant(d.name, ((d.colour[:3], d.colour[:3]),)),),
    "rename_variant": lambda d: (d.variant, d.name),
    "delete_variant": lambda d: (d.variant,),
    "recolour_variant": lambda d: (d.variant, {d.colour[:3]: d.colour[:3]}),
    "show_in_variant": lambda d: (d.variant, d.any_layer, d.one([True, False, None])),
    "follow_colours": lambda d: ({d.one(d.document.variants[d.variant].colours)[0]: d.colour[:3]},),
    "set_effects": lambda d: [d.layers, {"outline": d.one([None, Outline(d.colour, d.small, d.flag)])}],
    "remove_effects": lambda d: (d.layers,),
    "make_room_for_effects": _none,
    "loosen_frames": lambda d: ({id: d.document.frames[id].rect.grown(1) for id in d.ids}, 1),
    "bake_effects": lambda d: (range(len(d.document.sheet.layers)),),
    # cels
    "set_cels": lambda d: [[d.cel], d.one([{"opacity": 80 * d.small}, {"z_index": d.small - 2}])],
    "set_cel_notes": lambda d: [[d.cel], {"text": d.name}],
    "clear_cels": lambda d: ([d.cel],),
    "copy_cels": lambda d: ({d.cel: d.cel, d.cel: d.cel},),
    "move_cels": lambda d: ({d.cel: d.cel},),
    "reverse_cels": lambda d: (d.layers, d.ids),
    "link_cels": lambda d: (d.layers, d.ids),
    "unlink_cels": lambda d: ([CelPlace(d.layer, id) for id in d.ids],),
    "move_range": _two_ranges,
    "copy_range": lambda d: d.one(
        [_two_ranges(d), (CelRange(0, [1], [2]), CelRange(d.animation, [d.layer], [0]), d.other)]
    ),
    "link_range": _link_range,
    "insert_linked_frame": _make_unique,
    "unlink_steps": lambda d: d.steps(),
    "unlink_range": lambda d: _two_ranges(d)[:1],
    # palette
    "recolour": lambda d: (d.entry, d.colour),
    "adjust_pixels": lambda d: (
        Adjustment(70, -30, 10, 20),
        d.some(range(len(d.document.sheet.layers))),
        d.scope,
        d.one([False, True]),
    ),
    "adjust_palette": lambda d: (Adjustment(-70, 30, -10, 20),),
    "put_ramp": lambda d: ([COLOURS["r"], COLOURS["m"], COLOURS["b"]],),
    "replace_colour": lambda d: (d.ink, d.ink, d.scope),
    "set_palette": lambda d: (d.colours,),
    "swap_palette": lambda d: (d.colours,),
    "add_colours": lambda d: (d.colours,),
    "reorder_palette": lambda d: (list(reversed(range(len(d.document.sheet.palette or ())))),),
    "move_colour": lambda d: (d.place, d.place),
    "remove_colour": lambda d: (d.place,),
    "sort_colours": _none,
    "remove_unused_entries": _none,
    "to_rgba": _none,
    "to_indexed": lambda d: d.one([(), (1 + d.small,), (256, d.colours)]),
    # mask and clean-up
    "make_mask": lambda d: (80 * d.small,),
    "remove_mask": _none,
    "invert_mask": lambda d: (d.scope,),
    "fill_mask_holes": lambda d: (d.scope,),
    "grow_mask": lambda d: (d.small, d.scope),
    "shrink_mask": lambda d: (d.small, d.scope),
    "key_to_alpha": _none,
    "alpha_to_key": lambda d: (d.one([None, d.colour[:3]]),),
    "remove_fringe": lambda d: (40 * d.small, d.scope),
    "bleed_edges": lambda d: (d.small, d.scope),
    "outline": lambda d: (d.layer, d.ink, d.small, d.flag, d.scope),
    # layout
    "resize_sheet": lambda d: (d.document.sheet.rect.grown(d.small).moved(d.small, 0),),
    "grow_to_hold": lambda d: (d.rect,),
    "excerpt": lambda d: (d.document.sheet.rect,),
    "scale_up": lambda d: (2,),
    "scale_down": lambda d: (d.small,),
    "lay_out": lambda d: (d.places, Cells(d.size, d.one([None, (1, 2), (0, 1)]), Point(d.small - 1, 0)), d.flag),
    "insert_frame": _insert_frame,
    "start_animation": lambda d: (d.id,),
    "make_unique": _make_unique,
    # stage
    "add_actor": lambda d: (d.animation_name,),
    "add_player": _none,
    "add_four_modes": lambda d: (d.animation_name,),
    "duplicate_actor": lambda d: (d.actor,),
    "remove_actor": lambda d: (d.actor,),
    "set_actor": lambda d: [d.actor, {"velocity": d.point, "movement": d.one(Movement)}],
    "set_crowd": lambda d: [{"count": d.small}],
    "resize_stage": lambda d: [Size(1 + d.small, 1 + d.small)],
    "set_background": lambda d: [{"colour": d.colour[:3], "image": Plane(np.full((2, 3, 4), d.small, np.uint8))}],
    "set_state": lambda d: (d.one(ActorState), d.one([None, d.animation_name])),
    "put_clip": lambda d: (0, d.one([None, d.rect])),
    "follow_rename": lambda d: (d.animation_name, d.animation_name),
    # export jobs
    "put_job": lambda d: (ExportJob(d.output, "png", layers=("Layer 1",)),),
    "remove_job": lambda d: (d.output,),
    "rename_in_jobs": lambda d: ("layers", {"Layer 1": "Layer 2"}),
}
