from fractions import Fraction
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.base.progress import Cancelled, Progress
from core.exporters.pipeline import export_files
from core.model.blit import Blit, BlitMode, Convention
from core.model.export_job import ExportJob
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.stage import Background
from core.model.transparency import Key
from tests.core.exporters.samples import (
    MAGENTA,
    exported,
    in_order,
    keyed_document,
    seen_trimmed,
    strip_of,
    visible,
)

FORMATS = ("gif", "apng", "webp")


def played(document, format, **settings):
    """Pictures, their milliseconds, the file as Pillow sees it, and the notes."""
    output = exported(document, "out", format, **settings)
    image = Image.open(BytesIO(*output.files.values()))
    shown = [(visible(np.array(f.convert("RGBA"))), f.info.get("duration")) for f in ImageSequence.Iterator(image)]
    image.seek(0)
    return [picture for picture, _ in shown], [ms for _, ms in shown], image, " ".join(output.notes)


def dots(count):
    pictures = np.zeros((count, 4, count, 4), np.uint8)
    pictures[range(count), 1, range(count)] = 255
    return list(pictures)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", range(8))
def test_a_player_shows_what_the_preview_shows_and_when(format, seed):
    document, scale = keyed_document(seed), 1 + seed % 3
    pictures, lengths, _, notes = played(document, format, scale=scale, trim=True)
    steps = [step for animation in document.animations for step in in_order(animation.steps, animation.direction)]
    expected = seen_trimmed(document, steps)
    ends = np.cumsum([float(step.duration * 1000) for step in steps])
    for step, end, picture in zip(steps, ends, expected, strict=True):
        shown = pictures[np.searchsorted(np.cumsum(lengths), end - step.duration * 500)]
        assert np.array_equal(shown, picture.repeat(scale, 0).repeat(scale, 1))
    assert abs(sum(lengths) - ends[-1]) <= (5 if format == "gif" else 0.5)
    assert not notes


@pytest.mark.parametrize("fps", [7, 12, 24, 49, 51, 60, 144, 1000])
def test_a_gif_keeps_its_length_with_no_delay_under_20_ms(fps):
    pictures, lengths, _, notes = played(strip_of(dots(60), Fraction(1, fps)), "gif")
    assert abs(sum(lengths) - 60_000 / fps) <= 5 and min(lengths) >= 20
    assert (f"{60 - len(pictures)} of 60 were dropped" in notes) == (fps > 50) == (len(pictures) < 60)
    assert all(picture[..., 3].sum() == 255 for picture in pictures)  # no trails


def test_a_gif_has_255_exact_colours_in_each_frame_and_says_when_there_are_more():
    pictures = np.random.default_rng(0).integers(0, 256, (4, 16, 16, 4), np.uint8)
    pictures[..., 3] = 255
    assert "255 colours" in played(strip_of(list(pictures)), "gif")[3]
    pictures[range(4), 0, range(4)] = 0
    shown, _, _, notes = played(strip_of(list(pictures)), "gif")
    assert np.array_equal(shown, pictures) and not notes


def test_soft_alpha_is_kept_except_by_gif_which_says_so():
    pictures = np.random.default_rng(0).integers(0, 256, (3, 9, 7, 4), np.uint8)
    for format in ("apng", "webp"):
        assert np.array_equal(played(strip_of(list(pictures)), format)[0], visible(pictures))
    shown, _, _, notes = played(strip_of(list(pictures)), "gif")
    assert np.array_equal(np.array(shown)[..., 3] > 0, pictures[..., 3] >= 128) and "partial transparency" in notes


@pytest.mark.parametrize(("repeat", "gif_count"), [(0, 0), (1, None), (3, 2)])
def test_repeats(repeat, gif_count):
    document = strip_of(dots(3), repeat=repeat)
    assert [played(document, format)[2].info.get("loop") for format in FORMATS] == [gif_count, repeat, repeat]


def test_blit_mode_background_and_layers():
    document = keyed_document(0, posed=False)
    assert MAGENTA in map(tuple, played(document, "apng", mode=BlitMode.COPY)[0][0][..., :3].reshape(-1, 3).tolist())
    assert played(strip_of(dots(2)), "gif", background=(1, 2, 3))[0][0][0, 0].tolist() == [1, 2, 3, 255]
    document = strip_of(dots(2))
    hidden = Layer("shadow", Plane(np.full((4, 4, 4), (9, 9, 9, 255), np.uint8)), visible=False)
    document = document.but(sheet=document.sheet.but(layers=(*document.sheet.layers, hidden)))
    assert (played(document, "webp", layers=("shadow",))[0][0] == (9, 9, 9, 255)).all()


@pytest.mark.parametrize("convention", Convention)
@pytest.mark.parametrize("background", [None, (90, 200, 7)])
def test_a_raw_mask_leaves_the_ghost_that_the_preview_shows(convention, background):
    stored = np.full((3, 3, 4), (40, 120, 230, 255), np.uint8)
    stored[1, 1] = 9, 8, 7, 255
    document = strip_of([stored]).but(transparency=Key.of((40, 120, 230)))
    document = document.but(stage=document.stage.but(blit=Blit(BlitMode.MASK, convention, raw=True)))
    screen, white = np.array(background or (128, 128, 128), np.uint8), np.full((3, 3, 1), 255, np.uint8)
    white[1, 1] = 0
    sprite = stored[..., :3]
    expected = screen & white | sprite if convention is Convention.AND_OR else (screen | ~white) & sprite
    (picture,), _, _, notes = played(document, "apng", background=background)
    assert np.array_equal(picture[..., :3], expected) and picture[..., 3].all() and "Raw" in notes
    (prepared,), _, _, notes = played(document, "apng", mode=BlitMode.MASK)
    assert np.count_nonzero(prepared[..., 3]) == 1 and not notes


@pytest.mark.parametrize("format", [*FORMATS, "json-hash", "png", "frames", "mask", "c-header"])
def test_an_export_can_be_cancelled(format, tmp_path):
    progress = Progress()
    progress.cancelled = True
    with pytest.raises(Cancelled):
        export_files(
            keyed_document(0),
            [ExportJob(tmp_path / ("out.bmp" if format == "mask" else "out"), format)],
            "hero",
            progress,
        )


@pytest.mark.parametrize("format", FORMATS)
def test_a_recording_shows_the_stage(format):
    from app.sample import sample_tab
    from core.stage.recording import record_stage

    document = sample_tab().document
    pictures, lengths, _, _ = played(document, format, stage_seconds=0.5)
    *_, (last, _) = record_stage(document, Fraction(1, 2))
    assert round(sum(lengths)) == 500 and np.array_equal(pictures[-1], visible(last))


def test_a_recording_of_a_clear_stage_keeps_a_raw_masks_ghosts():
    from app.sample import sample_tab

    document = sample_tab().document
    stage = document.stage.but(background=Background(), blit=Blit(BlitMode.MASK, raw=True))
    pictures, _, _, notes = played(document.but(stage=stage), "apng", stage_seconds=0.1, background=(0, 64, 0))
    assert (pictures[0] == (255, 64, 255, 255)).all(2).any() and "Raw" in notes  # magenta OR the background


def test_a_gif_is_exact_when_frames_with_their_own_palettes_share_pixels():
    random = np.random.default_rng(0)
    pictures = [np.zeros((120, 200, 4), np.uint8)]
    for number in range(5):  # stripes of new colours come in as specks, and then fill in; one column of each stays
        stripes = (random.integers(0, 256, (120, 1, 4), np.uint8) | np.uint8([0, 0, 0, 255])).repeat(200, 1)
        stripes[:, 90 : 90 + number] = pictures[-1][:, 90 : 90 + number]
        pictures += [np.where(random.random((120, 200, 1)) < 0.5, stripes, pictures[-1]), stripes]
    (content,) = exported(strip_of(pictures), "a.gif", "gif").files.values()
    shown = [np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(Image.open(BytesIO(content)))]
    assert np.array_equal(visible(np.array(shown)), pictures)


def test_a_gif_draws_unchanged_pixels_again_where_that_is_smaller():
    speckled = np.full((200, 200, 4), 255, np.uint8)
    speckled[np.random.default_rng(0).random((200, 200)) < 0.5, 0] = 0
    one, two = (
        len(*exported(strip_of(pictures), "a.gif", "gif").files.values())
        for pictures in ([speckled], [speckled, np.full_like(speckled, 255)])
    )
    assert two < 1.2 * one
