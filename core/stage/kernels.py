"""The simulation's inner loops. Whole numbers, and only exactly rounded floating point, so all machines agree."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.jit import helper, kernel_for
from core.model.stage import Movement
from core.stage import records
from core.stage.records import ATTACKING, DYING, FRACTION_BITS, GONE, IDLE, ONE, WALKING, Records

# isort: split
from numba import from_dtype, i4, i8, types

Pair = tuple[int, int]

MOVEMENTS = {movement: code for code, movement in enumerate(Movement)}
_STAY, _BOUNCE, _WRAP, _FOLLOW, _WANDER, _PLAYER = MOVEMENTS.values()
_BODIES, _SKINS, _CYCLES, _POSES = (from_dtype(dtype)[::1] for dtype in records.DTYPES)
_PAIR = types.UniTuple(i8, 2)


@helper
def _scaled(x: int, y: int, length: int) -> Pair:
    factor = length / max(1.0, math.sqrt(float(x) * x + float(y) * y))
    return int(x * factor), int(y * factor)


@helper
def _move_towards(body: Any, x: int, y: int) -> None:
    across, down = x - body.x, y - body.y
    if float(across) * across + float(down) * down > float(body.speed) * body.speed:
        across, down = _scaled(across, down, np.int64(body.speed))  # type: ignore[arg-type]
    body.vx, body.vy = across, down


@helper
def _face(body: Any) -> None:
    across, down = abs(body.vx), abs(body.vy)
    heading = 0 if 12 * down < 5 * across else (3 if 12 * across < 5 * down else 1) + (body.vy > 0)  # 5/12 is 22.6°
    if across or down:
        body.facing = 2 * heading + (body.vx < 0 if across else body.facing & 1)


@helper
def _wander(body: Any, tick_length: int) -> None:
    body.random = body.random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    bits = int(np.int64(body.random >> np.uint64(16)))
    if 2 * (bits >> 32) < tick_length:  # about every two seconds
        speed = body.speed * (256 + (bits >> 24 & 255)) >> 9
        body.aim_x, body.aim_y = _scaled(2 * (bits >> 16 & 255) - 255, 2 * (bits >> 8 & 255) - 255, speed)
    ease = min(ONE, 4 * tick_length)
    body.vx += (body.aim_x - body.vx) * ease >> FRACTION_BITS
    body.vy += (body.aim_y - body.vy) * ease >> FRACTION_BITS


@helper
def _bounced(at: int, velocity: int, before: int, after: int, room: int) -> Pair:
    """The next position on one axis, and -1 if it turned. What is too large for the stage bounces by its pivot."""
    low, high = (-before, room - after) if after - before < room else (0, room)
    moved = at + velocity
    if moved < low and velocity < 0:
        return (min(2 * low - moved, high) if at >= low else at), -1
    if moved > high and velocity > 0:
        return (max(2 * high - moved, low) if at <= high else at), -1
    return moved, 1


@helper
def _wrapped(at: int, before: int, after: int, room: int) -> int:
    """The position on one axis, wrapped so that a body leaves the stage wholly before it enters on the other side."""
    period = room + after - before
    return at if 0 <= at + after < period else (at + after) % period - after


@helper
def _enter(body: Any, state: int) -> None:
    if body.state != state:
        body.state, body.age = state, 0


@helper
def _move_player(body: Any, once: int, steer_x: int, steer_y: int, width: int, height: int) -> None:
    body.vx = body.vy = 0
    if body.state >= ATTACKING:
        if body.age >= once:
            _enter(body, GONE if body.state == DYING else IDLE)
        return
    if steer_x or steer_y:
        body.vx, body.vy = _scaled(steer_x, steer_y, np.int64(body.speed))  # type: ignore[arg-type]
    else:
        _move_towards(body, np.int64(body.aim_x), np.int64(body.aim_y))  # type: ignore[arg-type]
    _enter(body, WALKING if body.vx or body.vy else IDLE)
    body.x, body.y = min(max(body.x + body.vx, 0), width + ONE - 1), min(max(body.y + body.vy, 0), height + ONE - 1)
    if steer_x or steer_y or body.state == IDLE:
        body.aim_x, body.aim_y = body.x, body.y


@kernel_for(_BODIES, _SKINS, _CYCLES, i8, i8, _PAIR, _PAIR, _PAIR)
def advance(
    bodies: Records,
    skins: Records,
    cycles: Records,
    ticks: int,
    tick_length: int,
    size: Pair,
    pointer: Pair,
    steer: Pair,
) -> None:
    """Runs the ticks. Bodies do not affect each other, so each runs all of its ticks while it is in the cache."""
    width, height = size
    for i in range(len(bodies)):
        body = bodies[i]
        skin = skins[body.skin]
        for _ in range(ticks):
            body.age += 1
            if body.movement == _STAY or body.state == GONE:
                continue
            if body.movement == _PLAYER:
                _move_player(body, cycles[skin.cycles[body.state, body.facing]].once, steer[0], steer[1], width, height)
            elif body.movement == _FOLLOW:
                _move_towards(body, pointer[0] + body.aim_x, pointer[1] + body.aim_y)
                body.x, body.y = body.x + body.vx, body.y + body.vy
                body.state = WALKING if body.vx or body.vy else IDLE
            elif body.movement == _WRAP:
                body.x = _wrapped(body.x + body.vx, skin.left, skin.right, width)
                body.y = _wrapped(body.y + body.vy, skin.top, skin.bottom, height)
            else:
                if body.movement == _WANDER:
                    _wander(body, tick_length)
                body.x, turn_x = _bounced(body.x, body.vx, skin.left, skin.right, width)
                body.y, turn_y = _bounced(body.y, body.vy, skin.top, skin.bottom, height)
                body.vx, body.aim_x = body.vx * turn_x, body.aim_x * turn_x
                body.vy, body.aim_y = body.vy * turn_y, body.aim_y * turn_y
            _face(body)


@kernel_for(_BODIES)
def face_all(bodies: Records) -> None:
    for i in range(len(bodies)):
        _face(bodies[i])


@helper
def _row(body: Any, rows: int) -> int:
    return int(body.layer * rows + min(max(body.y >> FRACTION_BITS, 0), rows - 1))


@kernel_for(_BODIES, _SKINS, _CYCLES, _POSES, i4[::1], i8, i4[:, ::1])
def draw_list(
    bodies: Records, skins: Records, cycles: Records, poses: Records, starts: NDArray[np.int32], rows: int, out: Records
) -> int:
    """Sort the bodies back to front, by counting. Each row of `out` becomes a frame's left, top, pose and body."""
    for i in range(len(bodies)):
        starts[_row(bodies[i], rows)] += bodies[i].state != GONE
    count = 0
    for row in range(len(starts)):
        starts[row], count = count, count + starts[row]
    for i in range(len(bodies)):
        body = bodies[i]
        if body.state == GONE:
            continue
        cycle = cycles[skins[body.skin].cycles[body.state, body.facing]]
        time, pose, span = np.uint64(body.age * cycle.parts) % np.uint64(cycle.length), cycle.first, cycle.count
        while span > 1:
            half = span >> 1
            pose += half * (poses[np.uint64(pose + half - 1)].end <= np.int64(time))
            span -= half
        row = _row(body, rows)
        place = out[np.uint64(starts[row])]
        starts[row] += 1
        place[0], place[1] = (body.x >> FRACTION_BITS) + poses[pose].x, (body.y >> FRACTION_BITS) + poses[pose].y
        place[2], place[3] = pose, i
    return count
