"""Packs, restores and builds tests/fixtures/restored with the real SDK, and judges the answers at each stage."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import references
import renames
from mcp import Server
from tally import Tally
from truth import Dump, Truth

STAGES = ["restored", "built", "damaged", "renames"]
GROUPS = ("types", "members", "supplied")
BUILT_SHARES = {
    **{f"{group}.precision": 0.9999 for group in GROUPS},
    **{f"{group}.recall": 0.999 for group in GROUPS},
    "uses.proved": 0.999,
}
RENAME_SHARES = {"accepted.fresh": 0.8, "answered": 1, "onlyNamesChanged": 1, "noNewError": 1, "boundAsBefore": 1}
SDK_SETTINGS = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY": "0",
}
WORD = re.compile(rb"(\w+)")


class Solution:
    """The fixture in a folder of its own, with its feed and its package cache beside it."""

    def __init__(self, fixture: Path, folder: Path, packs: Path) -> None:
        shutil.copytree(fixture, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("bin", "obj"))
        self.folder = folder
        self.root = folder / "solution"
        self.file = self.root / "Depot.slnx"
        self.cache = folder / "cache"
        (self.root / ".git").mkdir()
        (folder / "feed").mkdir()
        (folder / "nuget.config").write_text(
            f'<configuration><packageSources><clear /><add key="feed" value="feed" />'
            f'<add key="packs" value="{packs}" /></packageSources></configuration>'
        )
        # The SDK, the oracle and the server all inherit these.
        os.environ.update(SDK_SETTINGS, NUGET_PACKAGES=str(self.cache))

    def dotnet(self, *arguments: str) -> None:
        program = Path(os.environ["DOTNET_ROOT"], "dotnet")
        quiet = ["-v:q", "-m:1", "-nodeReuse:false", "-p:UseSharedCompilation=false", "-p:NuGetAudit=false"]
        done = subprocess.run([program, *arguments, *quiet], cwd=self.folder, stdout=subprocess.PIPE, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{done.stdout.decode()}\n`dotnet {' '.join(arguments)}` failed")

    def restore(self) -> None:
        feed = str(self.folder / "feed")
        self.dotnet("pack", "packages/Packages.slnx", "--output", feed)
        self.dotnet("pack", "packages/Acme.Units", "--output", feed, "-p:Version=2.0.0")
        self.dotnet("restore", str(self.file))

    def build(self) -> None:
        self.dotnet("build", str(self.file), "--no-restore")

    def dump(self) -> Dump:
        """Of the sources as they are. Roslyn gets a copy, so that it leaves nothing here for the server to find."""
        copy = self.folder / "judged"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns("bin", "obj"))
        dump = self.folder / "dump.jsonl"
        with dump.open("w") as output:
            subprocess.run([renames.ORACLE, "dump", copy / self.file.name, "--strict"], stdout=output, check=True)
        return Dump(str(dump))


@contextmanager
def altered(files: list[Path], alter: Callable[[bytes], bytes | None]) -> Iterator[None]:
    """Meanwhile each file has the content that `alter` makes of it, or is missing."""
    if not files:
        raise SystemExit("there is no file to alter")
    saved = [(file, file.read_bytes(), file.stat()) for file in files]
    for file, content, _ in saved:
        changed = alter(content)
        if changed == content:
            raise SystemExit(f"altering {file} changes nothing")
        if changed is None:
            file.unlink()
        else:
            file.write_bytes(changed)
    try:
        yield
    finally:
        for file, content, status in saved:
            file.write_bytes(content)
            os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def apply_together(all_edits: list[renames.Edits]) -> None:
    """Each rename started from the files as they are now, and replaced only words."""
    for file in {file for edits in all_edits for file in edits}:
        original = WORD.split(file.read_bytes())
        merged = list(original)
        for renamed in (WORD.split(edits[file]) for edits in all_edits if file in edits):
            for index, (old, new) in enumerate(zip(original, renamed, strict=True)):
                if new != old:
                    merged[index] = new
        file.write_bytes(b"".join(merged))


class Trial:
    def __init__(self, solution: Solution, command: list[str], show: int) -> None:
        self.solution = solution
        self.command = command
        self.show = show
        self.faults: list[str] = []
        self.state = ""
        self.started = time.monotonic()

    def run(self, stages: list[str], rename_count: int, seed: int) -> bool:
        self.solution.restore()
        dump = self.solution.dump()
        if "restored" in stages:
            self.enter("restored, not built")
            self.require_nothing_wrong(dump.union())
        self.solution.build()
        if "built" in stages:
            self.judge_built(dump)
        if "damaged" in stages:
            self.judge_damage(dump.union())
        if "renames" in stages:
            self.judge_renames(rename_count, seed)
        self.enter(f"{len(self.faults)} faults")
        print("\n".join(self.faults))
        return not self.faults

    def enter(self, state: str) -> None:
        self.state = state
        print(f"\n[{time.monotonic() - self.started:3.0f} s] {state}", flush=True)

    def fault(self, what: str) -> None:
        self.faults.append(f"{self.state}: {what}")

    def require(self, tally: Tally, needs: dict[str, float]) -> None:
        for shortfall in tally.shortfalls(needs):
            self.fault(shortfall)

    def require_no_error(self, server: Server, must_be_clean: bool = False) -> None:
        answer = server.call("check", limit=0)
        print(answer[0].partition("\n")[0])
        if answer[0].startswith("verdict : errors"):
            print("\n".join(answer[1:]))
            self.fault("`check` reports an error")
        elif must_be_clean and not answer[0].startswith("verdict : clean"):
            print("\n".join(answer[1:]))
            self.fault("`check` does not say clean")

    def require_nothing_wrong(self, truth: Truth) -> None:
        """Where something is unknown an answer may be short, or marked `?`, but what it proves must be true."""
        with Server(self.command) as server:
            self.require_no_error(server)
            tally = references.score(server, truth, list)
        measures = [measure for measure in tally.shares() if measure.endswith(".precision")]
        tally.show(self.show, measures)
        # Without these two, a server that answers nothing would pass.
        self.require(tally, dict.fromkeys([*measures, "types.precision", "members.precision"], 1))

    def judge_built(self, dump: Dump) -> None:
        for framework in [None, *dump.frameworks()]:
            self.enter(f"built, under {framework or 'all frameworks'}")
            with Server([*self.command, "--framework", framework] if framework else self.command) as server:
                self.require_no_error(server, must_be_clean=framework is None)
                tally = references.score(server, dump.under(framework) if framework else dump.union(), list)
            tally.show(self.show, list(BUILT_SHARES))
            self.require(tally, BUILT_SHARES)

    def notes(self) -> set[str]:
        """What `doctor` warns of, and the notes under an answer that rests on packages and generated code."""
        doctor = [self.command[0], "doctor", "--json", *self.command[1:]]
        report = json.loads(subprocess.run(doctor, stdout=subprocess.PIPE, check=False).stdout)
        notes = {problem["reason"] for problem in report["problems"]}
        with Server(self.command) as server:
            blocks = server.call("check") + server.call("find_references", symbol="Depot.Core.Parcel.Code")
        return notes | {line for block in blocks for line in block.splitlines() if line.startswith("note")}

    def judge_damage(self, truth: Truth) -> None:
        root = self.solution.root
        healthy = self.notes()

        def judge(state: str, truth: Truth) -> None:
            self.enter(state)
            notes = self.notes() - healthy
            print("\n".join(sorted(notes)[:3]))
            if not notes:
                self.fault("nothing says so")
            self.require_nothing_wrong(truth)

        for name, files in {
            "PDBs": sorted(root.rglob("*.pdb")),
            "assets files": sorted(root.rglob("project.assets.json")),
            "assemblies of a package": sorted(self.solution.cache.glob("acme.units/2.0.0/**/*.dll")),
        }.items():
            with altered(files, lambda _: None):
                judge(f"missing {name}", truth)
            with altered(files, lambda content: content[: len(content) // 3]):
                judge(f"truncated {name}", truth)

        # The generator would now add a method that wins over an extension method.
        code = b'public string Code { get; set; } = "";'
        with_note = code + b" public string? Note { get; set; }"
        with altered([root / "Depot.Core/Parcel.cs"], lambda content: content.replace(code, with_note)):
            judge("stale PDBs", self.solution.dump().union())
        # So does the package's second version.
        with altered([root / "Depot.Legacy/Depot.Legacy.csproj"], lambda content: content.replace(b"1.0.0", b"2.0.0")):
            judge("stale assets file and package", self.solution.dump().union())

    def judge_renames(self, count: int, seed: int) -> None:
        self.enter(f"{count} renames")
        accepted: list[renames.Edits] = []
        options = ["--count", str(count), "--seed", str(seed), "--no-restore", "--strict", "--whole"]
        tally = renames.score(self.command, renames.Copy(self.solution.root, self.solution.file), options, accepted)
        tally.show(self.show)
        self.require(tally, RENAME_SHARES)
        self.enter(f"a real build with {len(accepted)} of those renames at once")
        apply_together(accepted)
        try:
            self.solution.build()
        except SystemExit as failure:
            print(failure)
            self.fault("it fails")
