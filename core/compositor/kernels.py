"""The compiled inner loops of the compositor. Importing this compiles them, or loads them from the cache.

The target is drawn in bands that fit the processor's cache. In each band the sprites' tiles are first tested, front
to back, against a one-bit cover; what is still seen is then painted back to front. Pixels that are clipped, clean or
outside the band simply start out covered.

The cover holds a 16-bit mask for each row of each column of cells, column by column, so one vector operation tests a
whole tile. It has a border of one cell all round. The vector operations are written in LLVM's portable form, which
becomes NEON, SSE or AVX as the machine allows.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.jit import helper, kernel_for
from core.compositor.bank import TILE
from core.compositor.blit_modes import Mix
from core.imaging.pixels import Bits, Words

# isort: split
# After core.base.jit, which tells numba where its cache is.
from llvmlite import ir
from numba import b1, i4, i8, types, u2, u4
from numba.extending import intrinsic

Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Masks: TypeAlias = NDArray[np.uint16]

_FULL = 0xFFFF
_FAR = 2**30  # off any target, yet no sum overflows
_BLEND, _OR = int(Mix.BLEND), int(Mix.OR)
_TILES_BETWEEN_CHECKS = 1024  # for whether the band is covered all over
_TILES_AHEAD = 2  # of the one being painted, fetched into the cache
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
# For each byte of a mask, all ones in the pixels whose bits are set.
_LANES = (_BITS * 0xFFFFFFFF).astype(np.uint32)
# For each byte, the numbers of its set bits in the first eight columns, and how many bytes they take in the others.
_SET_BITS = np.hstack([np.argsort(-_BITS, kind="stable"), _BITS @ np.full((8, 8), 2)]).astype(np.uint16)
_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_MASKS, _WORDS = ir.VectorType(_I16, TILE), ir.VectorType(_I32, TILE)
_BYTES, _WIDE_BYTES = ir.VectorType(_I8, 4 * TILE), ir.VectorType(_I16, 4 * TILE)
_POINTER = _I8.as_pointer()


def _operation(emit: Callable[..., Any]) -> Callable[..., int]:
    """Make a function that emits instructions callable from a kernel. It takes and gives integers and addresses."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = emit(builder, *arguments)
        return _I64(0) if result is None else builder.zext(result, _I64)

    def typed(context: Any, *arguments: Any) -> Any:
        return types.int64(*[types.int64] * len(arguments)), generate

    typed.__signature__ = inspect.signature(emit)  # type: ignore[attr-defined]
    typed.__name__ = emit.__name__
    return intrinsic(typed)  # type: ignore[no-any-return]


def _load(b: Any, address: Any, kind: Any, offset: int = 0) -> Any:
    return b.load(b.inttoptr(b.add(address, _I64(offset)), kind.as_pointer()), align=1)


def _store(b: Any, address: Any, value: Any) -> None:
    b.store(value, b.inttoptr(address, value.type.as_pointer()), align=1)


def _shuffled(b: Any, vector: Any, lanes: list[int]) -> Any:
    return b.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(lanes))


def _in_each_lane(b: Any, value: Any, kind: Any) -> Any:
    return _shuffled(b, b.insert_element(kind(None), b.trunc(value, kind.element), _I32(0)), [0] * kind.count)


def _any(b: Any, masks: Any) -> Any:
    words = b.bitcast(masks, ir.VectorType(_I32, TILE // 2))
    largest = b.module.declare_intrinsic("llvm.vector.reduce.umax.v8i32", fnty=ir.FunctionType(_I32, [words.type]))
    return b.icmp_unsigned("!=", b.call(largest, [words]), _I32(0))


def _lanes(b: Any, mask: Any, table: Any) -> Any:
    """All ones in the pixels whose bits are set. `table` is the address of `_LANES`."""
    half, starts = ir.VectorType(_I32, 8), (b.shl(b.zext(_load(b, mask, _I8, i), _I64), _I64(5)) for i in (0, 1))
    low, high = (_load(b, b.add(table, start), half) for start in starts)
    return b.shuffle_vector(low, high, _WORDS(list(range(TILE))))


def _store_where(b: Any, target: Any, words: Any, lanes: Any) -> None:
    _store(b, target, b.or_(b.and_(words, lanes), b.and_(_load(b, target, _WORDS), b.not_(lanes))))


def _rows_in(b: Any, masks: Any) -> Any:
    return b.bitcast(b.icmp_unsigned("!=", masks, _MASKS(0)), _I16)


def _store_partial(b: Any, target: Any, above: Any, mixed: Any, lanes: Any) -> None:
    _store_where(b, target, b.select(b.icmp_unsigned(">=", above, _WORDS(0xFF000000)), above, mixed), lanes)


@_operation
def _claim(b: Any, masks: Any, left: Any, right: Any, shift: Any, seen: Any) -> Any:
    """Store what is seen of a tile that straddles two columns of the cover, and cover its opaque part. 1 if any is."""
    ink, opaque = _load(b, masks, _MASKS), _load(b, masks, _MASKS, 2 * TILE)
    low, high, one = _load(b, left, _MASKS), _load(b, right, _MASKS), _MASKS(1)
    by, rest = _in_each_lane(b, shift, _MASKS), _in_each_lane(b, b.sub(_I64(TILE - 1), shift), _MASKS)
    showing = b.and_(ink, b.not_(b.or_(b.lshr(low, by), b.shl(b.shl(high, one), rest))))
    _store(b, left, b.or_(low, b.shl(opaque, by)))
    _store(b, right, b.or_(high, b.lshr(b.lshr(opaque, one), rest)))
    _store(b, seen, showing)
    return _any(b, showing)


@_operation
def _open(b: Any, masks: Any, bits: Any, first: Any, end: Any) -> None:
    """Uncover these bits in some rows of a cell."""
    rows, first, end = _MASKS(list(range(TILE))), _in_each_lane(b, first, _MASKS), _in_each_lane(b, end, _MASKS)
    inside = b.sext(b.and_(b.icmp_signed(">=", rows, first), b.icmp_signed("<", rows, end)), _MASKS)
    _store(b, masks, b.and_(_load(b, masks, _MASKS), b.not_(b.and_(inside, _in_each_lane(b, bits, _MASKS)))))


@_operation
def _any_open(b: Any, masks: Any) -> Any:
    return _any(b, b.not_(_load(b, masks, _MASKS)))


@_operation
def _seen_rows(b: Any, seen: Any) -> Any:
    """A bit for each row of a tile that has any pixel."""
    return _rows_in(b, _load(b, seen, _MASKS))


@_operation
def _partial_rows(b: Any, seen: Any, masks: Any) -> Any:
    """A bit for each row that has a pixel which is not opaque."""
    return _rows_in(b, b.and_(_load(b, seen, _MASKS), b.not_(_load(b, masks, _MASKS, 2 * TILE))))


@_operation
def _list_rows(b: Any, end: Any, first: Any, bits: Any, table: Any) -> Any:
    """Append `first` plus the number of each set bit to a list, and give its new end. `table` is `_SET_BITS`."""
    numbers = ir.VectorType(_I16, 8)
    for half in (0, 8):
        entry = b.add(table, b.shl(b.and_(b.lshr(bits, _I64(half)), _I64(0xFF)), _I64(5)))
        _store(b, end, b.add(_load(b, entry, numbers), _in_each_lane(b, b.add(first, _I64(half)), numbers)))
        end = b.add(end, b.zext(_load(b, entry, _I16, 16), _I64))
    return end


@_operation
def _lowest_bit(b: Any, bits: Any) -> Any:
    return b.cttz(bits, ir.IntType(1)(1))


@_operation
def _prefetch(b: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [_POINTER, _I32, _I32, _I32])
    prefetch = b.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    b.call(prefetch, [b.inttoptr(address, _POINTER), _I32(1), _I32(2), _I32(1)])


@_operation
def _copy(b: Any, target: Any, source: Any) -> None:
    _store(b, target, _load(b, source, _WORDS))


@_operation
def _copy_bytes(b: Any, target: Any, source: Any, count: Any) -> None:
    memcpy = b.module.declare_intrinsic("llvm.memcpy", [_POINTER, _POINTER, _I64])
    b.call(memcpy, [b.inttoptr(target, _POINTER), b.inttoptr(source, _POINTER), count, ir.IntType(1)(0)])


@_operation
def _replace(b: Any, target: Any, source: Any, mask: Any, table: Any) -> None:
    _store_where(b, target, _load(b, source, _WORDS), _lanes(b, mask, table))


@_operation
def _blend(b: Any, target: Any, source: Any, mask: Any, table: Any) -> None:
    """Source-over, rounded to nearest. Alpha is mixed like a colour, which keeps the target premultiplied."""
    above = _load(b, source, _WORDS)
    shown = b.bitcast(b.and_(above, _lanes(b, mask, table)), _BYTES)
    alpha = _shuffled(b, shown, [lane | 3 for lane in range(_BYTES.count)])
    colours = b.bitcast(b.or_(above, _WORDS(0xFF000000)), _BYTES)
    total = _WIDE_BYTES(128)
    for channels, weight in ((colours, alpha), (_load(b, target, _BYTES), b.not_(alpha))):
        total = b.add(total, b.mul(b.zext(channels, _WIDE_BYTES), b.zext(weight, _WIDE_BYTES)))
    over_255 = b.lshr(b.add(total, b.lshr(total, _WIDE_BYTES(8))), _WIDE_BYTES(8))
    _store(b, target, b.trunc(over_255, _BYTES))


@_operation
def _or(b: Any, target: Any, source: Any, mask: Any, table: Any) -> None:
    above = _load(b, source, _WORDS)
    mixed = b.or_(_load(b, target, _WORDS), b.and_(above, _WORDS(0xFFFFFF)))
    _store_partial(b, target, above, mixed, _lanes(b, mask, table))


@_operation
def _and(b: Any, target: Any, source: Any, mask: Any, table: Any) -> None:
    above = _load(b, source, _WORDS)
    mixed = b.and_(_load(b, target, _WORDS), b.or_(above, _WORDS(0xFF000000)))
    _store_partial(b, target, above, mixed, _lanes(b, mask, table))


@_operation
def _take_next(b: Any, counter: Any) -> Any:
    """A number that no other thread gets."""
    return b.atomic_rmw("add", b.inttoptr(counter, _I32.as_pointer()), _I32(1), "monotonic")


@helper
def _restore(band: Words, background: Words, dirty: Bits, columns: Ints) -> None:
    """Even under opaque sprites: skipping those cells only moves their cache misses to where they cost more."""
    height, width = band.shape
    across = dirty.shape[1]
    for top in range(0, height, TILE):
        count = 0
        for column in range(across):
            columns[np.uint64(count)] = column * 4 * TILE
            count += dirty[np.uint64(top >> 4), column]
        spare = 4 * (width % TILE) if count and columns[count - 1] == 4 * TILE * (across - 1) else 0
        for y in range(top, min(top + TILE, height)):
            target = np.int64(band.ctypes.data) + y * band.strides[0]
            source = np.int64(background.ctypes.data) + y * background.strides[0]
            if count == across:
                _copy_bytes(target, source, 4 * width)
                continue
            for i in range(count - (spare > 0)):
                _prefetch(target + band.strides[0] + columns[i])  # scattered cells defeat the processor's guesses
                _prefetch(source + background.strides[0] + columns[i])
                _copy(target + columns[i], source + columns[i])
            if spare:
                _copy_bytes(target + 4 * width - spare, source + 4 * width - spare, spare)


@helper
def _uncover(cover: Masks, top: int, bottom: int, clips: Ints, dirty: Bits) -> None:
    """Leave open only those pixels of the band that are both dirty and inside a clip rectangle."""
    for column in range(len(cover)):
        for row in range(cover.shape[1]):
            cover[column, row] = _FULL
    for i in range(len(clips)):
        left, right = clips[i, 0], clips[i, 0] + clips[i, 2]
        first, end = max(clips[i, 1], top) - top, min(clips[i, 1] + clips[i, 3], bottom) - top
        for column in range(left >> 4, (right + TILE - 1) >> 4):
            bits = (1 << min(right - column * TILE, TILE)) - (1 << max(left - column * TILE, 0))
            cells = np.int64(cover.ctypes.data) + (column + 1) * cover.strides[0] + 2 * TILE
            for cell in range(first >> 4, (end + TILE - 1) >> 4):
                opened = bits * dirty[np.uint64(cell), np.uint64(column)]
                _open(cells + 2 * TILE * cell, opened, first - cell * TILE, end - cell * TILE)


@helper
def _cull(
    height: int, width: int, places: Ints, table: Ints, masks: Masks, cover: Masks, seen: Masks, spots: Ints
) -> tuple[int, int]:
    """List the tiles that are seen, front first. Gives their count, and how many sprites found no room in the list."""
    count = tested = 0
    closed, column_bytes = np.int64(cover.ctypes.data), cover.strides[0]
    end_of_cover = closed + len(cover) * column_bytes
    for i in range(len(places) - 1, -1, -1):
        left, top, sprite = places[np.uint64(i), 0], places[np.uint64(i), 1], np.uint64(places[np.uint64(i), 2])
        across, down = (table[sprite, 2] + TILE - 1) >> 4, (table[sprite, 3] + TILE - 1) >> 4
        first_column, end_column = max(0, -left >> 4), min(across, (width - left + TILE - 1) >> 4)
        first_row, end_row = max(0, -top >> 4), min(down, (height - top + TILE - 1) >> 4)
        tiles = max(0, end_column - first_column) * (end_row - first_row)
        if count + tiles > len(seen):
            return count, i + 1
        corner = np.int64(cover.ctypes.data) + ((left >> 4) + 1) * column_bytes + 2 * (top + TILE)
        first_tile, mix = table[sprite, 4], table[sprite, 5]
        for row in range(end_row - 1, first_row - 1, -1):  # so that painting runs forwards through memory
            for column in range(end_column - 1, first_column - 1, -1):
                tile, under = first_tile + row * across + column, corner + column * column_bytes + 2 * TILE * row
                spot = np.uint64(count)
                spots[spot, 0], spots[spot, 1] = left + column * TILE, top + row * TILE
                spots[spot, 2], spots[spot, 3] = tile, mix
                own, showing = np.int64(masks.ctypes.data) + 4 * TILE * tile, np.int64(seen.ctypes.data)
                count += _claim(own, under, under + column_bytes, left & TILE - 1, showing + 2 * TILE * count)
        tested += tiles
        if tested > _TILES_BETWEEN_CHECKS:
            tested = 0
            while closed < end_of_cover and not _any_open(closed):
                closed += 2 * TILE
            if closed == end_of_cover:
                break
    return count, 0


@helper
def _prefetch_tile(band: Words, tiles: Words, spots: Ints, spot: np.uint64) -> None:
    """Its pixels, and where they go: the right end of each row, since the tile before it usually brought the left."""
    target = np.int64(band.ctypes.data) + spots[spot, 1] * band.strides[0] + 4 * (spots[spot, 0] + TILE - 1)
    source = np.int64(tiles.ctypes.data) + 4 * TILE * TILE * spots[spot, 2]
    for row in range(TILE):
        _prefetch(target + row * band.strides[0])
        _prefetch(source + 4 * TILE * row)


@helper
def _list_run(
    band: Words, tiles: Words, masks: Masks, seen: Masks, spots: Ints, rows: Masks, addresses: Longs
) -> tuple[int, int]:
    """Copy the tiles that are wholly seen and opaque, and list the seen rows of the others, back first.

    Opaque rows go in `rows[0]` and the rest in `rows[1]`, each as its index in `seen`. Gives the two counts.
    """
    stride, set_bits = band.strides[0], np.int64(_SET_BITS.ctypes.data)
    opaque_start, partial_start = np.int64(rows.ctypes.data), np.int64(rows.ctypes.data) + rows.strides[0]
    opaque_end, partial_end = int(opaque_start), int(partial_start)
    for i in range(len(seen) - 1, -1, -1):
        spot = np.uint64(i)
        x, y, tile, showing = spots[spot, 0], spots[spot, 1], spots[spot, 2], np.int64(seen.ctypes.data) + 2 * TILE * i
        partial = _partial_rows(showing, np.int64(masks.ctypes.data) + 4 * TILE * tile)
        # At an edge the tile is moved inside the row, since what lies past it may be another thread's.
        inwards = min(max(x, 0), band.shape[1] - TILE) - x
        if inwards:
            for row in range(TILE):
                seen[spot, row] = np.int64(seen[spot, row]) << TILE >> TILE + inwards
        addresses[spot, 0] = target = np.int64(band.ctypes.data) + y * stride + 4 * (x + inwards)
        addresses[spot, 1] = source = np.int64(tiles.ctypes.data) + 4 * (TILE * TILE * tile + inwards)
        if partial or _any_open(showing):
            opaque_end = _list_rows(opaque_end, TILE * i, _seen_rows(showing) & ~partial, set_bits)
            partial_end = _list_rows(partial_end, TILE * i, partial, set_bits)
        else:
            _prefetch_tile(band, tiles, spots, np.uint64(max(i - _TILES_AHEAD, 0)))
            for row in range(TILE):
                _copy(target + row * stride, source + 4 * TILE * row)
    return int(opaque_end - opaque_start) >> 1, int(partial_end - partial_start) >> 1


@helper
def _paint_run(
    band: Words, tiles: Words, masks: Masks, seen: Masks, spots: Ints, rows: Masks, addresses: Longs
) -> None:
    """Rows are listed first, since one long loop has no ends for the processor to mispredict."""
    stride, first_mask, lanes = band.strides[0], np.int64(seen.ctypes.data), np.int64(_LANES.ctypes.data)
    opaque, partial = _list_run(band, tiles, masks, seen, spots, rows, addresses)
    for i in range(opaque):  # out of turn, which is safe: nothing behind an opaque pixel is seen
        at = np.int64(rows[0, i])
        spot, row = np.uint64(at >> 4), at & TILE - 1
        _replace(addresses[spot, 0] + row * stride, addresses[spot, 1] + 4 * TILE * row, first_mask + 2 * at, lanes)
    for i in range(partial):
        at = np.int64(rows[1, i])
        spot, row, mask = np.uint64(at >> 4), at & TILE - 1, first_mask + 2 * at
        below, above = addresses[spot, 0] + row * stride, addresses[spot, 1] + 4 * TILE * row
        if spots[spot, 3] == _BLEND:
            _blend(below, above, mask, lanes)
        elif spots[spot, 3] == _OR:
            _or(below, above, mask, lanes)
        else:
            _and(below, above, mask, lanes)


@kernel_for(
    *(u4[:, :], types.Array(u4, 2, "A", readonly=True), b1[:, ::1], i4[:, ::1], i4[:, ::1], i8[:, ::1]),
    *(i4[:, ::1], u4[:, :, ::1], u2[:, :, ::1], i4[::1], u2[:, ::1], u2[:, ::1], i4[:, ::1], i4[:, ::1], i4[::1]),
    *(u2[:, ::1], i8[:, ::1]),
)
def draw_bands(
    target: Words,
    background: Words,
    dirty: Bits,
    clips: Ints,
    boxes: Ints,
    members: Longs,
    table: Ints,
    tiles: Words,
    masks: Masks,
    next_band: Ints,
    cover: Masks,
    seen: Masks,
    spots: Ints,
    places: Ints,
    work: Ints,
    row_lists: Masks,
    addresses: Longs,
) -> None:
    """Draw bands until none is left. Threads share `next_band`; the arrays after it are each thread's own."""
    rows, across = cover.shape[1] - 2 * TILE, dirty.shape[1]
    while True:
        number = _take_next(np.int64(next_band.ctypes.data))
        if number >= members.shape[1]:
            return
        top, bottom = number * rows, min((number + 1) * rows, len(target))
        band, cells, count = target[top:bottom], dirty[top // TILE :], 0
        for word in range(len(members)):
            bits = members[word, number]
            while bits:
                box, at = np.uint64(64 * word + _lowest_bit(bits)), np.uint64(count)
                bits &= bits - 1
                places[at, 0], places[at, 1], places[at, 2] = boxes[box, 0], boxes[box, 1] - top, boxes[box, 2]
                count += 1
        # If the list fills up, the sprites behind that point are drawn first. `ends` is a stack of such points.
        start, depth, ends = 0, 0, work[across:]
        ends[0] = count
        while depth >= 0:
            _uncover(cover, top, bottom, clips, cells)
            listed, behind = _cull(
                bottom - top, target.shape[1], places[start : ends[depth]], table, masks, cover, seen, spots
            )
            if behind:
                depth += 1
                ends[depth] = start + behind
                continue
            if len(background) and not start:
                _restore(band, background[top:bottom], cells, work)
            for end in range(listed, 0, -len(addresses)):
                first = max(0, end - len(addresses))
                _paint_run(band, tiles, masks, seen[first:end], spots[first:end], row_lists, addresses)
            start = ends[depth]
            depth -= 1


@kernel_for(*[types.Array(i4, 1, "C", readonly=True)] * 3, i4[:, ::1], i4[:, ::1])
def find_boxes(xs: Ints, ys: Ints, numbers: Ints, table: Ints, boxes: Ints) -> int:
    """Fill in the left and top of each sprite's ink, and its number. Gives their area, or -1 for a wrong number."""
    area = 0
    for i in range(len(numbers)):
        if not 0 <= numbers[i] < len(table):
            return -1
        sprite = np.uint64(numbers[i])
        boxes[i, 0] = min(max(xs[i], -_FAR), _FAR) + table[sprite, 0]
        boxes[i, 1], boxes[i, 2] = min(max(ys[i], -_FAR), _FAR) + table[sprite, 1], sprite
        area += table[sprite, 2] * table[sprite, 3]
    return area


@kernel_for(i4[:, ::1], i4[:, ::1], i8, i8, i8[:, ::1])
def find_members(boxes: Ints, table: Ints, shift: int, height: int, members: Longs) -> None:
    """Set a bit for each box in the column of each band that it touches. A band is `1 << shift` rows."""
    for i in range(len(boxes)):
        top, end = max(boxes[i, 1], 0), min(boxes[i, 1] + table[np.uint64(boxes[i, 2]), 3], height)
        if top < end:
            word, bit, first, last = np.uint64(i >> 6), 1 << (i & 63), top >> shift, (end - 1) >> shift
            members[word, np.uint64(first)] |= bit  # with no branch for the usual one band or two
            members[word, np.uint64(last)] |= bit
            for band in range(first + 1, last):
                members[word, np.uint64(band)] |= bit


@helper
def _mark(ours: Ints, theirs: Ints, table: Ints, cells: Bits, budget: int) -> int:
    for i in range(len(ours)):
        if i < len(theirs) and (ours[i, 0], ours[i, 1], ours[i, 2]) == (theirs[i, 0], theirs[i, 1], theirs[i, 2]):
            continue
        left, top, sprite = ours[i, 0], ours[i, 1], np.uint64(ours[i, 2])
        first, end = max(0, left >> 4), min(cells.shape[1], (left + table[sprite, 2] + TILE - 1) >> 4)
        for row in range(max(0, top >> 4), min(cells.shape[0], (top + table[sprite, 3] + TILE - 1) >> 4)):
            for column in range(first, end):
                cells[np.uint64(row), np.uint64(column)] = True
                budget -= 1
        if budget < 0:
            break
    return budget


@kernel_for(i4[:, ::1], i4[:, ::1], i4[:, ::1], b1[:, ::1])
def mark_changes(new: Ints, old: Ints, table: Ints, cells: Bits) -> bool:
    """Mark the cells under the boxes that differ. False if too many do for it to pay."""
    return _mark(old, new, table, cells, _mark(new, old, table, cells, cells.size * 3 // 4)) >= 0
