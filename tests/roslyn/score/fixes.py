"""Applies the first code action for what `check` offers to fix in the edits of `oracle/run break`. Roslyn judges it."""

from __future__ import annotations

import json
import re
import subprocess
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from mcp import Server, ToolError
from renames import ORACLE, THROUGHPUT, Copy, Oracle, editing_server
from tally import Tally

# A missing semicolon or parenthesis has its fix as an edit, with no line of advice.
OFFER = re.compile(
    r"^(?P<path>.+) L(?P<line>\d+):(?P<column>\d+) error "
    r"(?P<id>CS1002|CS1026|\w+(?=: .*\n  fix: )): .*(?:\n  fix: .*)?",
    re.MULTILINE,
)


def score(command: list[str], copy: Copy, edits: Path, options: list[str]) -> Tally:
    """`options` are the oracle's."""
    tally = Tally()
    arguments = ["env", *THROUGHPUT, str(ORACLE), "errors", str(copy.project), *options]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        oracle = Oracle(process)
        # It has to have read the files before any is edited.
        oracle.ask(path="", texts={})
        with editing_server(command) as server:
            for edit in map(json.loads, edits.read_text(encoding="utf-8").splitlines()):
                if edit["errors"] and not edit["kind"].startswith("harmless"):
                    play(tally, server, oracle, copy.project.parent, edit)
    return tally


def play(tally: Tally, server: Server, oracle: Oracle, folder: Path, edit: dict[str, Any]) -> None:
    """The files are restored. The fix is for the first file in which Roslyn has an error, or else the edited one."""
    path = edit["places"][0].rpartition(" L")[0] if edit["places"] else edit["path"]
    originals = {folder / name: (folder / name).read_bytes() for name in (edit["path"], path)}
    try:
        (folder / edit["path"]).write_bytes(edit["text"].encode())
        offer = OFFER.search("\n".join(server.call("check", path=path, severity="error", limit=0)))
        if offer:
            judge(tally, server, oracle, folder, edit, offer)
    finally:
        for file, content in originals.items():
            file.write_bytes(content)


def judge(
    tally: Tally, server: Server, oracle: Oracle, folder: Path, edit: dict[str, Any], offer: re.Match[str]
) -> None:
    path, line = offer["path"], int(offer["line"])
    title = f"{edit['kind']} at {edit['path']}:{edit['line']}: {' '.join(offer[0].split())}"
    broken = (folder / path).read_bytes().decode("utf-8-sig")
    snapshot = server.call("transaction_start")[-1].rpartition("snapshot : ")[2]
    try:
        answer = server.call(
            "apply_code_action", path=path, line=line, column=int(offer["column"]), expectedSnapshot=snapshot
        )
    except ToolError as error:
        server.call("transaction_rollback")
        for measure in ("errorRemoved", "lineCompiles", "fileCompiles"):
            tally.add(measure, False, f"{title}: {error}")
        return
    server.call("transaction_commit")
    mended = (folder / path).read_bytes().decode("utf-8-sig")
    before = oracle.ask(path=path, texts={edit["path"]: edit["text"], path: broken})
    after = oracle.ask(path=path, texts={edit["path"]: edit["text"], path: mended})
    # Roslyn may give the same mistake another id, and then any error on the line counts.
    there = [it["id"] for it in before if it["line"] == line]
    left = [it["id"] for it in after if it["line"] == line_after(broken, mended, line)]
    is_removed = left.count(offer["id"]) < there.count(offer["id"]) if offer["id"] in there else not left
    fault = f"{title}: after {answer[0].splitlines()[0]}, Roslyn has {after[:1]}"
    tally.add("errorRemoved", is_removed, fault)
    tally.add("lineCompiles", not left, fault)
    tally.add("fileCompiles", not after, fault)


def line_after(old: str, new: str, line: int) -> int:
    """Where a line of the old text is in the new one."""
    for _, start, end, new_start, _ in SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes():
        if start < line <= end:
            return new_start + line - start
    return line
