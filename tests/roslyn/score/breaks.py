"""Compares `check` with Roslyn, on the edits of `oracle/run break` and the warnings of `oracle/run nullable`."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

from mcp import Server
from tally import Tally


def score(server: Server, workspace: Path, edits: Path) -> Tally:
    """Asks for what changed since git's HEAD. Each edited file is restored. Also prints how long the answers took."""
    tally = Tally()
    seconds = []
    server.call("check", changed=True)
    for edit in map(json.loads, edits.read_text(encoding="utf-8").splitlines()):
        file = workspace.parent / edit["path"]
        original = file.read_bytes()
        try:
            file.write_bytes(edit["text"].encode())
            started = time.monotonic()
            answer = "\n".join(server.call("check", changed=True, limit=0))
            seconds.append(time.monotonic() - started)
        finally:
            file.write_bytes(original)
        is_flagged = answer.startswith("verdict : errors")
        shown = [line for line in answer.splitlines() if re.search(r" error \w+: | likely: ", line)]
        place = f"{edit['kind']} at {edit['path']}:{edit['line']}"
        # Where packages are missing, Roslyn too takes one more use of what they declare for a new error.
        is_harmless = edit["kind"].startswith("harmless") and set(edit["errors"]) <= {"CS0103", "CS0246", "CS1061"}
        if not edit["errors"]:
            tally.add("acceptedLeftAlone", not is_flagged, f"{place}: {shown[:1]}")
        if is_harmless:
            if not (edit["errors"] and "rename" in edit["kind"]):
                tally.add("harmlessUnseen", not shown, f"{place}: {shown[:1]}")
        elif edit["errors"]:
            fault = f"{place} gives {edit['errors']} at {edit['places'][:1]}, not {shown[:1]}"
            tally.add("caught", is_flagged, fault)
            tally.add("notCalledClean", not answer.startswith("verdict : clean"), fault)
            places = (*edit["places"], f"{edit['path']} L{edit['line']}:")
            tally.add("rightPlace", any(line.startswith(places) for line in shown), fault)
            if is_flagged:
                tally.add("sameId", any(f" {code}: " in answer for code in edit["errors"]), fault)
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"after an edit: median {median * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms")
    return tally


def score_nullable(server: Server, warnings: Path) -> Tally:
    """A warning counts as the same if it has the same id on the same line."""
    expected = {(it["path"], it["line"], it["id"]) for it in map(json.loads, warnings.read_text().splitlines())}
    answer = "\n".join(server.call("check", limit=0))
    lines = re.findall(r"^(.+) L(\d+):\d+ \w+ (CS86\d\d|CS87[67]\d|CS8597|CS8714|CS8825): ", answer, re.MULTILINE)
    found = {(path, int(line), code) for path, line, code in lines}
    tally = Tally()
    for warning in sorted(found):
        tally.add("precision", warning in expected, str(warning))
    for warning in sorted(expected):
        tally.add("recall", warning in found, str(warning))
    return tally


def beside_a_build(server: Server, project: Path, edits: Path) -> None:
    """Times `check` with `changed` and a warm `dotnet build` after the same edits, and prints the medians."""
    dotnet = str(Path(os.environ["DOTNET_ROOT"]) / "dotnet")
    build = [dotnet, "build", "--no-restore", str(project)]
    rows = list(map(json.loads, edits.read_text(encoding="utf-8").splitlines()))
    subprocess.run(build, check=True, capture_output=True)
    server.call("check", changed=True)
    for title, kind in (("a body edit", "harmless: repeat a statement"), ("a signature change", "add a parameter")):
        ours, theirs = [], []
        for edit in [row for row in rows if row["kind"] == kind][:3]:
            file = project.parent / edit["path"]
            original = file.read_bytes()
            try:
                file.write_bytes(edit["text"].encode())
                started = time.monotonic()
                server.call("check", changed=True)
                checked = time.monotonic()
                subprocess.run(build, check=False, capture_output=True)
                ours.append(checked - started)
                theirs.append(time.monotonic() - checked)
            finally:
                file.write_bytes(original)
        check, built = statistics.median(ours), statistics.median(theirs)
        print(
            f"after {title}: check {check * 1000:.0f} ms, dotnet build {built:.2f} s, {built / check:.0f} times sooner"
        )
    subprocess.run([dotnet, "build-server", "shutdown"], check=False, capture_output=True)
