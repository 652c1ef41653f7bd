"""Times single lookups, a call with nothing to do, and an idle server."""

from __future__ import annotations

import random
import re
import statistics
import time

from browse import BRIEF
from mcp import Server

SAMPLED_TYPES = 100
TRIVIAL_CALLS = 200
IDLE_SECONDS = 1
METHOD = re.compile(r"\w\s+[\w.]+(<.*>)?\(")


def measure(server: Server, listing: list[str]) -> dict[str, float]:
    """Looks up a fixed sample of the listed types, each once, so no answer is a repeat."""
    types = list(filter(None, map(BRIEF.fullmatch, listing)))
    seconds: list[float] = []

    def timed(tool: str, **arguments: str) -> str:
        answer = server.call(tool, **arguments)
        seconds.append(server.round_trip)
        return "\n".join(answer)

    for line in random.Random(0).sample(types, min(SAMPLED_TYPES, len(types))):
        arguments = {"typeDeclaration": line["signature"], "namespaceName": line["namespace"] or ""}
        members = timed("get_class_documentation", **arguments).partition("\nbody :\n")[2].splitlines()
        timed("find_inheritance", **arguments)
        # Constructors come before methods, so the last match is the likeliest to be a method.
        for member in [member for member in members if METHOD.search(member)][-1:]:
            timed("get_method", methodDeclaration=member.strip(), **arguments)

    trivial = []
    for _ in range(TRIVIAL_CALLS):
        server.call("set_resolve_base_path")
        trivial.append(server.round_trip)

    time.sleep(IDLE_SECONDS / 2)
    before = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return {
        "lookupMedian": statistics.median(seconds),
        "lookupP95": statistics.quantiles(seconds, n=20, method="inclusive")[-1],
        "unchangedCall": statistics.median(trivial),
        "idleCpuShare": (server.cpu_seconds() - before) / IDLE_SECONDS,
    }
