"""Serves a folder to headless Chromium, and exits with what its page reports."""

import os
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from queue import Queue

TIME_LIMIT_SECONDS = 900
FLAGS = [
    "--headless",
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

verdicts = Queue()


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        print(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()
        verdicts.put(self.path == "/passed")

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=sys.argv[1]))
threading.Thread(target=server.serve_forever, daemon=True).start()
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    # Chromium refuses to run as root with its sandbox on.
    flags = [*FLAGS, f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    page = f"http://127.0.0.1:{server.server_port}/page.html"
    with subprocess.Popen(["chromium", *flags, page], stderr=subprocess.DEVNULL) as browser:
        try:
            passed = verdicts.get(timeout=TIME_LIMIT_SECONDS)
        finally:
            browser.terminate()
sys.exit(0 if passed else 1)
