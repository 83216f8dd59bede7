"""Ways to damage art, and a measure of how much of it comes back."""

import io

import numpy as np
from PIL import Image, ImageFilter

FILTERS = Image.Resampling
GROUNDS = [(250, 10, 240), (20, 230, 30), (255, 255, 255), (0, 0, 0), (30, 60, 200), (128, 128, 128), (240, 220, 160)]


def free_ground(art, rng):
    """A colour that is well away from the art's."""
    colours = np.unique(art[art[..., 3] > 127][:, :3], axis=0).astype(int)
    gaps = np.array([np.abs(colours - ground).max(1).min() for ground in GROUNDS])
    return GROUNDS[rng.choice(np.flatnonzero(gaps >= min(50, gaps.max())))]


def flattened(art, ground):
    alpha = art[..., 3:] / 255
    rgb = np.rint(art[..., :3] * alpha + np.asarray(ground) * (1 - alpha)).clip(0, 255)
    return np.dstack([rgb, np.full(art.shape[:2], 255)]).astype(np.uint8)


def resized(pixels, across, down=None, filter=FILTERS.NEAREST):
    size = round(pixels.shape[1] * across), round(pixels.shape[0] * (down or across))
    return np.array(Image.fromarray(pixels).resize(size, filter))


def compressed(pixels, quality, format="JPEG"):
    file = io.BytesIO()
    Image.fromarray(pixels[..., :3]).save(file, format, quality=int(quality))
    return np.array(Image.open(file).convert("RGBA"))


def grainy(pixels, rng, blur, noise):
    result = np.array(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(blur)))
    result[..., :3] = np.rint(result[..., :3] + rng.normal(0, noise, (*pixels.shape[:2], 3))).clip(0, 255)
    return result


def checkerboard(shape, side, dark, light, offset=0):
    y, x = (np.indices(shape[:2]) + offset) // side
    return np.where((x + y)[..., None] % 2, dark, light)


def on_ground(art, rng):
    return flattened(art, free_ground(art, rng))


def repeated(art, rng):
    return resized(art, np.exp(rng.uniform(np.log(1.5), np.log(20))))


def stretched(art, rng):
    return resized(on_ground(art, rng), *rng.uniform(2, 6, 2))


def interpolated(art, rng):
    filter = [FILTERS.BILINEAR, FILTERS.BICUBIC, FILTERS.LANCZOS, FILTERS.HAMMING][rng.integers(4)]
    return resized(on_ground(art, rng), rng.uniform(2.5, 12), filter=filter)


def interpolated_with_alpha(art, rng):
    return resized(art, rng.uniform(3, 8), filter=[FILTERS.BILINEAR, FILTERS.BICUBIC][rng.integers(2)])


def jpeg(art, rng):
    return compressed(resized(on_ground(art, rng), rng.uniform(5, 14)), rng.integers(70, 96))


def cropped_webp(art, rng):
    scale = rng.uniform(6, 10)
    big = resized(on_ground(art, rng), scale)[rng.integers(scale / 2) :, rng.integers(scale / 2) :]
    return compressed(big, rng.integers(80, 96), "WEBP")


def blurred(art, rng):
    scale = rng.uniform(4, 12)
    return grainy(resized(on_ground(art, rng), scale), rng, scale * rng.uniform(0.1, 0.28), rng.uniform(0, 4))


def uneven(art, rng):
    pixels, scale = on_ground(art, rng), rng.uniform(5, 14)
    for axis in (0, 1):
        borders = np.cumsum(scale * rng.uniform(0.85, 1.15, pixels.shape[axis])).round().astype(int)
        pixels = pixels.repeat(np.diff(borders, prepend=0), axis)
    return grainy(pixels, rng, rng.uniform(0.3, 1.1), rng.uniform(0, 4))


def shaded(art, rng):
    big = resized(art, rng.uniform(4, 9))
    y, x = np.indices(big.shape[:2]) / np.array(big.shape[:2])[:, None, None] - 0.5
    ground = np.clip(free_ground(art, rng), 25, 230) + (30 * y + 10 * x - 25 * x * x)[..., None]
    return grainy(flattened(big, ground), rng, 0.6, 2)


def checkered(art, rng):
    big = resized(art, rng.uniform(4, 12))
    dark, light = [(200, 255), (102, 153), (225, 250)][rng.integers(3)]
    board = checkerboard(big.shape, rng.uniform(7, 30), dark, light, rng.integers(20))
    return grainy(flattened(big, board), rng, rng.uniform(0, 1), rng.uniform(0, 3))


DAMAGE = (
    *(repeated, stretched, interpolated, interpolated_with_alpha, jpeg),
    *(cropped_webp, blurred, uneven, shaded, checkered),
)


def share_restored(art, result, tolerance=24, reach=3):
    """The share of the art's pixels that come back. Blank gaps show no grid, so each part may have moved a little."""
    from scipy import ndimage

    if np.abs(np.subtract(result.shape, art.shape)).max() > reach:
        return 0
    padded, right = np.pad(result.astype(int), ((reach, 2 * reach), (reach, 2 * reach), (0, 0))), 0
    labels, count = ndimage.label(art[..., 3], np.ones((3, 3)))
    ys, xs = np.nonzero(labels)
    right = np.zeros(count + 1)
    for dy, dx in np.ndindex(2 * reach + 1, 2 * reach + 1):
        near = np.abs(padded[ys + dy, xs + dx] - art[ys, xs]).max(1) <= tolerance
        right = np.maximum(right, np.bincount(labels[ys, xs], near, count + 1))
    return right.sum() / len(ys)


def colour_count(pixels):
    return len(np.unique(pixels[pixels[..., 3] > 0], axis=0))


def is_restored(art, result):
    """Whether 99% of the art is back, without the ground and in about as few colours."""
    return (
        share_restored(art, result) >= 0.99
        and np.count_nonzero(result[..., 3]) <= 1.05 * np.count_nonzero(art[..., 3])
        and colour_count(result) <= 1.5 * colour_count(art) + 2
    )
