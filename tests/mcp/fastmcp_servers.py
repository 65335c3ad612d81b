"""Runs two fastmcp servers on free loopback ports, and prints each port on a line.

The first lists five tools, two to a page. The second asks for OAuth, and is its own provider.
Both end when the standard input closes.
"""

import os
import socket
import sys
import threading

import uvicorn
from fastmcp import FastMCP
from fastmcp.server.auth.auth import ClientRegistrationOptions
from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider


def add(a: int, b: int, labels: list[str] | None = None) -> int:
    """Adds two numbers."""
    return a + b


def serve(server: FastMCP, listener: socket.socket) -> None:
    for name in ["one", "two", "three", "four", "five"]:
        server.tool(add, name=name)
    runner = uvicorn.Server(uvicorn.Config(server.http_app(), log_level="critical"))
    threading.Thread(target=runner.run, args=([listener],), daemon=True).start()
    print(listener.getsockname()[1], flush=True)


paged, guarded = (socket.create_server(("127.0.0.1", 0)) for _ in range(2))
provider = InMemoryOAuthProvider(
    base_url=f"http://127.0.0.1:{guarded.getsockname()[1]}",
    client_registration_options=ClientRegistrationOptions(enabled=True),
)
serve(FastMCP("paged", list_page_size=2), paged)
serve(FastMCP("guarded", auth=provider), guarded)
sys.stdin.read()
os._exit(0)
