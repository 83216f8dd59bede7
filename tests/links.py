"""Symbolic links, for the tests that need them."""

from contextlib import suppress
from pathlib import Path

import pytest


def make_link(link, target):
    """Skips the test where there can be none: Windows needs a privilege, and Wine reports success and makes nothing."""
    link = Path(link)
    with suppress(OSError):
        link.symlink_to(target, target_is_directory=(link.parent / target).is_dir())
    if not link.is_symlink():
        pytest.skip("this account cannot make links")
    return link
