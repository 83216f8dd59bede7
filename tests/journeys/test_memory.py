import weakref

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication


def test_closing_a_document_frees_its_pixels_with_no_garbage_collection(artist, tmp_path):
    Image.fromarray(np.tile(np.pad(np.full((24, 24), 200, np.uint8), 4), (2, 4))).save(tmp_path / "a.png")
    artist.drop(tmp_path / "a.png")
    for name in reversed(artist.window.panels):
        artist.window.show_panel(name)
        artist.settle()
    pixels = weakref.ref(artist.document.sheet.layers[0].plane)
    artist.keys("Ctrl+W")
    artist.wait(lambda: QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete) or pixels() is None, 5000)
    assert pixels() is None
