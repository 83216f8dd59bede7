import numpy as np
import pytest

from core.base.errors import FileError
from tests.core.importers.layered.samples import A, cocos, flat, look, near, placed
from tests.core.importers.samples import opened


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("format", range(4))
def test_a_frame_is_upright_and_in_its_place(tmp_path, format, binary):
    assert near(look(opened(cocos(tmp_path / "a.plist", format, binary)).document, 0), placed(A, 3, 1, 10, 8), 0)


def test_aliases_and_anchors(tmp_path):
    document = opened(cocos(tmp_path / "a.plist", 3)).document
    first, alias = document.frames.values()
    assert (first.pivot, alias.rect, alias.name) == ((2, 6), first.rect, "walk_2.png")
    assert [(each.name, len(each.steps)) for each in document.animations] == [("walk", 2)]


def test_a_premultiplied_page(tmp_path):
    path = cocos(tmp_path / "a.plist", 2, page=flat((51, 0, 10, 51), 9, 9), metadata={"premultiplyAlpha": True})
    assert look(opened(path).document, 0)[3, 4].tolist() == [255, 0, 50, 51]


def test_a_polygon_leaves_out_its_neighbours(tmp_path):
    path = cocos(tmp_path / "a.plist", 1, triangles="0 1 2 0 2 3", verticesUV="2 1 5 1 5 6 2 6")
    assert np.array_equal(look(opened(path).document, 0), placed(A[:, :3], 3, 1, 10, 8))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<plist><dict><key>CFBundleName</key><string>a</string></dict></plist>", "not a Cocos atlas"),
        ('<!DOCTYPE plist [<!ENTITY a "b">]><plist/>', "entity declarations"),
        ("<plist><dict><key>frames</key><dict><key>a</key><dict/></dict></dict></plist>", 'frame "a": its x'),
    ],
)
def test_refusals(tmp_path, text, cause):
    (tmp_path / "a.plist").write_text(text)
    with pytest.raises(FileError, match=rf"a\.plist: .*{cause}"):
        opened(tmp_path / "a.plist")
