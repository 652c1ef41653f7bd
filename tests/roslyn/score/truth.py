"""Roslyn's answers, read from an oracle dump."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any, NamedTuple

Place = tuple[str, int, int]  # path, line, column of a name
Range = tuple[str, int, int]  # path, first line, last line of a declaration
Decl = dict[str, Any]

TYPE_KINDS = {
    "class", "static class", "record", "struct", "record struct", "interface", "enum", "delegate",
}  # fmt: skip


class NamelessUse(NamedTuple):
    """A use that the text does not name. An answer may place it from `start` up to `end`."""

    form: str
    start: Place
    end: Place


def range_of(decl: Decl) -> Range:
    return decl["path"], decl["start"], decl["end"]


class Truth:
    def __init__(self, dump: str) -> None:
        self.parts: dict[str, list[Decl]] = defaultdict(list)
        self.references: dict[str, set[Place]] = defaultdict(set)
        self.nameless: dict[str, set[NamelessUse]] = defaultdict(set)
        self.projects: list[dict[str, Any]] = []
        self.files: set[str] = set()
        self._unbound: set[Place] = set()
        self._inactive: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._uncertain: dict[str, list[tuple[int, int]]] = defaultdict(list)
        with open(dump, encoding="utf-8") as rows:
            for row in map(json.loads, rows):
                self._add(row)
        self.type_at, shared_types = self._by_range(TYPE_KINDS)
        self.method_at, shared_methods = self._by_range({"method"})
        # An answer cannot tell apart two declarations on the same lines, nor one id in two projects.
        self.unscored = shared_types | shared_methods
        self.unscored |= {id for id, parts in self.parts.items() if len({p["project"] for p in parts}) > 1}
        self.symbols = {id: parts for id, parts in self.parts.items() if id not in self.unscored}
        self._methods: dict[str, list[str]] = defaultdict(list)
        for id in self.ids("method"):
            if not id.endswith(".Finalize"):
                self._methods[self.symbols[id][0]["container"]].append(id)

    def _add(self, row: dict[str, Any]) -> None:
        if row["t"] == "project":
            self.projects.append(row)
            self.files.update(row["files"])
        elif row["t"] == "decl":
            self.parts[row["id"]].append(row)
        elif row["t"] == "ref" and row["kind"] == "implicit":
            start = (row["path"], row["line"], row["col"])
            end = (row["path"], row["endLine"], row["endCol"])
            self.nameless[row["id"]].add(NamelessUse(row["form"], start, end))
        elif row["t"] == "uncertain":
            self._uncertain[row["path"]].append((row["start"], row["end"]))
        elif row["t"] == "ref":
            self.references[row["id"]].add((row["path"], row["line"], row["col"]))
        elif row["t"] == "unbound":
            self._unbound.add((row["path"], row["line"], row["col"]))
        elif row["t"] == "inactive":
            self._inactive[row["path"]].append((row["start"], row["end"]))

    def _by_range(self, kinds: set[str]) -> tuple[dict[Range, str], set[str]]:
        """The id at each range, and the ids that share a range."""
        ids: dict[Range, set[str]] = defaultdict(set)
        for id, parts in self.parts.items():
            for part in parts:
                if part["kind"] in kinds:
                    ids[range_of(part)].add(id)
        shared = {id for group in ids.values() if len(group) > 1 for id in group}
        return {where: min(group) for where, group in ids.items()}, shared

    def covers(self, path: str, line: int) -> bool:
        """Whether Roslyn compiled this line."""
        return path in self.files and not any(a <= line <= b for a, b in self._inactive[path])

    def judges(self, place: Place) -> bool:
        """Whether Roslyn has a certain answer at this place."""
        return self.covers(place[0], place[1]) and place not in self._unbound

    def knows_nameless_uses(self, place: Place) -> bool:
        """Whether Roslyn knows every nameless use on this line."""
        path, line, _ = place
        return self.covers(path, line) and not any(a <= line <= b for a, b in self._uncertain[path])

    def ids(self, *kinds: str) -> list[str]:
        return sorted(id for id, parts in self.symbols.items() if parts[0]["kind"] in kinds)

    def methods_of(self, type_id: str) -> list[str]:
        return self._methods[type_id]

    def children(self) -> dict[str, set[str]]:
        """For each type or method, those that directly derive from, override or implement it."""
        below: dict[str, set[str]] = defaultdict(set)
        for id, parts in self.parts.items():
            for part in parts:
                above = [*(part.get("bases") or []), *(part.get("implements") or [])]
                for parent in filter(None, [*above, part.get("overrides")]):
                    below[parent].add(id)
        return below
