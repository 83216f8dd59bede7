from tests.core.importers.layered.samples import every_psd_feature, pxo


def test_other_editors_files_open_with_their_layers(artist, tmp_path):
    artist.drop(pxo(tmp_path / "hero.pxo"))
    assert artist.document.sheet.paths == ["ground", "body", "body/arm"]
    assert [animation.name for animation in artist.document.animations] == ["walk", "untagged"]
    artist.drop(every_psd_feature(tmp_path / "boss.psd"))
    assert len(artist.document.sheet.layers) == 6 and artist.document.frames
