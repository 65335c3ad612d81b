"""Scores the text that `fetch` returns, beside trafilatura's, on trafilatura's benchmark. Linux only.

    python bench_extraction.py FOLDER PROGRAM...

FOLDER holds evaldata.json, with the pages in cache/ and eval/. For each page, the benchmark lists
snippets that belong to the main text and snippets that do not.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

import lxml.html
import trafilatura
from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@dataclass
class Page:
    html: bytes
    wanted: list[str]
    unwanted: list[str]
    # Our rules were tuned on the files whose names start with a to l.
    is_held_out: bool


@dataclass
class Result:
    page: Page
    text: str
    cpu_seconds: float


def load(folder: Path) -> list[Page]:
    pages = []
    for entry in json.loads((folder / "evaldata.json").read_bytes()).values():
        name = entry["file"]
        path = next(it for it in (folder / "cache" / name, folder / "eval" / name) if it.exists())
        is_held_out = not "a" <= name[0].lower() <= "l"
        pages.append(Page(path.read_bytes(), entry["with"], entry["without"], is_held_out))
    return pages


def serve(pages: list[Page]) -> str:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            try:
                self.wfile.write(pages[int(self.path[1:])].html)
            except ConnectionError:
                pass  # The server stops reading at its size limit.

        def log_message(self, format: str, *args: object) -> None:
            pass

    web = HTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=web.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{web.server_port}"


class Server:
    def __init__(self, program: str, origin: str) -> None:
        flags = "--listen=127.0.0.1:0 --probe-listen=127.0.0.1:0 --allow-ranges=127.0.0.1/32"
        flags += f" --searxng-url={origin} --footprint=minimal --max-chars=65535 --fetch-timeout=50s"
        self.origin = origin
        self.process = subprocess.Popen([program, *flags.split()], stdout=subprocess.PIPE)
        log = self.process.stdout
        assert log
        self.address = next(it["address"] for it in map(json.loads, log) if "address" in it)
        Thread(target=log.read, daemon=True).start()

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def fetch(self, index: int, page: int) -> Any:
        params = {"name": "fetch", "arguments": {"url": f"{self.origin}/{index}", "page": page}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        accept = "application/json, text/event-stream"
        connection = HTTPConnection(self.address)
        connection.request("POST", "/mcp", body, {"content-type": "application/json", "accept": accept})
        return json.load(connection.getresponse())["result"].get("structuredContent")

    def text(self, index: int) -> str:
        first = self.fetch(index, 1)
        if not first:
            return ""
        parts = [first, *(self.fetch(index, page) for page in range(2, first["pages"] + 1))]
        html = MARKDOWN.render("".join(part["markdown"] for part in parts))
        return str(lxml.html.fromstring(f"<div>{html}</div>").text_content())


def count(snippets: list[str], text: str) -> int:
    line = " ".join(text.split())
    return sum(" ".join(snippet.split()) in line for snippet in snippets)


def cells(results: list[Result]) -> list[str]:
    found = sum(count(it.page.wanted, it.text) for it in results)
    returned = found + sum(count(it.page.unwanted, it.text) for it in results)
    wanted = sum(len(it.page.wanted) for it in results)
    scores = 2 * found / (returned + wanted), found / returned, found / wanted
    missed = sum(count(it.page.wanted, it.text) == 0 for it in results)
    milliseconds = sum(it.cpu_seconds for it in results) * 1000 / len(results)
    return [*(f"{score:.3f}" for score in scores), str(missed), f"{milliseconds:.0f} ms"]


def run(pages: list[Page], text: Callable[[int], str], cpu: Callable[[], float]) -> list[Result]:
    results = []
    for index, page in enumerate(pages):
        start = cpu()
        results.append(Result(page, text(index), cpu() - start))
    return results


def report(runs: list[tuple[str, list[Result]]]) -> None:
    print("| Pages | Extractor | F1 | Precision | Recall | Nothing found | CPU time a page |")
    print("|---|---|---|---|---|---|---|")
    for label, held_out in ("All", [False, True]), ("Tuning", [False]), ("Held out", [True]):
        for name, results in runs:
            chosen = [it for it in results if it.page.is_held_out in held_out]
            print(f"| {label} ({len(chosen)}) | {name} | {' | '.join(cells(chosen))} |")


def main(folder: str, *programs: str) -> None:
    pages = load(Path(folder))
    origin = serve(pages)
    runs = []
    for program in programs:
        server = Server(program, origin)
        try:
            runs.append((Path(program).name, run(pages, server.text, server.cpu_seconds)))
        finally:
            server.process.kill()

    def peer(index: int) -> str:
        return trafilatura.extract(pages[index].html, include_comments=False) or ""

    runs.append((f"trafilatura {trafilatura.__version__}", run(pages, peer, time.process_time)))
    report(runs)


if __name__ == "__main__":
    main(*sys.argv[1:])
