"""Compares the size of each type's `get_symbol view: api` with that of the files that declare the type."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from browse import BRIEF
from mcp import Server

# No model's tokenizer: a token is a word or one punctuation mark, and white space is free.
TOKEN = re.compile(r"\w+|[^\w\s]")
PART = re.compile(r"(.+?) L\d+-\d+(?:, |$)")


def size(text: str) -> Counter[str]:
    return Counter(tokens=len(TOKEN.findall(text)), characters=len(text))


def files_of(server: Server, brief: re.Match[str]) -> set[str]:
    summary = server.call("get_symbol", symbol=brief[0])[0]
    parts = re.search(r"^parts : (.*)", summary, re.MULTILINE)
    return set(PART.findall(parts[1])) if parts else {brief["path"]}


def measure(server: Server, workspace: Path) -> dict[str, float]:
    """`Saved` charges each type its files, as one lookup would. `SavedOnce` charges a file once for all its types."""
    base = workspace if workspace.is_dir() else workspace.parent
    blocks = server.call("list_classes_in_namespace", namespaceName="", kinds=["all"], limit=0)
    types = list(filter(None, map(BRIEF.fullmatch, blocks)))
    if not types:
        raise SystemExit(f"{workspace} has no types")
    api: Counter[str] = Counter()
    read: Counter[str] = Counter()
    files: dict[str, Counter[str]] = {}
    for brief in types:
        api += size("\n".join(server.call("get_symbol", symbol=brief[0], view="api", limit=0)))
        for path in files_of(server, brief):
            if path not in files:
                files[path] = size((base / path).read_text(encoding="utf-8-sig", errors="replace"))
            read += files[path]
    read_once = sum(files.values(), Counter[str]())
    figures: dict[str, float] = {"types": len(types), "files": len(files)}
    for unit in ("tokens", "characters"):
        figures[f"{unit}InApi"] = api[unit]
        figures[f"{unit}InFiles"] = read[unit]
        figures[f"{unit}Saved"] = 1 - api[unit] / read[unit]
        figures[f"{unit}SavedOnce"] = 1 - api[unit] / read_once[unit]
    return figures
