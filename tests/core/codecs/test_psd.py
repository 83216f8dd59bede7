import struct
import subprocess
import sys

import numpy as np
import pytest
from PIL import ImageCms

from core.base.errors import FileError, UserError
from core.base.progress import Progress
from core.codecs.psd import flattened
from core.compositor.cutout import cut_out
from core.model.sheet import Sheet
from core.sources.write_back import plan_write_back
from tests.core.codecs import psd_samples as make
from tests.core.codecs.psd_samples import NO_FLATTENED_PICTURE, on_white, planes_of, psd
from tests.core.importers.samples import noise, opened

SOLID = noise(1, 6, 5)
SOFT = np.dstack([SOLID[..., :3], np.resize([0, 128, 255, 200], (5, 6))]).astype(np.uint8)
WHITE = [np.full((5, 6), 255)] * 3


@pytest.fixture
def read(tmp_path):
    def read(content, name="hero.psd"):
        (tmp_path / name).write_bytes(content)
        return opened(tmp_path / name)

    return read


@pytest.fixture(autouse=True)
def several_bands(monkeypatch):
    monkeypatch.setattr(flattened, "_BAND_PIXELS", 12)
    monkeypatch.setattr(flattened, "_COMPOSED_BAND_PIXELS", 12)


def assert_shows(imported, expected, tolerance=0):
    got, expected = cut_out(imported.document, None).stored.astype(int), np.asarray(expected)
    assert got.shape == expected.shape
    assert np.abs(got - expected * (expected[..., 3:] > 0)).max() <= tolerance


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("runs", [False, True])
@pytest.mark.parametrize("name", ["hero.psd", "hero.PSB", "hero.png"])
def test_soft_edges_have_no_white_fringe(read, name, runs, depth):
    content = psd(on_white(SOFT), depth=depth, layers=[(SOFT, True)], transparent=True, large="B" in name, runs=runs)
    assert_shows(read(content, name), SOFT, 1)


def test_a_picture_that_was_never_mixed_with_white_is_left_alone(read):
    assert_shows(read(psd(planes_of(SOFT), layers=[(SOFT, True)], transparent=True)), SOFT)


def test_a_saved_selection_is_not_transparency(read):
    selection = np.eye(5, 6) * 255
    planes = [*planes_of(SOLID[..., :3]), selection]
    assert_shows(read(psd(planes, layers=[(SOLID, True)])), SOLID)
    assert_shows(read(psd(planes, resources={1053: struct.pack(">I", 4)})), SOLID)
    assert_shows(read(psd([*on_white(SOFT), selection], layers=[(SOFT, True)], transparent=True)), SOFT, 1)


@pytest.mark.parametrize("mode", [make.GREY, make.DUOTONE])
def test_grey_with_transparency(read, mode):
    grey = SOFT[..., 2:]
    assert_shows(read(psd(on_white(grey), mode, layers=[(grey, True)], transparent=True)), grey[..., [0, 0, 0, 1]], 1)


@pytest.mark.parametrize("resources", [NO_FLATTENED_PICTURE, None])
def test_without_a_flattened_picture_the_shown_layers_are_composed(read, resources):
    layers = [(SOLID[::-1], False), (SOFT, True)]
    assert_shows(read(psd(WHITE, layers=layers, resources=resources)), SOFT)
    alpha = SOFT[..., 3:] / 255
    mixed = np.dstack([SOFT[..., :3] * alpha + SOLID[::-1, :, :3] * (1 - alpha), SOLID[..., 3]])
    assert_shows(read(psd(WHITE, layers=[(SOLID[::-1], True), (SOFT, True)], resources=resources)), mixed, 1)


@pytest.mark.parametrize(
    ("mode", "depth", "stored", "shown"),
    [
        (make.BITMAP, 1, [[0], [255], [255]], [[0, 0, 0], [255, 255, 255], [255, 255, 255]]),
        (make.CMYK, 8, [[0, 255, 255, 255], [255, 255, 255, 0]], [[0, 255, 255], [0, 0, 0]]),
        (make.LAB, 8, [[255, 128, 128], [128, 128, 128], [128, 158, 148]], [[255] * 3, [119] * 3, [173, 97, 87]]),
        (make.MULTICHANNEL, 8, [[0, 255, 255, 0]], [[0, 255, 255]]),
        (make.RGB, 32, [[0, 127.5, 900]], [[0, 188, 255]]),  # linear light, which may be brighter than white
    ],
)
def test_other_colour_modes(read, mode, depth, stored, shown):
    imported = read(psd(planes_of([stored]), mode, depth))
    assert_shows(imported, [[[*colour, 255] for colour in shown]], 2 * (mode == make.LAB))


def test_cmyk_keeps_its_transparency(read):
    inks = np.dstack([SOFT[..., :3], WHITE[0], SOFT[..., 3]])
    assert_shows(read(psd(on_white(inks), make.CMYK, layers=[(inks, True)], transparent=True)), SOFT, 1)


def test_indexed_stays_indexed_with_its_clear_entry(read):
    table = bytes(range(256)) + bytes(256) + b"\x09" * 256
    resources = {1046: struct.pack(">H", 3), 1047: struct.pack(">H", 1)}
    sheet = read(psd([[[2, 1, 0]]], make.INDEXED, table=table, resources=resources)).document.sheet
    assert sheet.palette == ((0, 0, 9, 255), (1, 0, 9, 0), (2, 0, 9, 255))
    assert sheet.layers[0].plane.read().tolist() == [[2, 1, 0]]


@pytest.mark.parametrize(("mode", "depth", "kept"), [(make.RGB, 16, True), (make.RGB, 32, False), (make.LAB, 8, False)])
def test_the_profile_is_kept_while_the_pixels_are_still_in_it(read, mode, depth, kept):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    document = read(psd(WHITE, mode, depth, resources={1039: profile})).document
    assert document.colour_space.icc == profile * kept


@pytest.mark.parametrize("runs", [False, True])
def test_a_half_written_file_is_refused(read, runs):
    content = psd(on_white(SOFT), layers=[(SOFT, True)], transparent=True, runs=runs)
    for length in range(4, len(content)):
        with pytest.raises(FileError, match=r"hero\.psd.*cut short"):
            read(content[:length])


@pytest.mark.parametrize("options", [{}, {"depth": 16}, {"large": True}])
def test_it_is_never_written_back(read, options):
    edited = read(psd(WHITE, **options)).document.but(sheet=Sheet.of(SOLID))
    with pytest.raises(UserError, match="export the sheet instead"):
        plan_write_back(edited, Progress())


def test_the_size_is_refused_before_anything_is_decoded(read):
    with pytest.raises(FileError, match="30000x20000 is past the limit"):
        read(b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, 20_000, 30_000, 8, 3))


def test_psd_tools_loads_only_for_a_psd_and_stays_off_stderr(tmp_path):
    (tmp_path / "a.psd").write_bytes(psd(WHITE))
    script = """if True:
        import logging, pathlib, sys
        from core.importers.images import read_rgba
        assert "psd_tools" not in sys.modules
        read_rgba(pathlib.Path(sys.argv[1]))
        logging.getLogger("psd_tools.psd").warning("Unknown tagged block")
    """
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a.psd"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
