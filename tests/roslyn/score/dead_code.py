"""Counts how many of the members that `oracle/run seed` wrote `find_dead_code` reports."""

from __future__ import annotations

import json
import re
from pathlib import Path

from mcp import Server
from tally import Tally

BRIEF = re.compile(r"(.+?) L(\d+)-(\d+)[^:]*: (.*)")


def score(server: Server, seeds: Path) -> Tally:
    """A member also counts as found where the type around it is reported whole."""
    tally = Tally()
    briefs = [found.groups() for found in map(BRIEF.match, server.call("find_dead_code", limit=0)) if found]
    for seed in map(json.loads, seeds.read_text(encoding="utf-8").splitlines()):
        is_found = any(
            path == seed["path"]
            and int(start) <= seed["line"] <= int(end)
            and (int(start) < seed["line"] or re.search(rf"\b{seed['name']}\b", signature))
            for path, start, end, signature in briefs
        )
        for measure in ("found", f"found.{seed['kind']}"):
            tally.add(measure, is_found, f"{seed['path']}:{seed['line']} {seed['name']}")
    return tally
