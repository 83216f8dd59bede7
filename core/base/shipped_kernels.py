"""Where a bundle keeps kernels that were compiled when it was built, and which of them this processor can run."""

import os
import platform
from collections.abc import Mapping
from pathlib import Path

FOLDER = Path(__file__).with_name("compiled")  # only a bundle has it, with a folder for each target

_X86_V2 = ("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3")
_X86_V3 = (*_X86_V2, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
_X86 = {"x86-64-v3": _X86_V3, "x86-64-v2": _X86_V2}
_ARM: dict[str, tuple[str, ...]] = {"generic": ()}  # every 64-bit Arm processor has NEON


def targets(machine: str) -> dict[str, tuple[str, ...]]:
    """LLVM's names for classes of processor, fastest first, and the features that each needs."""
    return {"x86_64": _X86, "amd64": _X86, "aarch64": _ARM, "arm64": _ARM}.get(machine.lower(), {})


def best_target(machine: str, features: Mapping[str, bool]) -> str | None:
    return next((name for name, needs in targets(machine).items() if all(map(features.get, needs))), None)


def numba_settings(target: str) -> dict[str, str]:
    """The environment in which numba uses no feature beyond the target's."""
    return {"NUMBA_CPU_NAME": target, "NUMBA_CPU_FEATURES": ""}


def use_shipped_target() -> None:
    """Call before importing numba. A processor that suits no target compiles kernels of its own."""
    if not FOLDER.is_dir() or "NUMBA_CPU_NAME" in os.environ:
        return
    from llvmlite.binding import get_host_cpu_features

    try:
        features = get_host_cpu_features()  # without those that the system has turned off
    except RuntimeError:  # LLVM cannot tell on every system
        features = {}
    if target := best_target(platform.machine(), features):
        os.environ.update(numba_settings(target))
