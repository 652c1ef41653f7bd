"""Scores F# declarations and references against a dump of ../../fcs, whose README says what is counted."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from mcp import Server, ToolError
from tally import Tally
from truth import Place

USE = re.compile(r"  L(\d+):(\d+)(\??) (?!implicit )")  # the oracle has no nameless uses
BRIEF = re.compile(r"(?P<path>.+?) L(?P<start>\d+)-(?P<end>\d+)\b.*?: (?P<signature>.*)")
OUTLINED = re.compile(r" +L(\d+)(?:-(\d+))? ")


class Compiled:
    """The compiler's answers."""

    def __init__(self, dump: Path) -> None:
        self.clean: set[str] = set()
        self.declarations: dict[Place, dict[str, Any]] = {}
        self.references: dict[str, set[Place]] = defaultdict(set)
        self.resolved: set[Place] = set()
        for row in map(json.loads, dump.read_text(encoding="utf-8").splitlines()):
            if row["t"] == "file" and row["errors"] == 0:
                self.clean.add(row["path"])
            elif row["t"] in ("decl", "ref"):
                place = row["path"], row["line"], row["col"]
                self.resolved.add(place)
                if row["t"] == "decl":
                    self.declarations.setdefault(place, row)
                for id in row.get("ids", []):
                    self.references[id].add(place)
        # Other projects know a type by the place of its signature.
        for place, decl in self.declarations.items():
            own = "{}:{}:{}".format(*place)
            if own != decl["id"]:
                self.references[decl["id"]] |= self.references.pop(own, set())


def uses_in(blocks: list[str]) -> dict[Place, bool]:
    """Each use in one answer, and whether it is proved."""
    uses: dict[Place, bool] = {}
    for block in blocks:
        path, *lines = block.split("\n")
        uses |= {(path, int(use[1]), int(use[2])): not use[3] for use in filter(None, map(USE.match, lines))}
    return uses


def ask(server: Server, tool: str, **arguments: Any) -> list[str]:
    try:
        return server.call(tool, limit=0, **arguments)
    except ToolError:
        return []


class Outlines:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._ranges: dict[str, set[tuple[int, int]]] = {}

    def ranges(self, path: str) -> set[tuple[int, int]]:
        if path not in self._ranges:
            lines = "\n".join(ask(self._server, "get_outline", path=path)).split("\n")
            self._ranges[path] = {(int(it[1]), int(it[2] or it[1])) for it in filter(None, map(OUTLINED.match, lines))}
        return self._ranges[path]

    def lists(self, header: str, decl: dict[str, Any]) -> bool:
        """Whether the symbol that an answer starts with is this one, and its file's outline has it."""
        homes = {(decl["path"], decl["line"]), (decl["id"].split(":")[0], int(decl["id"].split(":")[1]))}
        for brief in filter(None, map(BRIEF.fullmatch, header.split("\n"))):
            start, end = int(brief["start"]), int(brief["end"])
            is_it = any(path == brief["path"] and start <= line <= end for path, line in homes)
            if is_it and decl["name"] in brief["signature"] and (start, end) in self.ranges(brief["path"]):
                return True
        return False


def score(server: Server, dump: Path, with_broken_files: bool, with_locals: bool) -> Tally:
    truth, tally, outlines, asked = Compiled(dump), Tally(), Outlines(server), set[str]()

    def is_judged(place: Place) -> bool:
        return place[0] in truth.clean or (with_broken_files and place in truth.resolved)

    for place, decl in truth.declarations.items():
        id, group = decl["id"], "locals" if decl["kind"] == "local" else "references"
        if group == "locals" and not with_locals:
            asked.add(id)
            continue
        blocks = ask(server, "find_references", symbol="{}:{}:{}".format(*place), related=False)
        if group != "locals" and is_judged(place):
            tally.add("declarations.found", bool(blocks) and outlines.lists(blocks[0], decl), f"{place} {decl['name']}")
        if id in asked:
            continue
        asked.add(id)
        uses, expected = uses_in(blocks[1:]), truth.references[id]
        for use in filter(is_judged, uses):
            measure = "precision" if uses[use] else "possible_precision"
            tally.add(f"{group}.{measure}", use in expected, f"{use} is not {decl['name']} of {id}")
        for use in filter(is_judged, sorted(expected)):
            tally.add(f"{group}.proved", uses.get(use, False), f"{use} is {decl['name']} of {id}")
            tally.add(f"{group}.shown_recall", use in uses, f"{use} is {decl['name']} of {id}")
    # Whatever the compiler binds a use to is counted, even if it gave no declaration to ask about.
    for id in sorted(truth.references.keys() - asked):
        for use in filter(is_judged, sorted(truth.references[id])):
            for measure in ("proved", "shown_recall"):
                tally.add(f"references.{measure}", False, f"{use} is {id}, which has no declaration")
    return tally
