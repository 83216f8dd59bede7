"""What a bundle's programs run."""

import multiprocessing
import os
import sys

from app.cli.main import COMMANDS, main

multiprocessing.freeze_support()
if sys.platform == "linux" and COMMANDS.keys().isdisjoint(sys.argv[1:2]):
    # The editor opens file managers and browsers, which must not load the bundle's libraries.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
sys.exit(main())
