"""Documents that between them use every field of the project format. The files beside this were saved from them."""

from fractions import Fraction

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.imaging.colour_space import ColourSpace
from core.model.animation import Animation, AttachmentPoint, Box, Frame, Step
from core.model.blit import Blit, BlitMode, Convention
from core.model.carried import Carried
from core.model.document import Document
from core.model.effects import Effects, Outline, Shadow
from core.model.export_job import (
    Arrangement,
    BitOrder,
    Depth,
    ExportJob,
    ExportLayout,
    MaskTarget,
    Naming,
    Packing,
    PictureBits,
)
from core.model.grid import Grid
from core.model.layer import BlendMode, Cel, Layer, Overflow, UserData
from core.model.pack import Pack, SetAside
from core.model.placement import SourcePart
from core.model.plane import Plane
from core.model.recipe import CutMethod, PivotPlace, Recipe
from core.model.restoration import Gaps, Restoration
from core.model.sheet import Arithmetic, Sheet
from core.model.source import LOOSE, Source, SourceCel, SourceFile, SourceLayer
from core.model.stage import Actor, ActorState, Background, Crowd, Fit, Movement, Stage
from core.model.transparency import ColourRange, Key, Mask
from core.model.variant import Variant
from core.model.video_choice import VideoChoice
from core.timing.step_timing import Direction


def ramp(*shape, modulus=256):
    return Plane((np.arange(np.prod(shape)).reshape(shape) * 7 % modulus).astype(np.uint8))


def rgba_project(folder):
    frames = {
        7: Frame(
            7,
            Rect(1, 2, 8, 9),
            Point(4, 9),
            "héros “1”",
            (Box("hit", Rect(-2, 1, 5, 3)), Box("hurt", Rect(0, 0, 8, 9))),
        ),
        3: Frame(3, Rect(15, 65, 8, 9), Point(-1, 20)),
    }
    steps = (Step(3, Fraction(1, 60), Point(2, -3), True, False, "footstep"), Step(7, Fraction(10, 182), flip_y=True))
    animations = tuple(Animation(str(way), steps, way, repeat) for repeat, way in enumerate(Direction))
    actor = Actor("forward", Movement.PLAYER, BlitMode.COPY, 2, -3, 90, Point(30, 40), Point(5, -6), 1, True)
    stage = Stage(
        Size(320, 200),
        Background((1, 2, 3), ramp(5, 6, 4), Fit.SCROLLING, Point(7, 8)),
        Fraction(182, 10),
        Blit(BlitMode.MASK, Convention.OR_AND, raw=True),
        (actor,),
        Crowd("reverse", Movement.BOUNCE, BlitMode.KEY, 3, 4, 50, count=12),
        (Rect(1, 2, 30, 40),),
        {ActorState.WALK_LEFT: "pingpong", ActorState.DIE: ""},
        faces_left=True,
        seed=99,
    )
    job = ExportJob(
        output=folder / "out" / "{animation}.json",
        format="json-array",
        on_save=True,
        animations=("forward",),
        layers=("hair",),
        scale=2.0,
        stage_seconds=1.5,
        mode=BlitMode.KEY,
        background=(9, 8, 7),
        layout=ExportLayout.PACKED,
        trim=True,
        padding=2,
        extrude=1,
        power_of_two=True,
        max_size=512,
        merge=False,
        align=False,
        names=Naming.NUMBER,
        depth=Depth.RGB,
        key_colour=(255, 0, 255),
        with_mask=True,
        convention=Convention.OR_AND,
        soft=True,
        threshold=90,
        grow=-1,
        arrangement=Arrangement.SIDE_BY_SIDE,
        sprite="sprite.bmp",
    )
    first, second = folder.parent / "art" / "hero_1.png", folder.parent / "art" / "hero_2.png"
    return Document(
        sheet=Sheet(
            (
                Layer("body", ramp(70, 20, 4), locked=True),
                Layer("hair", ramp(70, 20, 4, modulus=251), False, opacity=77),
            ),
            arithmetic=Arithmetic.STANDARD,
        ),
        transparency=Mask(Plane(ramp(70, 20, modulus=2).read() * np.uint8(255))),
        frames=frames,
        animations=(*animations, Animation("empty")),
        grid=Grid(Size(8, 9), Point(1, 2), Point(6, 0)),
        stage=stage,
        source=Source(first, (second,), (SourceFile(first, "ab12"),), "cd34", Size(20, 70), frames, animations[:1]),
        jobs=(job,),
        swatches=((1, 2, 3, 4),),
        ignored=("stray 0,0,8,8",),
    )


def indexed_project(folder):
    palette = ((255, 0, 255, 255), (9, 9, 9, 255), (9, 9, 9, 255), (1, 2, 3, 100))
    key = Key((ColourRange((250, 0, 250), (255, 5, 255)),), index=2, outside_only=True)
    frames = {0: Frame(0, Rect(0, 0, 6, 5), Point(3, 5))}
    animation = Animation("still", (Step(0, Fraction(1)),))
    return Document(Sheet((Layer("ink", ramp(5, 6, modulus=4)),), palette), key, frames, (animation,))


def format_2_project(folder):
    primaries = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
    document = rgba_project(folder)
    source = document.source.but(
        layers={
            9: SourceLayer("head", group=True, settings={"name": 5}),
            2: SourceLayer("hair", 9, cels={7: SourceCel((1, 2), (3, 4), 1, {"opacity": 6}), LOOSE: SourceCel((7, 0))}),
        },
        cuts={7: Rect(0, 1, 2, 3)},
        palette=((1, 2, 3, 4),),
        swatches=((5, 6, 7, 8),),
        scales=(Fraction(2), Fraction(1, 2)),
        parts=(SourcePart(Rect(1, 2, 8, 9), Point(3, 4)),),
        misplaced="the frames were laid out again",
        cropped=(Rect(4, 5, 6, 7),),
    )
    blank = Plane.filled(document.sheet.size, np.array((1, 2, 3, 0), np.uint8))
    overflow = Overflow(Point(-4, 2), Plane.sparse(ramp(2, 3, 4).read(), blank.fill), ramp(2, 3, modulus=2))
    cel = Cel(90, -2, 1, UserData("event:step", (9, 8, 7, 255)), overflow)
    effects = Effects((1, 2, 3, 4), Outline((5, 6, 7, 8), 2, True, True), Shadow((9, 9, 9, 9), Point(-2, 3)))
    hand = AttachmentPoint("hand", Point(-3, 5), -22.5, mirrored=True, unsure=True)
    job = document.jobs[0].but(variants=("red",), palette_strip=True, colours=16, dither=True)
    key, grid = Key.of((255, 0, 255)), Grid(Size(4, 5))
    restoration = Restoration((5.25, 4.5), 12, (1, 2, 3), True, Gaps.KEEP)
    video = VideoChoice(Fraction(1, 2), Fraction(3), Fraction(12), 256, True, True)
    recipe = Recipe(
        restoration,
        key,
        False,
        folder / "mask.png",
        CutMethod.GRID,
        grid,
        "none",
        Fraction(1, 2),
        PivotPlace.CENTRE,
        3,
        "run",
        video=video,
        steady=True,
    )
    (body, hair), stage = document.sheet.layers, document.stage
    layers = (
        body.but(background=True, cels={7: cel, 3: cel.but(z_index=0)}),
        Layer("head", blank, id=9, group=True, blend=BlendMode.PASS_THROUGH, collapsed=True, user_data=UserData("é")),
        hair.but(parent=9, blend=BlendMode.SOFT_LIGHT, alpha_locked=True, clipped=True, effects=effects),
        Layer("photo", blank.written(Point(3, 60), ramp(8, 5, 4).read()), id=4, reference=True),
    )
    return document.but(
        sheet=Sheet(layers),
        frames=document.frames | {3: document.frames[3].but(points=(hand,))},
        variants=(Variant("red", (((1, 2, 3), (200, 0, 0)),), (2,), (9,)),),
        stage=stage.but(actors=(stage.actors[0].but(variant="red"),), crowd=stage.crowd.but(variant="red")),
        jobs=(job.but(scale=0.5, more_scales=(2.0,), enlarge_to=720, rotate=True, template=folder / "list.j2"),),
        source=source.but(restoration=restoration, video=video, lossy=True),
        pack=Pack((source.but(recipe=recipe),), (folder / "art",), (SetAside(folder / "art/a.txt", "not a picture"),)),
        carried=Carried("aseprite", b"\0\xffchunks", {9: 0}, {7: 1}, "rest", True),
        colour_space=ColourSpace(b"\0\xffprofile", (12, 13, 0, 1), 1, 45455, primaries),
    )


def format_2_indexed_project(folder):
    document = indexed_project(folder)
    shapes = ExportJob(folder / "shapes.json", "json-hash", polygons=True, tolerance=2.5, convex=True)
    bits = ExportJob(folder / "mask.h", "mask", target=MaskTarget.ARDUBOY, picture=PictureBits.INTERLEAVED)
    jobs = shapes, bits.but(packing=Packing.COLUMNS, bit_order=BitOrder.LOW_FIRST)
    return document.but(sheet=document.sheet.but(arithmetic=Arithmetic.STANDARD), jobs=jobs)


PROJECTS = {
    "format-1-rgba.loom": rgba_project,
    "format-1-indexed.loom": indexed_project,
    "format-2-rgba.loom": format_2_project,
    "format-2-indexed.loom": format_2_indexed_project,
}
