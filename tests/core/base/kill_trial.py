"""Kills a process that edits, saves and exports without pause, and checks the files after each kill."""

import os
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np

from core.base.files import write_files
from core.base.geometry import Point, Size
from core.base.progress import Progress
from core.commands.slicing import cut_by_grid
from core.exporters.pipeline import export_job
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.grid import Grid
from core.model.sheet import Sheet

OUTPUTS = {"hero.loom": "loom", "hero.gif": "gif", "atlas.json": "json-hash", "mask.bmp": "mask"}
VERSIONS = 64


def edited(document, version):
    patch = np.random.default_rng(version).integers(0, 2, (40, 40, 4), np.uint8) * np.uint8(255)
    layer = document.sheet.layers[0]
    return document.but(sheet=Sheet((layer.but(plane=layer.plane.written(Point(9, 9), patch)),)))


def outputs(document, folder):
    for name, format in OUTPUTS.items():
        yield export_job(document, ExportJob(format=format, output=folder / name), Progress()).files


def main(folder, kills):
    first = cut_by_grid(Document(Sheet.of(np.full((64, 128, 4), 255, np.uint8))), Grid(Size(32, 32)))
    whole = {}
    started = time.perf_counter()
    for version in range(VERSIONS):
        for files in outputs(edited(first, version), folder):
            write_files(files.items())
            for path, content in files.items():
                whole.setdefault(path, {})[bytes(content)] = version
    round_time = (time.perf_counter() - started) / VERSIONS

    chance, seen = random.Random(1), set()
    for _ in range(kills):
        version = chance.randrange(VERSIONS)
        if (child := os.fork()) == 0:
            while True:
                version = (version + 1) % VERSIONS
                for files in outputs(edited(first, version), folder):
                    write_files(files.items())
        time.sleep(chance.uniform(0, 3 * round_time))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the child failed by itself"
        seen |= {versions[path.read_bytes()] for path, versions in whole.items()}  # a torn file is a KeyError
    print(kills, len(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
