"""Runs searx where the release expects SearXNG, with an engine that finds one page or fails."""

import json
import logging.config
import os
import runpy
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

POD = socket.gethostbyname(socket.gethostname())


class Fixture(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        hit = {"url": f"http://{POD}:8899/page", "title": "Sights", "content": "A snippet."}
        page = "<p>Berlin is well known for its museums.</p>"
        self.send_response(500 if "failing" in self.path else 200)
        self.end_headers()
        self.wfile.write((page if self.path == "/page" else json.dumps({"results": [hit]})).encode())

    def log_message(self, format: str, *args: object) -> None:
        """Stays silent, because the test reads this pod's log as SearXNG's."""


# The real image does not start without these.
assert os.environ["SEARXNG_SECRET"] and Path("/etc/searxng/settings.yml").is_file()

# As Granian does in the real image.
logging.config.dictConfig(json.loads(Path(os.environ["GRANIAN_LOG_CONFIG"]).read_text()))

settings = Path("/searx/searx-settings.yml").read_text()
settings = settings.replace("$ADDRESS", os.environ["GRANIAN_HOST"]).replace("$PORT", "8080")
Path("/tmp/settings.yml").write_text(settings.replace("$ENGINE_URL", "http://127.0.0.1:8899/"))
os.environ["SEARX_SETTINGS_PATH"] = "/tmp/settings.yml"

Thread(target=ThreadingHTTPServer(("", 8899), Fixture).serve_forever, daemon=True).start()
runpy.run_path("/usr/bin/searx-run", run_name="__main__")
