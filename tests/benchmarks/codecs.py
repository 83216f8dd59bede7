"""The codecs that are our own for the sake of speed or size, beside Pillow, in processor time.

python -m tests.benchmarks.codecs
"""

import io
import time

import numpy as np
from PIL import Image

from core.base.progress import Progress
from core.codecs import images, pillow
from core.codecs.png.writing import png_of
from tests.benchmarks.export import figure, new_palette


def timed(work):
    """The best of three runs, in milliseconds, and the result."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = work()
        times.append(1000 * (time.process_time() - start))
    return min(times), result


def main():
    random = np.random.default_rng(0)
    palette = new_palette(random)
    sheet = np.vstack([np.hstack([figure(random, 64, 64, palette) for _ in range(16)]) for _ in range(16)])
    for title, write in (
        ("as an export", lambda: png_of(sheet, compact=True)),
        ("as an export in RGBA", lambda: png_of(sheet)),
        ("quickly in RGBA", lambda: png_of(sheet, quick=True)),
        ("by Pillow", lambda: pillow.encode(Image.fromarray(sheet), "PNG")),
    ):
        milliseconds, content = timed(write)
        print(f"write PNG {title}: {milliseconds:.0f} ms and {len(content):,} bytes")
    qoi = pillow.encode(Image.fromarray(sheet), "QOI")
    ours, _ = timed(lambda: images.decode(io.BytesIO(qoi), Progress()))
    theirs, _ = timed(lambda: Image.open(io.BytesIO(qoi)).load())
    print(f"read QOI: {ours:.0f} ms; Pillow {theirs:.0f} ms")


if __name__ == "__main__":
    main()
