"""Keeps tests off the real display and out of the user's own settings."""

import os
import shutil
import sys
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # with no display, Qt looks for no fonts there, and draws each letter as a wide box
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
_HOME = tempfile.mkdtemp(prefix="spriteloom-tests-")
for _name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "SPRITELOOM_STATE", "SPRITELOOM_SAMPLES"):
    os.environ[_name] = os.path.join(_HOME, _name)  # noqa: PTH118

pytest_plugins = ["tests.journeys.fixtures"]


def pytest_unconfigure():
    shutil.rmtree(_HOME, ignore_errors=True)
