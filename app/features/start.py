"""Help > Samples, and the start screen that offers the main tasks on them."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QIcon

import resources
from app.sample import copy_of_sample, sample_tab
from app.window import Window
from widgets.common.theme import icon
from widgets.session.actions import Menu
from widgets.session.tab import Tab
from widgets.shell.start_bar import StartBar, StartTask


class _Sample(NamedTuple):
    file: str
    title: str
    advice: str = ""  # what to try, once it is open
    page: str = ""  # of the manual


_SAMPLES = {
    "sheet": _Sample(
        "pip.png",
        "A Plain Sheet",
        "Its background was cleared and its frames found as it opened. Name the rows, and export with Ctrl+E.",
        "first-sheet.md",
    ),
    "layers": _Sample(
        "moss.aseprite",
        "A Layered Character",
        "Click a cel in the timeline, press B and paint. File > Write Sheet Back saves it with its layers.",
        "aseprite.md",
    ),
    "pack": _Sample(
        "slime",
        "A Pack of Strips",
        "Three strips became one sheet, and stay linked. Click Export and choose your engine.",
        "packs.md",
    ),
    "restore": _Sample("blurry.jpg", "A Picture to Restore"),  # the offer to restore it says enough
}


def install(window: Window) -> None:
    editor, documents, actions = window.editor, window.documents, window.ui_actions
    copies: dict[Path, _Sample] = {}

    def open_sample(sample: _Sample) -> None:
        copies[path := copy_of_sample(sample.file).absolute()] = sample
        documents.open([path])

    def advise(tab: Tab) -> None:
        if tab.path and (sample := copies.pop(tab.path, None)) and sample.advice:
            text = f"{sample.advice}\nThis copy is yours to change, in {Path(*tab.path.parts[-3:-1])}."
            editor.notify(text, {"Show Me How": partial(window.manual_wanted.emit, sample.page)}, tab)

    def sample_task(id: str, title: str, detail: str) -> StartTask:
        picture = QIcon(str(resources.FOLDER / "icons" / f"sample-{id}.png"))
        return StartTask(title, detail, picture, actions[f"sample.{id}"])

    add = partial(actions.add, menu=Menu.SAMPLES, group=10)
    add("file.sample", "Pip on His Stage", lambda: documents.add(sample_tab()))
    for id, sample in _SAMPLES.items():
        add(f"sample.{id}", sample.title, partial(open_sample, sample), tip=f"Open a copy of the sample {sample.file}")
    documents.opened.connect(lambda tab, _: advise(tab))

    tasks = (
        sample_task("layers", "Edit layers", "in an Aseprite file"),
        sample_task("pack", "Export a pack", "to your engine"),
        sample_task("restore", "Restore art", "from a blurry JPEG"),
        StartTask("Start drawing", "on a new sheet", icon("pencil"), actions["file.new"]),
        StartTask("Open your art", "or drop it here", icon("folder-open-outline"), actions["file.open"]),
    )
    bar = StartBar(editor, window.viewer, tasks)
    bar.covered.connect(window.notices.reserve)
    bar.refresh()
