"""Roslyn's answers, read from an oracle dump."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any, NamedTuple

Place = tuple[str, int, int]  # path, line, column of a name
Range = tuple[str, int, int]  # path, first line, last line of a declaration
Decl = dict[str, Any]
Row = dict[str, Any]

TYPE_KINDS = {
    "class", "static class", "record", "struct", "record struct", "interface", "enum", "delegate",
}  # fmt: skip


class NamelessUse(NamedTuple):
    """A use that the text does not name. An answer may place it from `start` up to `end`."""

    form: str
    start: Place
    end: Place


class Symbol(NamedTuple):
    """What a reader takes for one symbol. Frameworks may give it other ids, or declare it in other places."""

    ids: list[str]
    declarations: list[Place]


def place_of(row: Row) -> Place:
    return row["path"], row["line"], row["col"]


def range_of(decl: Decl) -> Range:
    return decl["path"], decl["start"], decl["end"]


class Dump:
    """The records of each project under each of its frameworks."""

    def __init__(self, path: str) -> None:
        self.left_out: list[Row] = []
        # The first record of each is the project's.
        self.compilations: list[list[Row]] = []
        with open(path, encoding="utf-8") as rows:
            for row in map(json.loads, rows):
                if row["t"] == "left out":
                    self.left_out.append(row)
                elif row["t"] == "project":
                    self.compilations.append([row])
                else:
                    self.compilations[-1].append(row)

    def frameworks(self) -> list[str]:
        return list(dict.fromkeys(rows[0]["framework"] for rows in self.compilations if rows[0]["framework"]))

    def under(self, framework: str | None) -> Truth:
        """What a server with `--framework` covers: each project under that one, or else under its newest."""
        if framework and framework not in self.frameworks():
            raise SystemExit(f"the dump has no {framework}, only {', '.join(self.frameworks())}")
        projects = [*(rows[0] for rows in self.compilations), *self.left_out]
        having = {project["path"] for project in projects if framework and project["framework"] == framework}

        def is_chosen(project: Row) -> bool:
            return bool(project["framework"] == framework if project["path"] in having else project.get("main", True))

        return Truth([rows for rows in self.compilations if is_chosen(rows[0])])

    def union(self) -> Truth:
        """What a default server's references cover: a use under any framework is a use."""
        return Truth(self.compilations)


class Truth:
    def __init__(self, compilations: list[list[Row]]) -> None:
        self.parts: dict[str, list[Decl]] = defaultdict(list)
        self.references: dict[str, set[Place]] = defaultdict(set)
        self.nameless: dict[str, set[NamelessUse]] = defaultdict(set)
        self.projects: list[dict[str, Any]] = []
        self.files: set[str] = set()
        self._unbound: set[Place] = set()
        # Uses of what only a generator or a package's source file declares: by id, then by declaring assembly.
        self.supplied: dict[str, dict[str, set[Place]]] = defaultdict(lambda: defaultdict(set))
        # By file, the lines that no compilation of it compiles.
        self._inactive: dict[str, set[int]] = {}
        # By id, its first declaration in each compilation.
        self._entries: dict[str, set[Place]] = defaultdict(set)
        self._uncertain: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for rows in compilations:
            self._add_compilation(rows)
        self.type_at, shared_types = self._by_range(TYPE_KINDS)
        self.method_at, shared_methods = self._by_range({"method"})
        # An answer cannot tell apart two declarations on the same lines, nor one id in two projects.
        self.unscored = shared_types | shared_methods
        self.unscored |= {id for id in self.parts if not self._is_in_one_project(id)}
        self.symbols = {id: parts for id, parts in self.parts.items() if id not in self.unscored}
        self._methods: dict[str, list[str]] = defaultdict(list)
        for id in self.ids("method"):
            if not id.endswith(".Finalize"):
                self._methods[self.symbols[id][0]["container"]].append(id)

    def _add_compilation(self, rows: list[Row]) -> None:
        project, *records = rows
        self.projects.append(project)
        files = project["files"] + project.get("razorFiles", [])
        self.files.update(files)
        inactive: dict[str, set[int]] = {path: set() for path in files}
        entries: dict[str, Place] = {}
        for row in records:
            if row["t"] == "inactive":
                inactive[row["path"]].update(range(row["start"], row["end"] + 1))
            elif row["t"] == "decl":
                entries.setdefault(row["id"], place_of(row))
            self._add(row)
        for path, lines in inactive.items():
            self._inactive[path] = self._inactive.get(path, lines) & lines
        for id, place in entries.items():
            self._entries[id].add(place)

    def _add(self, row: Row) -> None:
        if row["t"] == "decl":
            parts = self.parts[row["id"]]
            if not any(place_of(part) == place_of(row) and part["project"] == row["project"] for part in parts):
                parts.append(row)
        elif row["t"] == "supplied" and row["kind"] != "new":
            self.supplied[row["id"]][row["assembly"]].add(place_of(row))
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
        return path in self.files and line not in self._inactive[path]

    def judges(self, place: Place) -> bool:
        """Whether Roslyn has a certain answer at this place."""
        return self.covers(place[0], place[1]) and place not in self._unbound

    def knows_nameless_uses(self, place: Place) -> bool:
        """Whether Roslyn knows every nameless use on this line."""
        path, line, _ = place
        return self.covers(path, line) and not any(a <= line <= b for a, b in self._uncertain[path])

    def ids(self, *kinds: str) -> list[str]:
        return sorted(id for id, parts in self.symbols.items() if parts[0]["kind"] in kinds)

    def symbols_of(self, *kinds: str) -> list[Symbol]:
        """Joins the ids that share a declaration, as where a parameter's type is a polyfill under one framework."""
        ids_at: dict[Place, set[str]] = defaultdict(set)
        for id, parts in self.parts.items():
            # The position of a primary constructor selects its type.
            is_selectable = not (parts[0]["kind"] == "constructor" and parts[0].get("primary"))
            if parts[0]["kind"] in kinds and is_selectable:
                for place in self._entries[id]:
                    ids_at[place].add(id)
        symbols = []
        seen: set[str] = set()
        for first in sorted(set().union(*ids_at.values())):
            if first in seen:
                continue
            ids = [first]
            for id in ids:
                ids += sorted({other for place in self._entries[id] for other in ids_at[place]} - set(ids))
            seen.update(ids)
            if not all(self._is_in_one_project(id) for id in ids):
                continue
            symbols.append(Symbol(ids, sorted(set().union(*(self._entries[id] for id in ids)))))
        return symbols

    def _is_in_one_project(self, id: str) -> bool:
        return len({part["project"] for part in self.parts[id]}) == 1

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
