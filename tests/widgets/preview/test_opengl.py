"""OpenGL presentation on Mesa's software driver. It needs an X server, so it runs in a process of its own."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_opengl_shows_what_raster_shows_and_a_lost_context_falls_back():
    result = subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 640x480x24", sys.executable, "-m", __name__],
        env=os.environ | {"QT_QPA_PLATFORM": "xcb", "LIBGL_ALWAYS_SOFTWARE": "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    if "not available" in result.stdout:
        pytest.skip("needs Mesa's software driver")
    assert result.returncode == 0, result.stdout + result.stderr


def present_both_ways():
    from PySide6.QtCore import QRectF, Qt
    from PySide6.QtGui import QImage, QOpenGLContext
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from core.compositor.buffers import opaque_buffer
    from core.playback.scene import Picture
    from widgets.preview.canvas import PreviewCanvas

    application, canvas, reasons = QApplication([]), PreviewCanvas(), []
    canvas.fell_back.connect(reasons.append)
    canvas.overlays.append(
        lambda painter, _, transform: painter.fillRect(transform.mapRect(QRectF(2, 3, 4, 5)), Qt.red)
    )
    canvas.resize(200, 120)
    canvas.show()
    rng = np.random.default_rng(0)

    def check_a_new_picture():
        rgba = rng.integers(0, 256, (30, 50, 4), np.uint8)
        canvas.present(Picture(opaque_buffer(rgba), 3))
        rgba[3:8, 2:6] = 255, 0, 0, 0
        for _ in range(2000):
            QTest.qWait(10)
            image = application.primaryScreen().grabWindow(canvas.winId()).toImage()
            image = image.convertToFormat(QImage.Format.Format_RGBX8888)
            seen = np.array(image.constBits()).reshape(120, 200, 4)[15:105, 25:175, :3]
            if (seen == rgba[..., :3].repeat(3, 0).repeat(3, 1)).all():
                return
        sys.exit(f"the picture never appeared; OpenGL: {canvas.gl}")

    for opengl in (False, True, True, False, True):
        canvas.use_opengl(opengl)
        if reasons:
            print(reasons)
            return
        check_a_new_picture()
        assert bool(canvas.gl and canvas.gl.context().isValid()) == opengl

    QOpenGLContext.makeCurrent = lambda *_: False  # as after a reset of the GPU
    check_a_new_picture()
    assert (canvas.gl, reasons) == (None, ["The OpenGL context was lost"])


if __name__ == "__main__":
    present_both_ways()
