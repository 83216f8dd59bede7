"""The running application, by its real type."""

from PySide6.QtWidgets import QApplication


def running_application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application
