"""Videos open as what was put into them."""

import random
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from app.cli.main import main
from app.sample import sample_document
from core.base.errors import FileError, UserError
from core.base.progress import Cancelled, Progress
from core.codecs.video.reading import Video
from core.compositor.cutout import cut_out
from core.importers.loom.validation import validate_document
from core.importers.opening import OpenOptions
from core.model.restoration import Restoration
from core.model.video_choice import VideoChoice
from core.sources.opening import open_up_to_date
from core.sources.write_back import plan_write_back
from tests.core.importers.clips import BLUE, GREEN, KINDS, RED, clip, figure, place_in
from tests.core.importers.test_fuzz import damaged


def opened(*paths, restoration=None, **choice):
    return open_up_to_date(paths, OpenOptions(video=VideoChoice(**choice), restoration=restoration), Progress())


def played(document, animation=0):
    steps = document.animations[animation].steps
    return [cut_out(document, document.frames[s.frame].rect).keyed for s in steps], [s.duration for s in steps]


def places(document, animation=0):
    return [place_in(picture) for picture in played(document, animation)[0]]


def walk(folder, steps=range(10), **how):
    return clip(folder, [figure(place) for place in steps], **how)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rate", [24, Fraction(30000, 1001)])
def test_a_short_clip_opens_whole_with_exact_timing_and_its_ground_keyed(tmp_path, kind, rate):
    imported = opened(walk(tmp_path, kind=kind, rate=rate))
    pictures, durations = played(imported.document)
    assert places(imported.document) == [*range(10)] and durations == [1 / Fraction(rate)] * 10 and not imported.notes
    for place, picture in enumerate(pictures):
        art = figure(place, None)[..., 3] > 0
        assert picture[art][:, 3].all() and np.mean(picture[~art][:, 3] > 0) < 0.03


@pytest.mark.parametrize("kind", ["vp9 alpha", "prores", "rle", "png"])
def test_alpha_comes_in(tmp_path, kind):
    frames = [figure(place, None) for place in range(4)]
    for frame in frames:
        frame[40:48, 48:64] = (*BLUE, 128)
    for got, wanted in zip(played(opened(clip(tmp_path, frames, kind)).document)[0], frames, strict=True):
        assert np.abs(got[..., 3].astype(int) - wanted[..., 3]).max() <= (10 if "vp9" in kind else 1)
        assert kind not in ("rle", "png") or np.array_equal(got, wanted)


def test_a_lossless_video_is_keyed_exactly(tmp_path):
    frames = [figure(place) for place in range(3)]
    for frame in frames:
        frame[20:24, 13:15] = (30, 210, 50, 255)
    assert played(opened(clip(tmp_path, frames, "rle")).document)[0][0][21, 13].tolist() == [30, 210, 50, 255]


@pytest.mark.parametrize("kind", ["h264", "vp9"])
@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("matrix", [None, "ITU709"])
def test_colour_range_and_matrix_are_respected(tmp_path, kind, full_range, matrix):
    document = opened(walk(tmp_path, [0], kind=kind, full_range=full_range, matrix=matrix)).document
    pixels = cut_out(document).stored.astype(int)
    assert np.abs(pixels[28, 10, :3] - RED).max() <= 6 and np.abs(pixels[28, 50, :3] - GREEN).max() <= 6


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_rotated_video_is_upright(tmp_path, turns):
    document = opened(walk(tmp_path, [0], kind="png", rotation=90 * turns)).document
    assert np.array_equal(cut_out(document).stored, np.rot90(figure(0), turns))


@pytest.mark.parametrize("kind", ["h264", "vp9", "vp9 alpha", "rle"])
def test_a_range_and_a_rate(tmp_path, kind):
    path = walk(tmp_path, [n % 11 for n in range(96)], kind=kind, g="10")
    for first in (0, 9, 10, 11, 29, 60):
        part = opened(path, start=Fraction(first, 24), end=Fraction(first + 5, 24)).document
        assert places(part) == [n % 11 for n in range(first, first + 5)]
    sampled = opened(path, start=Fraction(1), rate=Fraction(2)).document
    assert places(sampled) == [n % 11 for n in range(24, 96, 12)] and set(played(sampled)[1]) == {Fraction(1, 2)}
    assert opened(path, largest_side=32).document.frames[0].rect.size == (32, 24)
    with pytest.raises(FileError, match="only 4 s long"):
        opened(path, start=Fraction(5))


@pytest.mark.parametrize("kind", ["h264", "vp9", "png"])
def test_repeats_give_their_time_to_the_frame_before(tmp_path, kind):
    path = walk(tmp_path, [0, 0, 0, 1, 2, 2, 0, 0], kind=kind)
    document = opened(path).document
    assert places(document) == [0, 1, 2, 0] and [d * 24 for d in played(document)[1]] == [3, 1, 2, 2]
    assert len(opened(path, keep_repeats=True).document.frames) == 8


@pytest.mark.parametrize(("kind", "quality"), [("h264", "23"), ("h264", "28"), ("vp9", "32")])
@pytest.mark.parametrize("side", [48, 200])
def test_a_compressed_recording_gives_back_the_steps_of_its_loop(tmp_path, kind, quality, side):
    art = [np.where(each[..., 3:] > 127, each, np.uint8([*GREEN, 255])) for each in played(sample_document(), 1)[0]]
    frames = [np.asarray(Image.fromarray(each).resize((side, side), Image.Resampling.NEAREST)) for each in art]
    path = clip(tmp_path, np.repeat(frames * 3, 3, 0)[1:], kind, 30, crf=quality, g="20")
    assert played(opened(path, loop=True).document)[1] == [Fraction(1, 10)] * len(art)


def test_a_blink_and_a_fade_are_no_repeats(tmp_path):
    blink, faded = figure(0), figure(0, (20, 208, 40))
    blink[10:12, 8:10] = 255
    assert len(opened(clip(tmp_path, [figure(0), blink, figure(0), faded])).document.frames) == 4


@pytest.mark.parametrize("keep_repeats", [False, True])
def test_the_best_loop_is_one_whole_swing(tmp_path, keep_repeats):
    swing = [0, 1, 2, 3, 2, 1]
    path = walk(tmp_path, np.repeat([9, 7, *swing * 3, 0, 1, 8], 2))
    document = opened(path, loop=True, keep_repeats=keep_repeats).document
    loop = places(document)[:: 1 + keep_repeats]
    assert loop in [swing[n:] + swing[:n] for n in range(6)] and sum(played(document)[1]) == Fraction(1, 2)


def test_a_clip_with_no_loop_is_kept_whole(tmp_path):
    imported = opened(walk(tmp_path), loop=True)
    assert len(imported.document.frames) == 10 and "comes round" in imported.notes[0]


@pytest.mark.parametrize("kind", ["h264", "vp9"])
def test_a_long_video_is_sampled_by_seeking(tmp_path, monkeypatch, kind):
    path, decoded, decode = (
        walk(tmp_path, [n // 20 % 11 for n in range(1200)], kind=kind, rate=4, g="10"),
        [],
        Video._decoded,
    )
    monkeypatch.setattr(Video, "_decoded", lambda self: (decoded.append(0) or frame for frame in decode(self)))
    imported = opened(path)
    assert "300.0 s of video were sampled" in imported.notes[0] and len(decoded) < 400
    assert len(imported.document.frames) > 50 and sum(played(imported.document)[1]) == 300
    with pytest.raises(FileError, match="900 frames, and the budget is 600"):
        opened(path, rate=Fraction(3))


def test_past_the_budget_every_nth_frame_is_taken(tmp_path, monkeypatch):
    monkeypatch.setattr("core.importers.video.sampling.MOST_PIXELS", 4 * 64 * 48)
    imported = opened(walk(tmp_path))
    assert places(imported.document) == [0, 3, 6, 9] and "8 frames a second" in imported.notes[0]


@pytest.mark.parametrize("more", [[], ["--restore", "--restore-scale", "1"]])
def test_a_project_replays_the_choices_when_the_video_changes(tmp_path, more):
    path, project = walk(tmp_path), tmp_path / "walk.loom"
    assert main(["export", str(path), "-o", str(project), "--video-start", ".25", "--video-rate", "12", *more]) == 0
    for steps, wanted in ((range(9, -1, -1), [3, 1]), (range(1, 11), [7, 9])):
        walk(tmp_path, steps)
        before, project = project, project.with_stem(project.stem + "2")
        assert main(["export", str(before), "-o", str(project)]) == 0
        document = opened(project).document
        assert places(document) == wanted and document.source.video.rate == 12 and document.source.lossy


def test_several_videos_make_a_pack_but_one_in_a_folder_is_set_aside(tmp_path):
    document = opened(walk(tmp_path), walk(tmp_path, name="run", kind="vp9"), rate=Fraction(6)).document
    assert places(document, 0) == places(document, 1) == [0, 4, 8] and not played(document)[0][0][0, 0, 3]
    Image.fromarray(figure(0)).save(tmp_path / "idle.png")
    assert "walk.mp4 (a video)" in opened(tmp_path).notes[-1]


def test_restore_clears_a_noisy_ground(tmp_path):
    picture = played(opened(walk(tmp_path, crf="26"), restoration=Restoration(scale=(1, 1))).document)[0][3]
    assert np.mean((picture[..., 3] > 127) != (figure(3, None)[..., 3] > 0)) < 0.02


def test_it_is_never_written_back(tmp_path):
    with pytest.raises(UserError, match=r"walk\.mp4 is a video"):
        plan_write_back(opened(walk(tmp_path)).document, Progress())


def test_a_picture_under_a_video_s_name_opens_and_takes_no_choices(tmp_path):
    Image.fromarray(figure(0)).save(path := tmp_path / "a.mp4", "PNG")
    imported = opened(path, loop=True)
    assert imported.document.sheet.size == (64, 48) and "not a video" in imported.notes[-1]


def test_opening_can_be_cancelled(tmp_path):
    (progress := Progress()).cancelled = True
    with pytest.raises(Cancelled):
        open_up_to_date([walk(tmp_path)], OpenOptions(), progress)


@pytest.mark.parametrize(
    "text", ["ffconcat version 1.0\nfile walk.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nwalk.mp4\n"]
)
def test_a_playlist_under_a_video_s_name_is_not_followed(tmp_path, text):
    walk(tmp_path)
    (path := tmp_path / "list.mp4").write_text(text)
    with pytest.raises(FileError, match=r"list\.mp4: this is a playlist"):
        opened(path)


@pytest.mark.parametrize("kind", ["h264", "vp9 alpha", "rle"])
def test_damage_gives_a_sound_document_or_a_refusal(tmp_path, kind):
    path, rng = walk(tmp_path, range(4), kind=kind), random.Random(kind)
    content = path.read_bytes()
    path.write_bytes(content[: len(content) * 9 // 10])
    with pytest.raises(FileError, match=f"{path.name}: the video is cut short"):
        opened(path)
    for _ in range(100):
        path.write_bytes(damaged(content, rng, False))
        try:
            validate_document(opened(path).document)
        except FileError as error:
            assert error.path == path


def test_without_the_extra_one_line_says_how_to_get_it_and_all_else_works(tmp_path):
    walk(tmp_path)
    Image.fromarray(figure(0)).save(tmp_path / "a.png")
    script = (
        "import sys; sys.modules['av'] = None; from app.cli.main import main; import widgets.video.dialog\n"
        "for pair in ('walk.mp4 b.gif', 'a.png b.webm', 'a.png b.gif'):\n"
        "    print(main(['export', f'{sys.argv[1]}/{pair.split()[0]}', '-o', f'{sys.argv[1]}/{pair.split()[1]}']))"
    )
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, encoding="utf-8", check=True)
    assert [line for line in result.stdout.split() if line.isdigit()][:2] == ["1", "1"] and (
        tmp_path / "b.gif"
    ).exists()
    assert [line.endswith("pip install av") for line in result.stderr.splitlines()] == [True, True]
