"""Scores a solution in C# and Visual Basic against `oracle/run mixed`, whose README says what is counted."""

from __future__ import annotations

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fsharp import ask, uses_in
from mcp import Server
from renames import Refused, rename
from tally import Tally
from truth import Place

ORACLE = Path(__file__).parent.parent / "oracle" / "run"
NAMELESS = re.compile(r"  L(\d+):\d+(\??) implicit ")
SUFFIX = "Attribute"

Sample = Callable[[list[str]], list[str]]


def is_basic(path: str) -> bool:
    return path.lower().endswith(".vb")


def place_of(row: dict[str, Any]) -> Place:
    return row["path"], row["line"], row["col"]


class Compiled:
    """The compiler's answers."""

    def __init__(self, dump: str) -> None:
        self.broken: set[str] = set()
        self.unbound: set[Place] = set()
        self.declarations: dict[str, dict[str, Any]] = {}
        self.named: dict[str, set[Place]] = defaultdict(set)
        self.nameless: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for row in map(json.loads, dump.splitlines()):
            if row["t"] == "file" and row["errors"]:
                self.broken.add(row["path"])
            elif row["t"] == "unbound":
                self.unbound.add(place_of(row))
            elif row["t"] == "decl":
                self.declarations.setdefault(row["id"], row)
            elif row["t"] == "ref":
                self.named[row["id"]].add(place_of(row))
            elif row["t"] == "nameless":
                self.nameless[row["id"]].append(row)

    def graph(self) -> dict[Place, list[tuple[str, int]]]:
        """The lines that use each declaration. A name that loses its brackets moves the columns after it."""
        return {place_of(it): sorted(use[:2] for use in self.named[id]) for id, it in self.declarations.items()}


def group_of(decl: dict[str, Any], use: Place) -> str | None:
    if not is_basic(use[0]):
        return "csharp_to_vb" if is_basic(decl["path"]) else None
    if decl["local"]:
        return "locals"
    return "vb_to_vb" if is_basic(decl["path"]) else "vb_to_csharp"


def score_nameless(blocks: list[str], expected: list[dict[str, Any]], name: str, truth: Compiled, tally: Tally) -> None:
    """The two agree if ours is on one of the lines of Roslyn's."""
    found = []
    for path, *lines in (block.split("\n") for block in blocks):
        if is_basic(path) and path not in truth.broken:
            found += [(path, int(use[1]), not use[2]) for use in filter(None, map(NAMELESS.match, lines))]

    def holds(row: dict[str, Any], path: str, line: int) -> bool:
        return bool(row["path"] == path and row["line"] <= line <= row["endLine"])

    for path, line, is_proved in found:
        if is_proved:
            is_right = any(holds(row, path, line) for row in expected)
            tally.add("nameless.precision", is_right, f"{path}:{line} does not use {name}")
    for row in expected:
        is_shown = any(holds(row, path, line) for path, line, _ in found)
        tally.add("nameless.shown_recall", is_shown, f"{place_of(row)} uses {name}")


def worth_asking(truth: Compiled, folder: Path, with_locals: bool) -> list[str]:
    """All but the declarations of C# that Visual Basic does not use, and whose names its text does not have."""
    texts = (path.read_text(encoding="utf-8", errors="replace").lower() for path in folder.rglob("*.vb"))
    words = {word for text in texts for word in re.findall(r"\w+", text)}

    def is_asked(id: str, decl: dict[str, Any]) -> bool:
        if is_basic(decl["path"]) or decl["local"]:
            return is_basic(decl["path"]) and (with_locals or not decl["local"])
        is_used = truth.nameless[id] or any(is_basic(use[0]) for use in truth.named[id])
        return bool(is_used) or decl["name"].lower() in words

    return [id for id, decl in truth.declarations.items() if is_asked(id, decl)]


def score(server: Server, folder: Path, dump: Path, with_locals: bool, sample: Sample) -> Tally:
    truth, tally = Compiled(dump.read_text(encoding="utf-8")), Tally()
    for id in sample(worth_asking(truth, folder, with_locals)):
        decl = truth.declarations[id]
        blocks = ask(server, "find_references", symbol="{}:{}:{}".format(*place_of(decl)), related=False)
        if is_basic(decl["path"]) and not decl["local"]:
            tally.add("declarations.found", bool(blocks) and decl["name"].lower() in blocks[0].lower(), id)
        uses, expected = uses_in(blocks[1:]), truth.named[id]
        for use, is_proved in uses.items():
            is_judged = use in expected or use not in truth.unbound
            if is_judged and (group := group_of(decl, use)):
                measure = "precision" if is_proved else "possible_precision"
                tally.add(f"{group}.{measure}", use in expected, f"{use} is not {id}")
        for use in sorted(expected):
            if group := group_of(decl, use):
                tally.add(f"{group}.proved", uses.get(use, False), f"{use} is {id}")
                tally.add(f"{group}.shown_recall", use in uses, f"{use} is {id}")
        score_nameless(blocks[1:], truth.nameless[id], id, truth, tally)
    return tally


def fresh_name(old: str, number: int) -> str | None:
    """It is as long as the old one, so that every place stays where it is."""
    stem = old.removesuffix(SUFFIX) or old
    new = f"Z{number:x}".ljust(len(stem), "_")
    return new + old[len(stem) :] if len(new) == len(stem) else None


def score_renames(server: Server, solution: Path, sample: Sample) -> Tally:
    """Commits a rename of each declaration that Visual Basic has or uses. Roslyn must then bind all as before."""

    def compile_now() -> Compiled:
        return Compiled(subprocess.run([ORACLE, "mixed", solution], check=True, stdout=subprocess.PIPE).stdout.decode())

    before, tally = compile_now(), Tally()
    used = [id for id, it in before.declarations.items() if any(is_basic(use[0]) for use in before.named[id])]
    renamed: list[Place] = []
    for number, id in enumerate(sample([id for id in used if ".#ctor" not in id and ".op_" not in id])):
        decl = before.declarations[id]
        name = fresh_name(decl["name"], number)
        if name is None or decl["name"] == "this":
            continue
        try:
            rename(server, "{}:{}:{}".format(*place_of(decl)), name)
        except Refused as refusal:
            tally.add("renames.accepted", False, f"{id}: {refusal}")
            continue
        tally.add("renames.accepted", True, id)
        renamed.append(place_of(decl))
    after = compile_now()
    for path in sorted(after.broken - before.broken):
        tally.add("renames.safe", False, f"{path} no longer compiles")
    uses = after.graph()
    for place, expected in before.graph().items():
        tally.add("renames.safe", uses.get(place) == expected, f"{place} has other uses")
    names = {place_of(decl): decl["name"] for decl in after.declarations.values()}
    for place in renamed:
        tally.add("renames.safe", names.get(place, "").startswith("Z"), f"{place} is not renamed")
    return tally
