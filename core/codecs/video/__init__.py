"""MP4, MOV and WebM, through the optional package av. Import this only once a video is to be read or written."""

import sys
from importlib.util import find_spec

from core.base.errors import UserError

if find_spec("av") is None:
    if getattr(sys, "frozen", False):
        raise UserError("video is not in this download; install Spriteloom with Python and its “video” extra")
    raise UserError(f"video needs Spriteloom's “video” extra; get it with: {sys.executable} -m pip install av")
