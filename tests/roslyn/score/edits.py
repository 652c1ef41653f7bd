"""Times the search for references after edits, a call with nothing changed, and an idle server."""

from __future__ import annotations

import re
import statistics
import time
from pathlib import Path

from mcp import Server

IDLE_SECONDS = 1
TRIVIAL_CALLS = 200


def measure(server: Server, declaration: re.Match[str]) -> dict[str, float]:
    """Edits the file of the type with that brief line, and restores it."""
    state = dict(line.split(" : ", 1) for line in server.call("set_resolve_base_path")[0].splitlines())
    file = Path(state["resolveBaseDirectory"], declaration["path"])
    original = file.read_bytes()
    if file.suffix == ".razor":
        with_comment = original + b"\n@* edited *@\n"
        with_method = original + b"\n@code { public void Added() { } }\n"
    else:
        lines = original.splitlines(keepends=True)
        brace = b"".join(lines[: int(declaration["end"])]).rindex(b"}")
        with_comment = original + b"\n// edited\n"
        with_method = original[:brace] + b"public void Added() { }" + original[brace:]

    def references_after(content: bytes) -> float:
        file.write_bytes(content)
        started = time.monotonic()
        server.call("find_references", symbol=declaration[0])
        return time.monotonic() - started

    def trivial_call() -> float:
        started = time.monotonic()
        server.call("set_resolve_base_path")
        return time.monotonic() - started

    figures = {"unchangedCall": statistics.median(trivial_call() for _ in range(TRIVIAL_CALLS))}
    try:
        figures["afterEdit"] = references_after(with_comment)
        figures["afterSignatureChange"] = references_after(with_method)
        if "Added()" not in "".join(server.call("get_class_documentation", typeDeclaration=declaration[0])):
            raise SystemExit("the server did not see the edit")
    finally:
        file.write_bytes(original)
    time.sleep(IDLE_SECONDS / 2)
    before = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return figures | {"idleCpuShare": (server.cpu_seconds() - before) / IDLE_SECONDS}
