"""Applies the edits of `oracle/run break` one at a time, and compares `check` with Roslyn's verdicts."""

from __future__ import annotations

import json
import statistics
import time
from pathlib import Path

from mcp import Server
from tally import Tally


def score(server: Server, workspace: Path, edits: Path) -> Tally:
    """Each edited file is restored. Also prints the time of a warm check of the edited file alone."""
    tally = Tally()
    seconds = []
    for edit in map(json.loads, edits.read_text(encoding="utf-8").splitlines()):
        file = workspace.parent / edit["path"]
        original = file.read_bytes()
        try:
            file.write_bytes(edit["text"].encode())
            started = time.monotonic()
            answer = server.call("check", path=edit["path"])
            seconds.append(time.monotonic() - started)
            if not answer[0].startswith("verdict : errors"):
                answer = server.call("check")
        finally:
            file.write_bytes(original)
        is_flagged = answer[0].startswith("verdict : errors")
        place = f"{edit['kind']} at {edit['path']}:{edit['line']}"
        if edit["errors"]:
            for measure in ("caught", f"caught.{edit['kind']}"):
                tally.add(measure, is_flagged, f"{place} gives {edit['errors']}")
            if is_flagged:
                has_same_id = any(f" {code}: " in block for code in edit["errors"] for block in answer)
                tally.add("sameId", has_same_id, f"{place} gives {edit['errors']}, not {answer[1]}")
        else:
            tally.add("acceptedLeftAlone", not is_flagged, f"{place}: {answer[1:2]}")
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"one file after its edit: median {median * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms")
    return tally
