"""Finds the few colours that many noisy ones came from."""

import numpy as np

from core.analysis.restoration.arrays import TO_RGB, Floats, Ints, squared_distances, squared_length

MOST_COLOURS = 256
_RADIUS = 3.0  # of a colour, in standard deviations of the noise
_PLAIN_DIFFERENCE = 20  # levels of a channel: colours further apart are joined only to reach a given count
_MOST_POINTS = 2500
_AT_ONCE = 2**13


def find_palette(colours: Floats, noise: Floats, count: int | None = None) -> Floats:
    """As many colours as the noise lets one tell apart, or at most `count`. All are in units of the `noise`."""
    points = colours[:: len(colours) // _MOST_POINTS + 1]
    radius = _RADIUS / 2 if count else _RADIUS
    while len(centres := _leaders(points, radius)) > 2 * MOST_COLOURS:
        radius *= 1.5
    if len(points) < len(colours):  # a rare colour, such as an eye's, may have missed the sample
        missed = colours[squared_length(colours - centres[nearest(colours, centres)]) > (2 * radius) ** 2]
        if len(missed):
            points = np.concatenate([points, missed := missed[:: len(missed) // _MOST_POINTS + 1]])
            centres = np.concatenate([centres, _leaders(missed, 2 * radius)[:MOST_COLOURS]])
    centres, sizes = _means(points, centres)
    if not count:
        centres, sizes = _means(points, _without_strays(centres, sizes))
        scatter = float(squared_length(points - centres[nearest(points, centres)]).sum())
        centres, sizes = _means(points, _without_tails(centres, sizes, noise, scatter))
    most = count or MOST_COLOURS
    return centres if len(centres) <= most else _means(points, _merged(centres, sizes, most))[0]


def nearest(colours: Floats, palette: Floats) -> Ints:
    half, turned = squared_length(palette) / 2, np.ascontiguousarray(palette.T)
    parts = (colours[start : start + _AT_ONCE] for start in range(0, max(len(colours), 1), _AT_ONCE))
    return np.concatenate([np.subtract(scores := part @ turned, half, out=scores).argmax(1) for part in parts])


def _leaders(points: Floats, radius: float) -> Floats:
    """Points that are at least `radius` apart and near to all the rest, taken from the densest places first."""
    boxes = np.floor(points * (1.5 / radius)).astype(np.int64) @ (4096 ** np.arange(4))
    _, members, sizes = np.unique(boxes, return_inverse=True, return_counts=True)
    left = (_sums(points, members, len(sizes)) / sizes[:, None])[np.argsort(-sizes, kind="stable")]
    leaders: list[Floats] = []
    while len(left) and len(leaders) <= 2 * MOST_COLOURS:
        leaders.append(left[0])
        left = left[squared_length(left - left[0]) > radius**2]
    return np.array(leaders, np.float32)


def _sums(points: Floats, members: Ints, count: int) -> Floats:
    return np.stack([np.bincount(members, channel, count) for channel in points.T], 1)


def _means(points: Floats, centres: Floats) -> tuple[Floats, Ints]:
    """The mean of the points nearest to each centre, and how many they are. A centre with none is dropped."""
    members = nearest(points, centres)
    sizes = np.bincount(members, minlength=len(centres))
    used = sizes > 0
    return (_sums(points, members, len(centres))[used] / sizes[used, None]).astype(np.float32), sizes[used]


def _without_strays(centres: Floats, sizes: Ints) -> Floats:
    """Drops each colour that is rare enough, for how near it is, to be the noise of a commoner one."""
    distances = np.sqrt(squared_distances(centres, centres))
    kept: list[int] = []
    for number in np.argsort(-sizes, kind="stable"):
        away = distances[number, kept]
        if sizes[number] > (sizes[kept] * np.exp((_RADIUS - away) * 0.8) * (away < 3 * _RADIUS)).max(initial=0):
            kept.append(number)
    return centres[kept]


def _without_tails(centres: Floats, sizes: Ints, noise: Floats, scatter: float) -> Floats:
    """Drops the colours that are missed least, until that has added as much error again as the noise's `scatter`.

    Compression's errors have long tails, which make many small colours round each true one.
    """
    rgba = (centres * noise) @ TO_RGB
    costs = sizes[:, None] * squared_distances(centres, centres)
    costs[(np.abs(rgba[:, None] - rgba).max(2) > _PLAIN_DIFFERENCE) | (sizes[:, None] > sizes)] = np.inf
    np.fill_diagonal(costs, np.inf)
    kept = np.ones(len(centres), bool)
    while True:
        gone, heir = divmod(int(costs.argmin()), len(costs))
        if (scatter := scatter - costs[gone, heir]) < 0:
            return centres[kept]
        kept[gone] = False
        costs[gone] = costs[:, gone] = np.inf


def _merged(centres: Floats, sizes: Ints, count: int) -> Floats:
    """Joins the two colours whose joining shows least, until `count` are left."""
    centres, weights = centres.copy(), np.sqrt(sizes)  # the root keeps small details from being outvoted
    alive = np.ones(len(centres), bool)
    costs = squared_distances(centres, centres) / (1 / weights + 1 / weights[:, None])
    np.fill_diagonal(costs, np.inf)
    for _ in range(len(centres) - count):
        kept, gone = divmod(int(costs.argmin()), len(costs))
        centres[kept] = np.average(centres[[kept, gone]], 0, weights[[kept, gone]])
        weights[kept] += weights[gone]
        alive[gone] = False
        row = np.where(alive, squared_length(centres - centres[kept]) / (1 / weights + 1 / weights[kept]), np.inf)
        costs[kept] = costs[:, kept] = row
        costs[gone] = costs[:, gone] = costs[kept, kept] = np.inf
    return centres[alive]
