"""Takes stills and animations of the real window."""

import time
from fractions import Fraction
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame

from core.base.geometry import Rect
from tests.journeys.artist import Artist
from widgets.viewer.viewport import Viewport

PICTURES = Path(__file__).resolve().parent.parent / "pictures"
GROUND, TEXT, GAP, CAPTION_HEIGHT = "#26282e", "#dcdee4", 6, 26
SCENES = {}


def scene(make):
    """Lists a function that returns a picture, or an animation as (picture, milliseconds) pairs. It names the file."""
    SCENES[make.__name__.removesuffix("_picture").replace("_", "-")] = make
    return make


class _Waiter:
    """What an Artist needs of pytest-qt."""

    def waitUntil(self, condition, timeout):
        end = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < end, "waited too long"
            QApplication.processEvents()
            time.sleep(0.005)


class Camera(Artist):
    def __init__(self, folder):
        super().__init__(_Waiter())
        self.folder = folder  # for files of the scene's own
        self.window.layouts.reset()

    def pause(self, seconds=0.25):
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end)
        self.settle()

    def open_sample(self, name):
        self.menu(f"sample.{name}")
        self.pause()
        if name != "restore":
            self.dismiss_notices()

    def dismiss_notices(self):
        for card in self.window.findChildren(QFrame, "notice"):
            if card.isVisible():
                self.click("Dismiss", card)
        for button in self.viewer.findChildren(QAbstractButton):
            if button.isVisible() and button.accessibleName() == "Hide the ways to start":
                self.click(button)

    def press_keys(self, *sequences):
        """With the keyboard on the sheet."""
        self.activate()
        self.viewer.setFocus()
        self.keys(*sequences)
        self.settle()

    def choose_layer(self, name):
        self.editor.select(layer=[layer.name for layer in self.document.sheet.layers].index(name), other_layers=())

    def stop_at(self, animation, step=0):
        self.editor.select(animation=animation)
        self.window.playback.seek(sum((each.duration for each in self.editor.steps[:step]), Fraction()), playing=False)

    def look_at(self, rect, zoom):
        self.viewer.set_viewport(Viewport(zoom).centred_on(rect, self.viewer.size().toSizeF()))

    def shot(self, *widgets):
        """The window, a dialog, or the part of the window that these widgets take up."""
        self.pause()
        first, *rest = widgets or (self.window,)
        if not rest:
            return _image(first.grab())
        area = QRect()
        for widget in widgets:
            area |= QRect(widget.mapTo(self.window, QPoint()), widget.size())
        return _image(self.window.grab(area))

    def sheet_shot(self, rect=None, margin=0):
        self.pause()
        area = self.viewer.viewport.rect(rect or self.document.sheet.rect).toRect()
        return _image(self.viewer.grab(area.adjusted(-margin, -margin, margin, margin)))

    def preview_shot(self):
        return self.shot(self.window.preview.canvas)

    def dialog_shot(self, action, fill_in=lambda dialog: None, size=None, beside=None):
        """The dialog that a menu entry opens, with what `beside` returns to its right. It is then cancelled."""
        shots = []

        def answer(dialog):
            if size:
                dialog.resize(*size)
            fill_in(dialog)
            self.pause(1)
            shots.extend([self.shot(dialog), *([beside()] if beside else [])])
            dialog.reject()

        with self.answering(answer):
            self.menu(action)
        return in_a_row(*shots)

    def row_of(self, animation):
        return Rect.around(
            [self.document.frames[step.frame].rect for step in self.document.animations[animation].steps]
        )


def in_a_row(*pictures):
    height = max(picture.height for picture in pictures)
    row, left = Image.new("RGB", (sum(picture.width + GAP for picture in pictures) - GAP, height), GROUND), 0
    for picture in pictures:
        row.paste(picture, (left, (height - picture.height) // 2))
        left += picture.width + GAP
    return row


def captioned(picture, caption):
    result = Image.new("RGB", (picture.width, picture.height + CAPTION_HEIGHT), GROUND)
    result.paste(picture)
    middle = picture.width / 2, picture.height + CAPTION_HEIGHT / 2
    ImageDraw.Draw(result).text(middle, caption, TEXT, ImageFont.load_default(15), "mm")
    return result


def save(name, made):
    """In 256 colours, which makes a picture a third of the size."""
    frames, delays = zip(*made, strict=True) if isinstance(made, list) else ([made], None)
    colours = in_a_row(*frames).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=8)
    first, *rest = (_in_colours(frame, colours) for frame in frames)
    if rest:
        first.save(PICTURES / f"{name}.gif", save_all=True, append_images=rest, duration=delays, loop=0)
    else:
        first.save(PICTURES / f"{name}.png", optimize=True)


def _in_colours(picture, colours):
    return picture.convert("RGB").quantize(palette=colours, dither=Image.Dither.NONE)


def _image(pixmap):
    return Image.fromqpixmap(pixmap).convert("RGB")
