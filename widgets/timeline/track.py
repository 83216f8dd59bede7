"""The track: steps as wide as they last, under a ruler, with the play head running over them."""

from collections import Counter
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QNativeGestureEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from core.commands.steps import frame_uses
from core.model.change import Change, ChangeKind
from core.timing.step_timing import Timing
from widgets.common.controls import named
from widgets.common.theme import theme
from widgets.common.trackpad import pinched_notches
from widgets.session.typed_field import InlineField
from widgets.timeline import ruler
from widgets.timeline.step_cards import CAPTION
from widgets.timeline.step_edits import StepEdits
from widgets.timeline.step_thumbnails import StepThumbnails
from widgets.timeline.time_scale import END_ROOM, MARGIN, TimeScale
from widgets.timeline.track_painter import TrackPainter, cards_area

_HEAD = 6  # half the width of the play head's marker
_MAX_SCROLL_VALUES = 2**30
_ZOOM_A_NOTCH = 1.25
_AUTOSCROLL_ZONE = 12
_FIELD = QSize(86, 22)


class Track(QWidget):
    scale_changed = Signal()  # or the steps, or the selection

    def __init__(self, edits: StepEdits, thumbnails: StepThumbnails) -> None:
        super().__init__()
        self.edits, self._editor, self._playback = edits, edits.editor, edits.playback
        self.scale = TimeScale()
        self.scroll_bar = named(QScrollBar(Qt.Orientation.Horizontal), "Scroll the timeline")
        self.field = InlineField(self)
        self.follows_head = True  # until the artist scrolls or takes hold of something
        self.pointer_areas: list[QWidget] = [self]  # it does not scroll while the pointer is in one of these
        self._uses: tuple[object, Counter[int]] = None, Counter()  # with the animations that they were counted in
        self._marked: tuple[int, bool] | None = None
        self._painter = TrackPainter(edits, thumbnails)
        self._picture: QPixmap | None = None
        self._fitted: object = None  # what the scale was chosen for
        self._chosen_scale = False  # the artist has zoomed
        self._held = False
        self._head: tuple[int, QRect] | None = None  # its x, and the bar over the step that shows
        self._shown_state: object = None
        self.setAccessibleName("Steps")
        self.setMinimumSize(200, 84)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.scroll_bar.valueChanged.connect(self._follow_scroll_bar)
        self._editor.changed.connect(self._follow_change)
        self._editor.selection_changed.connect(self._refit)
        for signal in (self._editor.interrupted, self._editor.selection_changed):
            signal.connect(self.field.abandon)
        self._playback.changed.connect(self._follow_playback)
        self._playback.moved.connect(self._follow_head)
        edits.unit_changed.connect(self.redraw)
        thumbnails.changed.connect(self.redraw)

    @property
    def timing(self) -> Timing | None:
        """None if there are no steps."""
        animation = self._editor.animation
        return animation.timing if animation and animation.steps else None

    @property
    def cards(self) -> QRect:
        return cards_area(self.size(), self._playback.view.pinned is not None)

    @property
    def frame_uses(self) -> Counter[int]:
        """How many steps show each frame. They are not counted again during a retiming, which changes no frames."""
        document = self._editor.document
        if self._uses[0] is not document.animations and not self._held:
            self._uses = document.animations, frame_uses(document)
        return self._uses[1]

    @property
    def head_x(self) -> int | None:
        """Where the play head is drawn."""
        return self._head[0] if self._head else None

    def edge_x(self, edge: int) -> float:
        """Where the step of this index starts."""
        return self.scale.x(timing.seconds[edge]) if (timing := self.timing) else MARGIN

    def card_of(self, step: int) -> QRect:
        """The visible part of a step's card."""
        left, right = (round(min(max(self.edge_x(edge), -1), self.width() + 1)) for edge in (step, step + 1))
        return QRect(left, self.cards.top(), right - left, self.cards.height())

    def mark_edge(self, edge: int | None, inserting: bool = False) -> None:
        """Show the edge that would be dragged, or the gap into which steps would drop."""
        marked = None if edge is None else (edge, inserting)
        if marked != self._marked:
            self._marked = marked
            self.update()

    def hold_scale(self, held: bool) -> None:
        """Stops or resumes automatic zooming and scrolling, which must not happen while an edge is dragged."""
        self._held = held
        self._refit()

    def redraw(self) -> None:
        self._picture = None
        self._head = self._locate_head()
        self.update()

    def scroll_to(self, scroll: float) -> None:
        most = self.scale.most_scroll(timing, self.width()) if (timing := self.timing) else 0
        self._set_scale(replace(self.scale, scroll=min(max(round(scroll), 0), most)))

    def scroll_by(self, pixels: float) -> None:
        self.follows_head = False
        self.scroll_to(self.scale.scroll + pixels)

    def zoom(self, factor: float, about: float | None = None) -> None:
        if timing := self.timing:
            about = self._zoom_centre() if about is None else about
            self._chosen_scale = True
            self.scale = self.scale.zoomed(factor, about, TimeScale.showing_all(timing, self.width()).zoom / 4)
            self.scroll_to(self.scale.scroll)

    def fit(self) -> None:
        if timing := self.timing:
            self._chosen_scale = True
            self._set_scale(TimeScale.showing_all(timing, self.width()))

    def reveal(self, step: int) -> None:
        left, right = self.edge_x(step), self.edge_x(step + 1)
        if left < 0 or right > self.width():
            self.scroll_to(self.scale.scroll + min(left - MARGIN, max(0, right + END_ROOM - self.width())))

    def edit_duration(self, step: int) -> None:
        """Type over a step; it sets all that are selected."""
        self.edits.select(self.edits.selected or [step])
        top = self.cards.bottom() + 1 - (CAPTION + _FIELD.height()) // 2
        text = self.edits.text_of(self.edits.steps[step].duration)
        self.field.open("Duration of the step", text, self._field_area(step, top), self.edits.type_duration)

    def edit_event(self, step: int) -> None:
        text = self.edits.steps[step].event
        self.field.open("Event of the step", text, self._field_area(step, 0), self.edits.set_event)

    def follow_wheel(self, event: QWheelEvent, zooming: bool) -> None:
        turned = event.angleDelta()
        if zooming:
            self.zoom(_ZOOM_A_NOTCH ** (turned.y() / 120), event.position().x())
        else:
            delta = turned if event.pixelDelta().isNull() else event.pixelDelta()
            self.scroll_by(-delta.x() - delta.y())

    def follow_pinch(self, event: QNativeGestureEvent) -> None:
        if notches := pinched_notches(event):
            self.zoom(_ZOOM_A_NOTCH**notches, event.position().x())

    def scroll_if_at_end(self, x: float) -> bool:
        """For a drag: scrolls, the faster the further that `x` is past an end. Returns whether it is."""
        past = min(0, x - _AUTOSCROLL_ZONE) + max(0, x - self.width() + _AUTOSCROLL_ZONE)
        if past:
            self.scroll_by(past / 2)
        return bool(past)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refit(force=not self._chosen_scale and event.size().width() != event.oldSize().width())
        self.scroll_to(self.scale.scroll)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._draw_picture()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self._marked and self._marked[0] <= len(self.edits.steps):
                self._paint_mark(painter, *self._marked)
            if self._head:
                self._paint_head(painter, *self._head)
            if self.hasFocus():
                painter.fillRect(0, 0, self.width(), 1, QColor(theme().accent))

    def _draw_picture(self) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            self._painter.paint(painter, self.scale, self.size(), self.frame_uses)
        return picture

    def _paint_mark(self, painter: QPainter, edge: int, inserting: bool) -> None:
        x, cards = round(min(max(self.edge_x(edge), -9), self.width() + 9)), self.cards
        colour = QColor(theme().accent if inserting else theme().text)
        painter.fillRect(x - 2, cards.top(), 3, cards.height(), colour)
        if inserting:
            for y in (cards.top() - 2, cards.bottom()):
                painter.fillRect(x - 6, y, 11, 3, colour)

    def _paint_head(self, painter: QPainter, x: int, bar: QRect) -> None:
        colour = QColor(theme().playhead)
        painter.fillRect(bar, colour)
        painter.fillRect(x - 1, ruler.HEIGHT - 2, 2, self.height(), colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        top = ruler.HEIGHT - 8
        painter.drawPolygon([QPointF(x - _HEAD, top), QPointF(x + _HEAD, top), QPointF(x, ruler.HEIGHT + 1)])

    def _exact_head_x(self) -> float | None:
        return self.scale.x(float(run.spot_at(self._playback.time))) if (run := self._playback.run) else None

    def _locate_head(self) -> tuple[int, QRect] | None:
        x, step = self._exact_head_x(), self._playback.step
        if x is None or step is None:
            return None
        card = self.card_of(step)
        return round(min(max(x, -2 * _HEAD), self.width() + 2 * _HEAD)), QRect(card.x(), card.y() - 2, card.width(), 2)

    def _zoom_centre(self) -> float:
        """The selection or the paused head, if it is in sight."""
        selected = self.edits.selected
        x = self.edge_x(selected[-1]) if selected else None if self._playback.playing else self._exact_head_x()
        return x if x is not None and 0 <= x <= self.width() else MARGIN

    def _field_area(self, step: int, top: int) -> QRect:
        self.follows_head = False
        self.reveal(step)
        left = self.card_of(step).center().x() - _FIELD.width() // 2
        return QRect(min(max(left, 0), self.width() - _FIELD.width()), top, _FIELD.width(), _FIELD.height())

    def _set_scale(self, scale: TimeScale) -> None:
        self.scale = scale
        bar, coarseness = self.scroll_bar, self._coarseness()
        most = scale.most_scroll(timing, self.width()) if (timing := self.timing) else 0
        bar.blockSignals(True)
        bar.setRange(0, round(max(most, scale.scroll) / coarseness))
        bar.setPageStep(max(1, round(self.width() / coarseness)))
        bar.setSingleStep(max(1, round(40 / coarseness)))
        bar.setValue(round(scale.scroll / coarseness))
        bar.blockSignals(False)
        bar.setVisible(bar.maximum() > 0)
        self.redraw()
        self.scale_changed.emit()

    def _coarseness(self) -> float:
        """Pixels to a value of the scroll bar, which counts in 32 bits."""
        most = self.scale.most_scroll(timing, self.width()) if (timing := self.timing) else 0
        return max(1.0, max(most, self.scale.scroll) / _MAX_SCROLL_VALUES)

    def _refit(self, force: bool = False) -> None:
        """Chooses a new scale for another animation. After an edit it keeps the scale while that is readable."""
        timing, editor = self.timing, self._editor
        shown = id(editor.tab), editor.selection.animation, len(editor.document.animations), not timing
        if timing is None or force or shown != self._fitted:
            self._fitted, self._chosen_scale, self.follows_head = shown, False, True
            self._set_scale(TimeScale.readable(timing, self.width()) if timing else TimeScale())
        elif self._held:
            self._set_scale(self.scale)
        else:
            self.scale = self.scale if self._chosen_scale else self.scale.refitted(timing, self.width())
            self.scroll_to(self.scale.scroll)

    def _follow_scroll_bar(self, value: int) -> None:
        self.follows_head = False
        self.scroll_to(value * self._coarseness())

    def _follow_change(self, change: Change) -> None:
        if change.kinds & (ChangeKind.ANIMATIONS | ChangeKind.FRAMES | ChangeKind.STAGE):
            self._refit(force=ChangeKind.SIZE in change.kinds and not self._chosen_scale)

    def _follow_playback(self) -> None:
        transport = self._playback.transport
        state = transport.loop, self._playback.view.pinned, transport.playing
        if state != self._shown_state:
            self._shown_state, self.follows_head = state, True
            self.redraw()

    def _follow_head(self) -> None:
        following = self.follows_head and self._playback.playing
        x = self._exact_head_x() if following and not any(area.underMouse() for area in self.pointer_areas) else None
        if x is not None and not 0 <= x <= self.width():
            self.scroll_to(
                self.scale.scroll + x - (MARGIN if x > 0 or not self._goes_backwards() else self.width() - MARGIN)
            )
        elif (head := self._locate_head()) != self._head:
            same_step = head and self._head and head[1] == self._head[1]
            for x, bar in filter(None, (head, self._head)):
                self.update(x - _HEAD - 1, 0, 2 * _HEAD + 2, self.height())
                if not same_step:
                    self.update(bar)
            self._head = head

    def _goes_backwards(self) -> bool:
        run = self._playback.run
        return run is not None and run.runs_backwards(run.timing.position_at(self._playback.time))
