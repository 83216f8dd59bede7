"""A video becomes a keyed loop, which is shared as a video."""

import av

from tests.core.importers.test_video import places, played, walk
from tests.journeys.test_export import open_dialog, press_export


def test_a_clip_is_cut_to_its_loop_and_exported(artist, tmp_path):
    artist.drop(path := walk(tmp_path, [9] * 12 + [0, 1, 2, 3] * 6))
    assert len(artist.document.frames) == 25 and not played(artist.document)[0][0][0, 0, 3]

    artist.click("Choose Frames…")
    artist.type_into("From", "9", then="Tab")
    artist.wait(lambda: "only 1.5 s long" in artist.find("Problem").text())
    artist.type_into("From", "0.5", then="Tab")
    artist.wait(lambda: "24 frames" in artist.find("Outcome").text())
    artist.click("Keep only the best loop")
    artist.click("Hold the figure still")
    artist.click("Open")
    artist.wait(lambda: len(artist.document.frames) == 4)
    assert sorted(places(artist.document)) == [0, 1, 2, 3] and len(artist.editor.tabs) == 1

    before = path.read_bytes()
    open_dialog(artist)
    artist.choose("Format", "WebM video")
    press_export(artist)
    with av.open(path.with_suffix(".webm")) as container:
        assert container.duration >= 3_000_000 and container.streams.video[0].codec_context.width > 500
    assert path.read_bytes() == before
