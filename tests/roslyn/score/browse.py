"""Scores the browse tools by using them as a client does: each answer feeds the next call."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from mcp import Server, ToolError
from tally import Tally
from truth import TYPE_KINDS, Range, Truth

BRIEF = re.compile(
    r"(?P<depth>\t*)-?(?P<path>.+?) L(?P<start>\d+)-(?P<end>\d+)(?: (?P<namespace>[^\s:]+))?: "
    r"(?P<signature>.*?)(?: ?\.\.\.\(partial x(?P<parts>\d+)\))?"
)
DETAIL_PATH = re.compile(r"^path : (?P<path>.+?) L(?P<start>\d+)-(?P<end>\d+)", re.M)
Sampler = Callable[[list[str]], list[str]]


def range_in(match: re.Match[str]) -> Range:
    return match["path"], int(match["start"]), int(match["end"])


def ids_in(text: str, id_at: dict[Range, str]) -> list[str]:
    return [id_at.get(range_in(path), "") for path in DETAIL_PATH.finditer(text)]


class Browse:
    def __init__(self, server: Server, truth: Truth, sample: Sampler) -> None:
        self.server, self.truth, self.sample = server, truth, sample
        self.tally = Tally()
        self.children = truth.children()
        self.type_arguments: dict[str, dict[str, str]] = {}

    def score(self) -> Tally:
        self._listing()
        for id in self.sample(self.truth.ids(*TYPE_KINDS)):
            if id in self.type_arguments:
                self._inheritance(id)
                self._members(id)
        return self.tally

    def _call(self, tool: str, **arguments: Any) -> list[str]:
        try:
            return self.server.call(tool, **arguments)
        except ToolError:
            return []

    def _listing(self) -> None:
        blocks = self.server.call("list_classes_in_namespace", namespaceName="", kinds=["all"], limit=0)
        for line in filter(None, map(BRIEF.fullmatch, blocks)):
            if not self.truth.covers(line["path"], int(line["start"])):
                continue
            id = self.truth.type_at.get(range_in(line))
            self.tally.add("types.precision", id is not None, line[0])
            if id in self.truth.symbols:
                parts, namespace = self.truth.symbols[id], line["namespace"] or ""
                shown = (namespace, int(line["parts"] or 1), parts[0]["name"] in line["signature"])
                self.tally.add("types.fields", shown == (parts[0]["namespace"], len(parts), True), line[0])
                self.type_arguments[id] = {"typeDeclaration": line["signature"], "namespaceName": namespace}
        for id in self.truth.ids(*TYPE_KINDS):
            self.tally.add("types.recall", id in self.type_arguments, id)

    def _trees(self, blocks: list[str], root: str, id_at: dict[Range, str]) -> list[tuple[int, str]]:
        """(depth, id) of the entries under `root`; same-named roots each have a tree of their own."""
        entries, inside = [], False
        for line in filter(None, map(BRIEF.fullmatch, blocks)):
            id = id_at.get(range_in(line), line[0])
            if not line["depth"]:
                inside = id == root
            elif inside and id not in self.truth.unscored and self.truth.covers(line["path"], int(line["start"])):
                entries.append((len(line["depth"]), id))
        return entries

    def _inheritance(self, id: str) -> None:
        entries = self._trees(
            self._call("find_inheritance", limit=0, **self.type_arguments[id]), id, self.truth.type_at
        )
        direct = {child for depth, child in entries if depth == 1}
        for child in direct:
            self.tally.add("inheritance.precision", child in self.children[id], f"{id} <- {child}")
        for child in self.children[id] - self.truth.unscored:
            self.tally.add("inheritance.recall", child in direct, f"{id} <- {child}")

    def _members(self, id: str) -> None:
        arguments = self.type_arguments[id]
        text = "\n".join(self._call("get_class_documentation", maxXmlChars=0, limit=0, **arguments))
        own = [b for b in re.split(r"\n(?=path : )", text) if ids_in(b, self.truth.type_at) == [id]]
        self.tally.add("types.lookup", bool(own), id)
        signatures: dict[str, str] = {}
        for member in own[0].partition("\nbody :\n")[2].splitlines() if own else []:
            if "(" in member:
                answer = self._call("get_method", methodDeclaration=member.strip(), **arguments)
                for method in ids_in("\n".join(answer), self.truth.method_at):
                    signatures.setdefault(method, member.strip())
        for method in self.truth.methods_of(id):
            self.tally.add("methods.lookup", method in signatures, method)
            if method in signatures and self.children[method]:
                self._overrides(method, methodDeclaration=signatures[method], **arguments)

    def _overrides(self, id: str, **arguments: str) -> None:
        blocks = self._call("find_method_overrides", limit=0, **arguments)
        found = {child for _, child in self._trees(blocks, id, self.truth.method_at)}
        below: set[str] = set()
        queue = [id]
        while queue:
            fresh = self.children[queue.pop()] - below
            below |= fresh
            queue += fresh
        for child in found:
            self.tally.add("overrides.precision", child in below, f"{id} <- {child}")
        for child in below - self.truth.unscored:
            self.tally.add("overrides.recall", child in found, f"{id} <- {child}")
