"""A minimal MCP stdio client: enough to start a server and call its tools."""

from __future__ import annotations

import json
import os
import subprocess
import time
from typing import Any


class ToolError(Exception):
    """The server answered a call with an error, or stopped answering."""


class Server:
    def __init__(self, command: list[str]) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._last_id = 0
        # Of the latest reply, before it was decoded: its time since the start, and since its request.
        self.age_at_reply = self.round_trip = 0.0
        client = {"name": "score", "version": "1"}
        self.info = self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.handshake_seconds = self.age()
        self._send({"method": "notifications/initialized"})

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        """Lets it end by itself."""
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait()

    def age(self) -> float:
        return time.monotonic() - self.started

    def peak_rss_mb(self) -> float:
        with open(f"/proc/{self.process.pid}/status", encoding="ascii") as status:
            return next(int(row.split()[1]) for row in status if row.startswith("VmHWM")) / 1024

    def cpu_seconds(self) -> float:
        with open(f"/proc/{self.process.pid}/stat", encoding="ascii") as stat:
            return sum(map(int, stat.read().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")

    def call(self, tool: str, **arguments: Any) -> list[str]:
        """The text blocks of one tool call."""
        result = self.request("tools/call", name=tool, arguments=arguments)
        blocks = [block["text"] for block in result["content"]]
        if result.get("isError"):
            raise ToolError(f"{tool}: {' '.join(blocks)}")
        return blocks

    def request(self, method: str, **params: Any) -> Any:
        asked = self.age()
        self.start(method, **params)
        reply = self.next_reply()
        self.round_trip = self.age_at_reply - asked
        if "error" in reply:
            raise ToolError(f"{method}: {reply['error']}")
        return reply["result"]

    def start(self, method: str, **params: Any) -> None:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})

    def next_reply(self) -> Any:
        assert self.process.stdout
        for line in self.process.stdout:
            self.age_at_reply = self.age()
            message = json.loads(line)
            if "method" not in message:
                return message
        raise EOFError("the server ended during a request")

    def _send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()
