"""Clean sheets of made-up creatures, in several styles."""

from fractions import Fraction

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from core.base.geometry import Rect, Size
from core.base.progress import Progress
from core.checks.report import Report
from core.compositor.cutout import cut_out
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask, OwnAlpha

MAGENTA = (255, 0, 255)
STYLES = ("outlined", "flat", "textured")


def creature(rng, cell, poses, style):
    """RGBA poses of a walk: the legs and an arm swing, and the body bobs by a pixel."""
    body, head, limb = (tuple(rng.integers([40, 90, 40], [200, 230, 160]).tolist()) for _ in range(3))
    width, unit = rng.uniform(0.16, 0.22) * cell, cell / 32
    texture = rng.integers(-30, 30, (cell, cell, 3))
    for pose in range(poses):
        turn, bob = 2 * np.pi * (pose + 0.3) / poses, pose % 2
        picture = Image.new("RGBA", (cell, cell))
        draw, middle, thick = ImageDraw.Draw(picture), cell // 2, max(2, round(3 * unit))
        for side in (-1, 1):
            foot = middle + side * (4 + 2 * np.sin(turn)) * unit, 27 * unit
            draw.line([(middle + side * 2 * unit, 19 * unit), foot], limb, thick)
        draw.line([(middle, 15 * unit + bob), (middle + 10 * unit, (15 + 4 * np.cos(turn)) * unit)], limb, thick)
        draw.ellipse([middle - width, 11 * unit + bob, middle + width, 23 * unit + bob], body)
        draw.ellipse([middle - 4 * unit, 4 * unit + bob, middle + 4 * unit, 12 * unit + bob], head)
        draw.point([(middle - 3 + pose % 6, round(17 * unit) + bob + pose // 6)], head)
        pixels = np.array(picture)
        ink = pixels[..., 3] > 0
        if style == "outlined":
            pixels[ndimage.binary_dilation(ink) & ~ink] = (24, 20, 36, 255)
        elif style == "textured":
            pixels[..., :3] = np.clip(pixels[..., :3] + np.roll(texture, bob, 0), 0, 255) * ink[..., None]
        yield pixels


def walkers(seed=0, style="outlined", rule="key", cell=32, poses=6, rows=2):
    rng = np.random.default_rng(seed)
    return document_of(np.vstack([np.hstack(list(creature(rng, cell, poses, style))) for _ in range(rows)]), cell, rule)


def ruled(document, rule):
    """Flattened, and clear by alpha, by a magenta key, or by a mask with the sprite on black."""
    pixels = cut_out(document).keyed
    clear = pixels[..., 3] < (1 if rule == "alpha" else 128)
    pixels[clear] = (*MAGENTA, 0) if rule == "key" else 0
    if rule != "alpha":
        pixels[..., 3] = 255
    rules = {"alpha": OwnAlpha(), "key": Key.of(MAGENTA), "mask": Mask(Plane(~clear * np.uint8(255)))}
    return document.but(sheet=Sheet.of(pixels), transparency=rules[rule])


def document_of(pixels, cell, rule="alpha", duration=Fraction(1, 10)):
    rows, columns = pixels.shape[0] // cell, pixels.shape[1] // cell
    rects = [Rect(x * cell, y * cell, cell, cell) for y in range(rows) for x in range(columns)]
    animations = tuple(
        Animation(f"row {row + 1}", tuple(Step(row * columns + column, duration) for column in range(columns)))
        for row in range(rows)
    )
    frames = {id: Frame.standing(id, rect) for id, rect in enumerate(rects)}
    return ruled(Document(Sheet.of(pixels), OwnAlpha(), frames, animations, Grid(Size(cell, cell))), rule)


def report_of(document):
    return Report(document, Progress())


def serious(document):
    """The kind and the frame id of each finding that is shown by default."""
    return [(each.kind, each.frame) for each in report_of(document).findings if not (each.minor or each.ignored)]


def fixed(document, kind, label=None):
    report = report_of(document)
    findings = [finding for finding in report.findings if finding.kind is kind and not finding.minor]
    fix = label and next(fix for fix in findings[0].fixes if fix.label == label)
    return report.fixed(document, findings, fix, Progress())
