"""Reads a trackpad's two-finger gestures, which macOS and Wayland tell apart from a mouse's wheel."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent

_PINCH_A_NOTCH = 0.2


def pinched_notches(event: QNativeGestureEvent) -> float:
    """How far a wheel would turn to zoom as much. It is 0 for any other gesture."""
    return event.value() / _PINCH_A_NOTCH if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture else 0


def is_two_finger_scroll(event: QWheelEvent) -> bool:
    return event.phase() != Qt.ScrollPhase.NoScrollPhase
