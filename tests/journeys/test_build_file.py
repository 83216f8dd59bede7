from pathlib import Path

from app.cli.main import main
from tests.journeys.test_export import name_it, open_dialog, press_export, sheet  # noqa: F401


def test_saved_exports_join_a_build_file_and_it_builds_them(artist, sheet, capsys):  # noqa: F811
    artist.drop(sheet)
    artist.menu("file.build_file")
    assert "no saved exports" in str(artist.notices)

    target = sheet.parent.parent / "game/hero.gif"
    open_dialog(artist)
    name_it(artist, target)
    press_export(artist)
    exported = target.read_bytes()
    artist.menu("file.build_file")
    assert "save the project first" in str(artist.notices)
    with artist.answering(sheet.with_name("hero.loom")):
        artist.keys("Ctrl+S")

    build_file = sheet.with_name("spriteloom.toml")
    mine = b'# Mine\r\n[[output]]\r\nto = "plain.json"  # keep\r\nfrom = "*_24x24.png"'
    build_file.write_bytes(mine)
    for words in ("Added 1 export", "already has"):
        with artist.answering(Path(build_file)):
            artist.menu("file.build_file")
        assert words in str(artist.notices)
    assert build_file.read_bytes().startswith(mine + b'\r\n\r\n[[output]]\r\nto = "../game/hero.gif"\r\n')

    target.unlink()
    assert main(["build", str(build_file)]) == 0, capsys.readouterr().err
    assert target.read_bytes() == exported and sheet.with_name("plain.json").exists()
