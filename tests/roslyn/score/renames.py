"""Commits the seeded renames of `oracle/run renames` one at a time, has Roslyn judge each, and renames it back."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from mcp import Server, ToolError
from tally import Tally

ORACLE = Path(__file__).resolve().parent.parent / "oracle/run"
# The runtime's profiling and background collection cost more than they save on few cores.
THROUGHPUT = ["DOTNET_TieredPGO=0", "DOTNET_gcConcurrent=0", "DOTNET_GCgen0size=8000000"]
REFUSALS = ("invalid_args", "ambiguous", "conflict")
FAULTS = {"text": "onlyNamesChanged", "errors": "noNewError", "warnings": "noNewWarning", "bindings": "boundAsBefore"}
FAULTS_SHOWN = 3
# How the oracle says that a refused rename would break the build, or change what a name means.
ILLEGAL = ("a plain rename gives", "it is tied to", "it overrides a member")

Edits = dict[Path, bytes]  # the new content of each file that one rename changed


class Refused(Exception):
    """`rename_symbol` declined, for this reason."""


@dataclass
class Copy:
    root: Path
    project: Path

    def read(self) -> dict[Path, bytes]:
        files = (Path(folder, name) for folder, _, names in os.walk(self.root) for name in names)
        return {file: file.read_bytes() for file in files}

    def restore(self, originals: dict[Path, bytes]) -> list[str]:
        """Returns the files that differed."""
        now = self.read()
        differing = sorted(file for file in now.keys() | originals.keys() if now.get(file) != originals.get(file))
        for file in differing:
            if file in originals:
                file.write_bytes(originals[file])
            else:
                file.unlink()
        return [str(file.relative_to(self.root)) for file in differing]


def left_out(folder: str, names: list[str]) -> list[str]:
    caches = [name for name in names if Path(folder, name, "CACHEDIR.TAG").exists()]
    return [".git", "node_modules", "global.json", *caches]


@contextmanager
def scratch_copy(project: Path) -> Iterator[Copy]:
    """Of the whole checkout, since projects import files from above themselves. See also xtask's `Scratch`."""
    project = project.resolve(strict=True)
    folders = list(takewhile(lambda folder: not (folder / "CACHEDIR.TAG").exists(), project.parents))
    repositories = [folder for folder in folders if (folder / ".git").exists()]
    with_solution = [folder for folder in reversed(folders) if any(folder.glob("*.sln")) or any(folder.glob("*.slnx"))]
    checkout = [*repositories, *with_solution, project.parent][0]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "checkout")
        shutil.copytree(checkout, root, ignore=left_out)
        # Writes may then reach as far as in the original.
        (root / ".git").mkdir()
        yield Copy(root, root / project.relative_to(checkout))


@contextmanager
def editing_server(command: list[str]) -> Iterator[Server]:
    """Its journals go to a temporary folder, not among the user's."""
    with (
        tempfile.TemporaryDirectory() as state,
        Server(["env", f"XDG_STATE_HOME={state}", *command, "--toolsets", "all"]) as server,
    ):
        yield server


def stage(server: Server, symbol: str, new_name: str, force: bool = False) -> str:
    snapshot = server.call("transaction_start")[-1].rpartition("snapshot : ")[2]
    try:
        return server.call("rename_symbol", symbol=symbol, newName=new_name, force=force, expectedSnapshot=snapshot)[0]
    except ToolError as error:
        server.call("transaction_rollback")
        reason = str(error).removeprefix("rename_symbol: ")
        if reason.startswith(REFUSALS):
            raise Refused(reason.partition("\nnext:")[0]) from error
        raise


def rename(server: Server, symbol: str, new_name: str) -> None:
    stage(server, symbol, new_name)
    try:
        server.call("transaction_commit")
    except ToolError:
        server.call("transaction_rollback")
        raise


class Oracle:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self.seconds = 0.0

    def next_answer(self) -> Any:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return json.loads(line)
        raise SystemExit("the oracle ended early")

    def ask(self, **request: object) -> Any:
        started = time.monotonic()
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = self.next_answer()
        self.seconds += time.monotonic() - started
        return answer


def score(command: list[str], copy: Copy, options: list[str], kept: list[Edits] | None = None) -> Tally:
    """`options` are the oracle's. With `kept`, nothing is renamed back: the files are restored, and each rename to a
    fresh name is added to it."""
    tally = Tally()
    arguments = ["env", *THROUGHPUT, str(ORACLE), "renames", str(copy.project), *options]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        oracle = Oracle(process)
        plan = oracle.next_answer()
        print("builds: " + ", ".join(plan["builds"]), flush=True)
        if plan["leftOut"]:
            print("LEFT OUT: " + ", ".join(plan["leftOut"]), flush=True)
        count = len(plan["picks"])
        originals = copy.read()
        with editing_server(command) as server:
            for index, pick in enumerate(plan["picks"]):
                Round(tally, index, pick, kept).play(server, oracle, copy, originals)
            each, judging = server.age() / max(count, 1), oracle.seconds / max(count, 1)
    print(f"{each:.2f} s a rename, of which Roslyn took {judging:.2f} s")
    return tally


class Round:
    """One pick: renamed, judged and renamed back."""

    def __init__(self, tally: Tally, index: int, pick: dict[str, Any], kept: list[Edits] | None) -> None:
        self.tally, self.index, self.pick, self.kept = tally, index, pick, kept
        self.title = f"#{index} {pick['kind']} {pick['name']} to {pick['newName']} at {pick['symbol']}"

    def play(self, server: Server, oracle: Oracle, copy: Copy, originals: dict[Path, bytes]) -> None:
        failures = []
        try:
            rename(server, self.pick["symbol"], self.pick["newName"])
            self.count_acceptance(True)
            self.tally.add("accepted.legal", True, self.title)
            self.judge_and_rename_back(server, oracle, copy, originals)
        except Refused as refusal:
            self.count_acceptance(False)
            self.judge_refusal(oracle, str(refusal))
            self.require("refusalsWriteNothing", copy.restore(originals))
        except ToolError as error:
            failures.append(str(error))
            copy.restore(originals)
        self.require("answered", failures)

    def count_acceptance(self, is_accepted: bool) -> None:
        for measure in ["accepted", "accepted.fresh"] if self.pick["fresh"] else ["accepted"]:
            self.tally.add(measure, is_accepted, self.title)

    def judge_and_rename_back(self, server: Server, oracle: Oracle, copy: Copy, originals: dict[Path, bytes]) -> None:
        verdict = oracle.ask(pick=self.index)
        for field, measure in FAULTS.items():
            self.require(measure, verdict[field])
        if self.kept is not None:
            if self.pick["fresh"]:
                self.kept.append({file: now for file, now in copy.read().items() if now != originals.get(file)})
            copy.restore(originals)
            return
        faults = []
        try:
            rename(server, verdict["symbol"] or self.pick["symbol"], self.pick["name"])
        except Refused as refusal:
            faults.append(f"renaming back is refused: {refusal}")
        self.require("bytesRestored", faults + copy.restore(originals))

    def judge_refusal(self, oracle: Oracle, reason: str) -> None:
        verdict = oracle.ask(pick=self.index, refusal=reason)
        label = {True: "true", False: "UNTRUE", None: "UNDECIDED"}[verdict["isTrue"]]
        self.report("refused", [reason, f"{label}: {verdict['why']}"])
        if not verdict["why"].startswith(ILLEGAL):
            self.tally.add("accepted.legal", False, self.title)
        self.tally.add("refusalsDecided", verdict["isTrue"] is not None, self.title)
        if verdict["isTrue"] is not None:
            self.tally.add("refusalsTrue", verdict["isTrue"], self.title)

    def require(self, measure: str, faults: list[str]) -> None:
        self.tally.add(measure, not faults, self.title)
        if faults:
            self.report(f"NOT {measure} ({len(faults)})", faults[:FAULTS_SHOWN])

    def report(self, what: str, lines: list[str]) -> None:
        print("\n".join([f"{what}: {self.title}", *lines]).replace("\n", "\n    "), flush=True)
