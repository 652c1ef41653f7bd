"""Times what an agent's client runs by itself: the language server, and the hook. It writes to the workspace."""

from __future__ import annotations

import json
import random
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from lsp import LanguageServer
from mcp import Server

RUNS = 5
FILES = 60
PLACES_IN_A_FILE = 5
# The member of `value.Member`, on a line that is no comment.
ACCESS = re.compile(r"^(?!\s*//)[^\"]*?\b[a-z_]\w*\.([A-Z]\w+)")


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def start(server: LanguageServer, root: Path) -> None:
    # A client that pulls its diagnostics, so that none are worked out between the requests.
    server.request("initialize", rootUri=root.as_uri(), capabilities={"textDocument": {"diagnostic": {}}})
    server.send("initialized", {})


def open_file(server: LanguageServer, path: Path) -> None:
    server.send("textDocument/didOpen", {"textDocument": {"uri": path.as_uri(), "version": 0, "text": read(path)}})


def ask(server: LanguageServer, method: str, path: Path, line: int, column: int) -> Any:
    position = {"line": line, "character": column}
    return server.request(f"textDocument/{method}", textDocument={"uri": path.as_uri()}, position=position)


def first_definition(command: list[str], root: Path, user: Path, line: int, column: int) -> float:
    started = time.monotonic()
    with LanguageServer([*command, "lsp"], root) as server:
        start(server, root)
        open_file(server, user)
        assert ask(server, "definition", user, line, column), f"no definition at {user}:{line + 1}"
        return time.monotonic() - started


def typing(command: list[str], root: Path, files: list[Path]) -> dict[str, float]:
    """Each completion follows an edit, as while typing: the line is cut off after the dot."""
    seconds: dict[str, list[float]] = {"hover": [], "completion": []}
    answered = dict.fromkeys(seconds, 0)
    with LanguageServer([*command, "lsp"], root) as server:
        start(server, root)
        server.request("workspace/symbol", query="")

        def timed(method: str, path: Path, line: int, column: int, text: str) -> None:
            started = time.monotonic()
            if method == "completion":
                change(path, text)
            answer = ask(server, method, path, line, column)
            seconds[method].append(time.monotonic() - started)
            answered[method] += bool(answer and answer.get("items", True))

        def change(path: Path, text: str) -> None:
            document = {"uri": path.as_uri(), "version": 1}
            server.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

        for path in files:
            open_file(server, path)
            lines = read(path).split("\n")
            places = [(at, found.start(1)) for at, row in enumerate(lines) if (found := ACCESS.search(row))]
            places = [(at, column) for at, column in places if not lines[at].startswith(("using ", "namespace "))]
            places = random.Random(0).sample(places, min(len(places), PLACES_IN_A_FILE))
            for at, column in places:
                timed("hover", path, at, column, "")
            for at, column in places:
                timed("completion", path, at, column, "\n".join([*lines[:at], lines[at][:column], *lines[at + 1 :]]))
            change(path, read(path))
    figures: dict[str, float] = {"places": len(seconds["hover"])}
    for method, times in seconds.items():
        figures[f"{method}Median"] = statistics.median(times)
        figures[f"{method}P95"] = statistics.quantiles(times, n=20)[-1]
        figures[f"{method}Answered"] = answered[method]
    return figures


def hook(command: list[str], root: Path, path: Path) -> float:
    """After a mistake in a body, which the hook has to report."""
    if not (root / ".git").exists():
        for words in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "--message", "Save"]):
            git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "gc.auto=0", *words]
            subprocess.run(git, cwd=root, check=True, capture_output=True)
    saved = path.read_bytes()
    event = json.dumps({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(path)}})
    path.write_bytes(re.sub(rb"(?m)^(\s+)(return \w)", rb'\1int mistake = "";\2', saved, count=1))
    try:
        started = time.monotonic()
        said = subprocess.run([*command, "hook"], input=event, capture_output=True, text=True, check=True).stdout
        assert "CS0029" in said, f"the hook said {said!r}"
        return time.monotonic() - started
    finally:
        path.write_bytes(saved)


def measure(command: list[str], workspace: Path, type_name: str) -> dict[str, float]:
    root = workspace if workspace.is_dir() else workspace.parent
    with Server(command) as server:
        references = "\n".join(server.call("find_references", symbol=type_name, limit=0))
    declared = root / references.split(" L", 1)[0]
    uses = re.findall(r"^(\S+\.cs)\n +L(\d+):(\d+) ", references, re.MULTILINE)
    user, line, column = uses[0]
    files = random.Random(0).sample([root / path for path, _, _ in uses], min(len(uses), FILES))
    firsts = [first_definition(command, root, root / user, int(line) - 1, int(column) - 1) for _ in range(RUNS)]
    return {
        "firstDefinition": statistics.median(firsts),
        **typing(command, root, files),
        "hook": statistics.median(hook(command, root, declared) for _ in range(RUNS)),
    }
