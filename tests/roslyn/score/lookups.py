"""Times a cold start, a search for references and then single lookups. Last come edits, which are undone."""

from __future__ import annotations

import random
import re
import statistics

import edits
from browse import BRIEF
from mcp import Server

SAMPLED_TYPES = 100
METHOD = re.compile(r"\w\s+[\w.]+(<.*>)?\(")


def measure(server: Server, type_name: str) -> dict[str, float]:
    """Looks up `type_name` and a fixed sample of the other types, each once, so no answer is a repeat."""
    blocks = server.call("list_classes_in_namespace", namespaceName="", kinds=["all"], limit=0)
    listed = server.age()
    listed_memory = server.peak_rss_mb()
    types = list(filter(None, map(BRIEF.fullmatch, blocks)))
    named = [line for line in types if declares(line, type_name)]
    if not named:
        raise SystemExit(f"no listed type is named {type_name}")
    server.call("find_references", symbol=type_name, limit=0)
    first_references = server.age()
    server.call("find_references", symbol=type_name, limit=0)
    repeated_references = server.age() - first_references
    others = [line for line in types if line is not named[0]]
    seconds: list[float] = []

    def timed(tool: str, **arguments: str) -> str:
        before = server.age()
        answer = server.call(tool, **arguments)
        seconds.append(server.age() - before)
        return "\n".join(answer)

    for line in [named[0], *random.Random(0).sample(others, min(SAMPLED_TYPES, len(others)))]:
        arguments = {"typeDeclaration": line["signature"], "namespaceName": line["namespace"] or ""}
        members = timed("get_class_documentation", **arguments).partition("\nbody :\n")[2].splitlines()
        timed("find_inheritance", **arguments)
        # Constructors come before methods, so the last match is the likeliest to be a method.
        for member in [member for member in members if METHOD.search(member)][-1:]:
            timed("get_method", methodDeclaration=member.strip(), **arguments)
    return {
        "handshake": server.handshake_seconds,
        "typesListed": listed,
        "listedRssMb": listed_memory,
        "firstReferences": first_references,
        "repeatedReferences": repeated_references,
        "types": len(types),
        "lookupMedian": statistics.median(seconds),
        "lookupP95": statistics.quantiles(seconds, n=20, method="inclusive")[-1],
        "peakRssMb": server.peak_rss_mb(),
    } | edits.measure(server, named[0])


def declares(line: re.Match[str], full_name: str) -> bool:
    namespace, _, name = full_name.rpartition(".")
    declared = re.search(rf"\b(class|struct|record|interface|enum) {re.escape(name)}\b", line["signature"])
    return bool(declared) and namespace in ("", line["namespace"])
