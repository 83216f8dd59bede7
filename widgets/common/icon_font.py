"""Icons from QtAwesome's Material Design font. Importing QtAwesome itself would double the time to start."""

from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap, QRawFont

_EM = 240
_DISABLED_OPACITY = 0.35


class GlyphIcon(QIconEngine):
    """Sharp at any size, in whatever colour `colour` gives when it is drawn."""

    def __init__(self, name: str, colour: Callable[[], str]) -> None:
        super().__init__()
        self._name, self._code, self._colour = name, int(_codes()[name], 16), colour

    def clone(self) -> "GlyphIcon":
        return GlyphIcon(self._name, self._colour)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return QPixmap(
            _drawn(self._code, min(size.width(), size.height()), self._colour(), mode == QIcon.Mode.Disabled)
        )

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))


def _font_file(suffix: str) -> Path:
    package = find_spec("qtawesome")
    assert package and package.origin
    return max((Path(package.origin).parent / "fonts").glob(f"materialdesignicons6-*{suffix}"))


@cache
def _codes() -> dict[str, str]:
    return msgspec.json.decode(_font_file(".json").read_bytes(), type=dict[str, str])


@cache
def _font() -> QRawFont:
    return QRawFont(str(_font_file(".ttf")), _EM)


@lru_cache(maxsize=1024)
def _drawn(code: int, side: int, colour: str, disabled: bool) -> QPixmap:
    font, pixmap = _font(), QPixmap(max(side, 1), max(side, 1))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(_DISABLED_OPACITY if disabled else 1)
        painter.scale(side / _EM, side / _EM)
        painter.translate(0, font.ascent())
        painter.fillPath(font.pathForGlyph(font.glyphIndexesForString(chr(code))[0]), QColor(colour))
    return pixmap
