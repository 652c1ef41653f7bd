"""A minimal client of a language server on stdio."""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path
from typing import Any


class LanguageServer:
    def __init__(self, command: list[str], folder: Path, environment: dict[str, str] | None = None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )

    def __enter__(self) -> LanguageServer:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, method: str, params: dict[str, Any], **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, method: str | None) -> Any:
        """The next notification of that method, or the next response."""
        assert self.process.stdout
        while True:
            header = b""
            while (line := self.process.stdout.readline()).strip():
                header += line
            length = re.search(rb"Content-Length: (\d+)", header)
            if not length:
                raise EOFError("the language server ended")
            message = json.loads(self.process.stdout.read(int(length[1])))
            if message.get("method") == method:
                return message

    def request(self, method: str, **params: Any) -> Any:
        self.send(method, params, id=1)
        response = self.wait_for(None)
        if "error" in response:
            raise RuntimeError(f"{method}: {response['error']}")
        return response["result"]
