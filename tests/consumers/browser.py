"""Runs a page in headless Chromium."""

import json
import os
import queue
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = [f"--disable-{part}" for part in ("gpu", "quic", "background-networking", "component-update", "sync")]

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


def posted_by(page, site, profile):
    """Serve `site` with one of this folder's pages in it, open that, and give back the JSON that it posts."""
    shutil.copy(HERE / page, site)
    posts = queue.Queue()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            posts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []  # or it will not start
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        threading.Thread(target=server.serve_forever).start()
        address = f"http://127.0.0.1:{server.server_port}/{page}"
        command = [CHROMIUM, "--headless", "--no-first-run", *QUIET, *as_root, f"--user-data-dir={profile}", address]
        try:
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as browser:
                try:
                    return posts.get(timeout=120)
                finally:
                    browser.terminate()
        finally:
            server.shutdown()
