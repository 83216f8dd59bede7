"""How small and how true exports are, beside oxipng, gifsicle and libimagequant.

python -m tests.benchmarks.sizes [png] [gif] [colours] [SHEET ...]

It takes the sheets that are named, or else generated ones. It needs `pip install pyoxipng imagequant`, and gifsicle on
the path. libimagequant is under the GPL, and no part of Spriteloom.

png: the sheet, a trimmed atlas and the mask, against oxipng's default level given the same pixels.
gif: all the animations, clear and on a background, against `gifsicle -O3` given our file.
colours: the sheet in 255 and 15 colours, and as a GIF on a background, against libimagequant's default speed with no
dither. The measure is the PSNR of the pixels that are not clear, drawn on black and on white.
"""

import contextlib
import io
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from app.cli.main import main as spriteloom
from core.codecs.png.chunks import PIXEL_CHUNKS, PngHeader, chunk, chunks, png_file
from tests.benchmarks.export import figure, new_palette

GROUND = "#305060"
LARGE_PIXELS = 2**18


def painted(random, side, phase):
    """Shaded discs with soft edges and thousands of colours."""
    large = Image.fromarray(figure(random, 2 * side, 2 * side, new_palette(random), phase))
    light = np.linspace(0.6, 1, side)[:, None, None] * np.linspace(1, 0.7, side)[:, None]
    pixels = np.array(large.reduce(2))
    pixels[..., :3] = pixels[..., :3] * light
    return pixels


def generated_sheets(folder):
    palette = new_palette(np.random.default_rng(0))
    kinds = {"drawn": lambda random, side, phase: figure(random, side, side, palette, phase), "painted": painted}
    for kind, draw in kinds.items():
        for side, rows in (16, 1), (48, 4), (192, 8):
            cells = [[draw(np.random.default_rng(row), side, n / 3) for n in range(8)] for row in range(rows)]
            Image.fromarray(np.vstack([np.hstack(row) for row in cells])).save(path := folder / f"{kind}{side}.png")
            yield path


def export(sheet, output, *options):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as remarks:
        assert not spriteloom(["export", str(sheet), "-o", str(output), "--replace", *options]), remarks.getvalue()
    return output


def png(sheet, folder):
    import oxipng

    cases = ("sheet", "a.png", ["--whole"]), ("atlas", "b.json", ["--trim"]), ("mask", "c.png", ["--format", "mask"])
    for title, name, options in cases:
        ours = export(sheet, folder / name, *options).with_suffix(".png")
        Image.open(ours).convert("RGBA").save(plain := io.BytesIO(), "PNG", compress_level=1, icc_profile=None)
        theirs = oxipng.optimize_from_memory(plain.getvalue())
        yield f"PNG {title}", len(without_metadata(ours.read_bytes())), len(theirs)


def without_metadata(content):
    """The peer is not given the colour space."""
    return png_file(PngHeader.of(content), *(chunk(*each) for each in chunks(content) if each[0] in PIXEL_CHUNKS[1:]))


def gif(sheet, folder):
    for title, options in ("clear", []), ("on a background", ["--background", GROUND]):
        ours = export(sheet, folder / "a.gif", *options)
        theirs = subprocess.run(["gifsicle", "-O3", ours], check=True, capture_output=True).stdout
        yield f"GIF {title}", ours.stat().st_size, len(theirs)


def psnr(original, reduced):
    def drawn(image):
        pixels = np.asarray(image.convert("RGBA"))[shown].astype(np.float32)
        on_black = pixels[:, :3] * pixels[:, 3:] / 255
        return np.hstack([on_black, on_black + 255 - pixels[:, 3:]])

    shown = np.asarray(original)[..., 3] > 0
    return 10 * np.log10(255**2 / ((drawn(original) - drawn(reduced)) ** 2).mean())


def colours(sheet, folder):
    from imagequant import quantize_pil_image

    whole, ground = ["--whole"], ["--whole", "--background", GROUND]
    cases = [(f"{count} colours", "c.png", whole, "a.png", ["--colours", str(count)], count) for count in (255, 15)]
    for title, exact, options, name, more, count in [
        *cases,
        ("a GIF's 255 colours", "c.apng", ground, "a.gif", [], 255),
    ]:
        original = Image.open(export(sheet, folder / exact, *options)).convert("RGBA")
        pixels = np.asarray(original)
        if len(np.unique(pixels.view(np.uint32)[pixels[..., 3] > 0])) > 256:
            has_clear = not pixels[..., 3].all()  # which takes one of the peer's entries
            theirs = quantize_pil_image(original, dithering_level=0, max_colors=count + has_clear)
            ours = Image.open(export(sheet, folder / name, *options, *more))
            yield title, psnr(original, ours), psnr(original, theirs)


def report(title, rows, in_decibels):
    names, ours, theirs = zip(*rows, strict=True)
    ours, theirs = np.array(ours), np.array(theirs)
    if in_decibels:
        gaps = ours - theirs
        figures, missed = f"mean {gaps.mean():+.1f} dB, worst {gaps.min():+.1f}", gaps < -1
    else:
        gaps = ours / theirs
        figures = f"in all {ours.sum() / theirs.sum():.3f}x, median {np.median(gaps):.3f}, worst {gaps.max():.2f}"
        missed = gaps > 1.05
    print(f"{title:32}{len(rows):4} files: {figures}; {missed.sum()} miss")
    for number in np.flatnonzero(missed):
        print(f"    {names[number]}: {ours[number]:g} against {theirs[number]:g}")


def main():
    benchmarks = {"png": png, "gif": gif, "colours": colours}
    named = [Path(word) for word in sys.argv[1:] if word not in benchmarks]
    with tempfile.TemporaryDirectory() as scratch:
        sheets = named or list(generated_sheets(Path(scratch)))
        for name in [word for word in sys.argv[1:] if word in benchmarks] or benchmarks:
            results = defaultdict(list)
            for sheet in sheets:
                size = "large" if np.prod(Image.open(sheet).size) > LARGE_PIXELS else "small"
                for title, ours, theirs in benchmarks[name](sheet, Path(scratch)):
                    results[f"{title}, {size}"].append((sheet.name, ours, theirs))
            for title in sorted(results):
                report(title, results[title], name == "colours")


if __name__ == "__main__":
    main()
