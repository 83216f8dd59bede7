"""Kernels run whatever state their cache is in. Each run is a new process, as a start of the editor is."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from core.base.shipped_kernels import best_target, targets

KERNEL = """
import sys
import numpy as np
from core.base.jit import kernel

@kernel
def total(values):
    running = np.zeros(len(values) + 1, np.int64)
    for i in range(len(values)):
        running[i + 1] = running[i] + values[i]
    return running[-1]

print(total(np.arange(5)), "compiled" if total.stats.cache_misses else "loaded", "scipy.linalg" in sys.modules)
"""


def start(folder, cache, preamble=""):
    (folder / "summing.py").exists() or (folder / "summing.py").write_text(preamble + KERNEL)
    homes = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(cache))
    environment = os.environ | homes | {"PYTHONPATH": str(Path(__file__).parents[3])}
    return subprocess.check_output([sys.executable, folder / "summing.py"], env=environment, text=True).split()


def test_a_warm_start_loads_no_compiler_and_a_damaged_cache_is_rebuilt(tmp_path):
    cache = tmp_path / "cache"
    assert start(tmp_path, cache)[:2] == ["10", "compiled"]
    for path in cache.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert start(tmp_path, cache)[:2] == ["10", "compiled"]
    assert start(tmp_path, cache) == ["10", "loaded", "False"]


def test_kernels_run_with_nowhere_to_cache_them(tmp_path):
    for name in ("__pycache__", "file"):  # files in the way stop even the superuser
        (tmp_path / name).touch()
    assert start(tmp_path, tmp_path / "file" / "cache")[:2] == ["10", "compiled"]


@pytest.mark.parametrize(
    "rename",
    [
        "del caching.FunctionCache",
        "caching.Cache.load_overload = caching.Cache._load_overload; del caching.Cache._load_overload",
    ],
)
def test_kernels_run_and_are_cached_when_a_private_name_of_numba_is_gone(tmp_path, rename):
    preamble = f"from numba.core import caching, registry; registry.cpu_target.target_context.refresh(); {rename}"
    for way in ("compiled", "loaded"):
        assert start(tmp_path, tmp_path / "cache", preamble)[:2] == ["10", way]


def test_a_shipped_kernel_is_loaded_with_no_cache_and_a_damaged_one_is_compiled(tmp_path):
    folder = tmp_path / "compiled"
    preamble = f"import pathlib, core.base.shipped_kernels as s; s.FOLDER = pathlib.Path({str(folder)!r})"
    shipping = "from core.base.kernel_cache import ship; ship(total, s.FOLDER)"
    folder.mkdir()
    (tmp_path / "summing.py").write_text(preamble + KERNEL + shipping)
    assert start(tmp_path, tmp_path / "builder")[:2] == ["10", "compiled"]
    (tmp_path / "summing.py").write_text(preamble + KERNEL)
    assert start(tmp_path, tmp_path / "artist")[:2] == ["10", "loaded"]
    [shipped] = folder.glob("*/*")
    assert shipped.parent.name in targets(platform.machine())
    shipped.write_bytes(shipped.read_bytes()[:40])
    assert start(tmp_path, tmp_path / "artist")[:2] == ["10", "compiled"]


NEHALEM = "cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3"
HASWELL = f"{NEHALEM} avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"


@pytest.mark.parametrize(
    ("machine", "features", "target"),
    [
        ("AMD64", HASWELL, "x86-64-v3"),
        ("x86_64", HASWELL.replace(" movbe", ""), "x86-64-v2"),  # as some virtual machines have it
        ("x86_64", f"{NEHALEM} avx xsave", "x86-64-v2"),
        ("x86_64", "cx16 sahf sse3 ssse3", None),
        ("x86_64", "", None),
        ("arm64", "", "generic"),
        ("riscv64", HASWELL, None),
    ],
)
def test_a_processor_gets_only_kernels_whose_every_feature_it_has(machine, features, target):
    reported = {name: name in features.split() for name in HASWELL.split()}
    assert best_target(machine, reported) == target
