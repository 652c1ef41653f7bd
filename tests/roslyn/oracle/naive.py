#!/usr/bin/env python3
"""How precise is "every use of the same name is a reference"? Reads dumps made with --all-names.

Each referenced method, property, field, event and enum member is one query. Declarations, comments,
strings, inactive code and the names Roslyn left unbound never count as hits, which flatters the guess.
"""

import json
import sys
from collections import defaultdict

Place = tuple[str, int, int]
KINDS = {"method", "property", "field", "event", "enum member"}


def score(path: str) -> dict[str, object]:
    names: dict[str, str] = {}
    uses: dict[str, set[Place]] = defaultdict(set)
    truth: dict[str, set[Place]] = defaultdict(set)
    with open(path, encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if record["t"] == "decl" and record["kind"] in KINDS:
                names[record["id"]] = record["name"]
            elif record["t"] in ("ref", "name") and not record["doc"] and "name" in record:
                place = (record["path"], record["line"], record["col"])
                uses[record["name"]].add(place)
                if record["t"] == "ref":
                    truth[record["id"]].add(place)
    queries = [(len(truth[id]), len(uses[name])) for id, name in names.items() if truth[id]]
    return {
        "dump": path,
        "queries": len(queries),
        "references": sum(right for right, _ in queries),
        "hits": sum(hits for _, hits in queries),
        "microPrecision": round(sum(right for right, _ in queries) / sum(hits for _, hits in queries), 3),
        "macroPrecision": round(sum(right / hits for right, hits in queries) / len(queries), 3),
        "exactShare": round(sum(right == hits for right, hits in queries) / len(queries), 3),
    }


for dump in sys.argv[1:]:
    print(json.dumps(score(dump)))
