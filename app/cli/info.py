"""`spriteloom info`: what a file holds, as the editor would open it."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from app.cli.options import add_open_options, open_for_command
from core.analysis.slicing.cut import Suggestion
from core.base.wording import count_text
from core.imaging.pixels import hex_colour
from core.model.animation import Animation
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask
from core.model.variant import Variant


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="list every frame and step, as JSON")
    add_open_options(parser)


def run(arguments: Namespace) -> int:
    imported = open_for_command(arguments.file, arguments)
    if imported.pages == (arguments.file,) and not (imported.regions or arguments.grid or arguments.whole):
        _point_to_descriptor(arguments.file)
    if arguments.json:
        print(json.dumps(_facts(imported.document) | _doubt(imported.runner_up) | {"notes": imported.notes}))
    else:
        print(*_summary(imported.document), sep="\n")
    return 0


def _point_to_descriptor(picture: Path) -> None:
    from core.importers.atlas import find_descriptor

    if descriptor := find_descriptor(picture):
        print(f"spriteloom: {picture}: This cut is a guess; open {descriptor.name} for the exact one.", file=sys.stderr)


def _facts(document: Document) -> dict[str, Any]:
    numbers = {id: number for number, id in enumerate(document.frames)}
    keys, rule, grid = _key_colours(document), document.transparency, document.grid
    return {
        "size": document.sheet.size,
        "palette": document.sheet.palette and [f"#{bytes(colour).hex()}" for colour in document.sheet.palette],
        "layers": [document.sheet.paths[number] for number in document.sheet.pixel_layers],
        "variants": [_variant_facts(variant, document.sheet) for variant in document.variants],
        "key": keys[0].partition("..")[0] if keys else None,
        "keys": keys,
        "key_index": rule.index if isinstance(rule, Key) else None,
        "mask": document.stage.blit.convention if isinstance(rule, Mask) else None,
        "grid": _grid_facts(grid),
        "frames": [
            {
                "rect": frame.rect,
                "name": frame.name,
                "pivot": frame.pivot,
                "boxes": [{"name": box.name, "rect": box.rect} for box in frame.boxes],
                "points": [asdict(point) for point in frame.points],
            }
            for frame in document.frames.values()
        ],
        "animations": [
            {
                "name": animation.name,
                "direction": animation.direction,
                "repeat": animation.repeat,
                "steps": [
                    {
                        "frame": numbers[step.frame],
                        "ms": float(step.duration * 1000),
                        "offset": step.offset,
                        "flip_x": step.flip_x,
                        "flip_y": step.flip_y,
                        "event": step.event,
                    }
                    for step in animation.steps
                ],
            }
            for animation in document.animations
        ],
    }


def _grid_facts(grid: Grid | None) -> dict[str, Any] | None:
    return {"cell": grid.cell, "offset": grid.offset, "spacing": grid.spacing} if grid else None


def _doubt(other: Suggestion | None) -> dict[str, Any]:
    return {"unsure": bool(other), "runner_up": other and {"grid": _grid_facts(other.grid), "frames": len(other.rects)}}


def _variant_facts(variant: Variant, sheet: Sheet) -> dict[str, Any]:
    return {
        "name": variant.name,
        "colours": {hex_colour(old): hex_colour(new) for old, new in variant.colours},
        "shown": [sheet.paths[number] for id, number in sheet.numbers.items() if id in variant.shown],
        "hidden": [sheet.paths[number] for id, number in sheet.numbers.items() if id in variant.hidden],
    }


def _summary(document: Document) -> list[str]:
    sheet, grid = document.sheet, document.grid
    depth = f"indexed, {len(sheet.palette)} colours" if sheet.palette else "RGBA"
    clear = f"key {', '.join(keys)}" if (keys := _key_colours(document)) else "the sheet's own alpha"
    if isinstance(document.transparency, Mask):
        clear = f"mask, {document.stage.blit.convention}"
    cut = ", grid {}x{}, offset {},{}, spacing {},{}".format(*grid.cell, *grid.offset, *grid.spacing) if grid else ""
    return [
        f"size          {sheet.size.w}x{sheet.size.h}, {depth}",
        f"layers        {', '.join(sheet.paths[number] for number in sheet.pixel_layers)}",
        *([f"variants      {', '.join(each.name for each in document.variants)}"] if document.variants else []),
        f"transparency  {clear}",
        f"frames        {len(document.frames)}{cut}",
        f"animations    {len(document.animations)}",
        *map(_animation_line, document.animations),
    ]


def _animation_line(animation: Animation) -> str:
    count, seconds = len(animation.steps), float(animation.timing.cycle)
    repeat = {0: "looping", 1: "once"}.get(animation.repeat, f"{animation.repeat} times")
    return f"  {animation.name}: {count_text(count, 'step')}, {seconds:.4g} s, {animation.direction}, {repeat}"


def _key_colours(document: Document) -> list[str]:
    rule, table = document.transparency, document.sheet.palette_table
    if not isinstance(rule, Key):
        return []
    by_index = [f"#{table[rule.index, :3].tobytes().hex()}"] if rule.index is not None and table is not None else []
    return by_index + [hex_colour(low) + (f"..{hex_colour(high)}" if high != low else "") for low, high in rule.ranges]
