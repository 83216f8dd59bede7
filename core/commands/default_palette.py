"""The colours that a new sheet starts with: ramps from dark to light, shaded towards purple and lit towards yellow."""

from core.imaging.pixels import Rgba

_RAMPS = (
    "1b1826 3b3850 63647c 9497ab c8ccd6 ffffff",
    "4a2530 7c4435 b0703f dba46b f5d5a8",
    "7a1f3d c2333f ee6a3c f7a73e fbe264",
    "1c4043 25704a 48a64c 98d45a",
    "222a66 2c53ad 3d8edb 6fcbee c0f2f0",
    "47236b 833a9e c857ad f295bd",
)

STARTER_COLOURS: tuple[Rgba, ...] = tuple(
    (int(code[:2], 16), int(code[2:4], 16), int(code[4:], 16), 255) for ramp in _RAMPS for code in ramp.split()
)
