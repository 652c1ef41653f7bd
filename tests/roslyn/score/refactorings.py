"""Commits the seeded refactorings of `oracle/run refactorings`, and has Roslyn compile each that is accepted."""

from __future__ import annotations

import difflib
import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcp import Server, ToolError
from renames import ORACLE, REFUSALS, THROUGHPUT, Oracle, editing_server
from tally import Tally

KINDS = [
    "change_signature",
    "extract_method",
    "extract_interface",
    "introduce_variable",
    "inline_variable",
    "inline_method",
    "safe_delete",
    "move_member",
    "move_type",
    "sync_namespace",
    "make_async",
]
# Beside the legal picks, one for each so many that is not: it may be refused, but must not break the build.
LEGAL_PER_OTHER = 5
# Edits that are this many lines apart are compiled together.
LINES_APART = 12

Lines = list[str]


@dataclass
class Hunk:
    start: int
    end: int
    lines: Lines


@dataclass
class Step:
    """One accepted refactoring."""

    kind: str
    title: str
    hunks: dict[Path, list[Hunk]] = field(default_factory=dict)
    # Files that are compiled with no other step's edits: those that come or go, and those whose imports change.
    whole: dict[Path, str | None] = field(default_factory=dict)

    def paths(self) -> set[Path]:
        return self.hunks.keys() | self.whole.keys()

    def is_apart_from(self, other: Step) -> bool:
        if self.whole.keys() & other.paths() or other.whole.keys() & self.paths():
            return False
        shared = self.hunks.keys() & other.hunks.keys()
        pairs = ((a, b) for path in shared for a in self.hunks[path] for b in other.hunks[path])
        return all(a.end + LINES_APART < b.start or b.end + LINES_APART < a.start for a, b in pairs)


def text_of(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


class Sources:
    """The C# files under a folder, as they were at first."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.originals = {path: path.read_bytes() for path in self.paths()}

    def paths(self) -> list[Path]:
        return [path for path in self.root.rglob("*.cs") if not {"obj", "bin"} & set(path.parts)]

    def changes(self) -> dict[Path, str | None]:
        now = {path: path.read_bytes() for path in self.paths()}
        differing = (path for path in now.keys() | self.originals.keys() if now.get(path) != self.originals.get(path))
        return {path: text_of(now[path]) if path in now else None for path in sorted(differing)}

    def restore(self) -> None:
        for path in self.changes():
            if path in self.originals:
                path.write_bytes(self.originals[path])
            else:
                path.unlink()

    def lines(self, path: Path) -> Lines:
        return text_of(self.originals[path]).splitlines(keepends=True)

    def step(self, kind: str, title: str) -> Step:
        step = Step(kind, title)
        for path, text in self.changes().items():
            if text is None or path not in self.originals:
                step.whole[path] = text
                continue
            old, new = self.lines(path), text.splitlines(keepends=True)
            changes = [it for it in difflib.SequenceMatcher(None, old, new).get_opcodes() if it[0] != "equal"]
            if any(line.startswith("using ") for _, i, j, k, n in changes for line in old[i:j] + new[k:n]):
                step.whole[path] = text
            else:
                step.hunks[path] = [Hunk(i, j, new[k:n]) for _, i, j, k, n in changes]
        return step

    def with_steps(self, steps: list[Step]) -> dict[str, str | None]:
        files = {str(path): text for step in steps for path, text in step.whole.items()}
        for path in {path for step in steps for path in step.hunks}:
            lines = self.lines(path)
            for hunk in sorted((it for step in steps for it in step.hunks.get(path, [])), key=lambda it: -it.start):
                lines[hunk.start : hunk.end] = hunk.lines
            files[str(path)] = "".join(lines)
        return files


def add_lower_project(project: Path) -> None:
    """An empty project with the same settings, which this one refers to, for types to move to."""
    folder = project.parent.with_name(project.parent.name + ".Lower")
    lower = folder / f"{project.stem}.Lower.csproj"
    shutil.copytree(project.parent, folder, ignore=lambda _, names: [it for it in names if not is_setting(it)])
    claim = "[assembly: CLSCompliant(true)]"
    is_compliant = any(claim.encode() in path.read_bytes() for path in project.parent.rglob("*.cs"))
    own_code = "[assembly: System.CLSCompliant(true)]\n" if is_compliant else ""
    (folder / "Lower.cs").write_text(f"// Types move here.\n{own_code}", encoding="utf-8")
    text = project.read_text(encoding="utf-8-sig")
    name = (
        f"<PropertyGroup><AssemblyName>{lower.stem}</AssemblyName><PackageId>{lower.stem}</PackageId></PropertyGroup>"
    )
    own_sources = "<Compile Remove='@(Compile)' /><Compile Include='*.cs' />"
    no_items = f"<ItemGroup>{own_sources}<EmbeddedResource Remove='**' /><Using Remove='@(Using)' /></ItemGroup>"
    lower.write_text(re.sub(r"</Project>\s*$", f"{name}{no_items}</Project>", text), encoding="utf-8")
    reference = f"<ItemGroup><ProjectReference Include='../{folder.name}/{lower.name}' /></ItemGroup>"
    project.write_text(re.sub(r"</Project>\s*$", f"{reference}</Project>", text), encoding="utf-8")


def is_setting(name: str) -> bool:
    return name.endswith((".props", ".targets", ".snk", ".ruleset"))


@contextmanager
def oracle_of(project: Path, options: list[str]) -> Iterator[Oracle]:
    arguments = ["env", *THROUGHPUT, str(ORACLE), "refactorings", str(project), *options]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        oracle = Oracle(process)
        print("builds: " + ", ".join(oracle.next_answer()["builds"]), flush=True)
        yield oracle


def apply(server: Server, folder: Path, pick: dict[str, Any]) -> str | None:
    """Commits it, or returns why it is refused."""
    if pick["Moves"]:
        source, destination = (folder / path for path in pick["Moves"])
        destination.parent.mkdir()
        source.rename(destination)
    snapshot = server.call("transaction_start")[-1].rpartition("snapshot : ")[2]
    try:
        server.call(pick["Tool"], **pick["Arguments"], expectedSnapshot=snapshot)
    except ToolError as error:
        server.call("transaction_rollback")
        reason = str(error).removeprefix(f"{pick['Tool']}: ")
        if not reason.startswith((*REFUSALS, "not_found")):
            raise
        return reason.partition("\nnext:")[0]
    server.call("transaction_commit")
    return None


def title_of(pick: dict[str, Any]) -> str:
    return f"{pick['Tool']} {json.dumps(pick['Arguments'])}"


def count_both(tally: Tally, measure: str, kind: str, title: str, fault: str | None) -> None:
    """For its kind, and for all kinds."""
    tally.add(measure, fault is None, kind)
    tally.add(f"{measure}.{kind}", fault is None, f"{title}\n{fault}".replace("\n", "\n        "))


def picks(oracle: Oracle, kind: str, count: int) -> Iterator[dict[str, Any]]:
    left = {True: count, False: count // LEGAL_PER_OTHER}
    while left[True] and (pick := oracle.ask(pick=kind)["pick"]):
        if left[pick["IsLegal"]]:
            left[pick["IsLegal"]] -= 1
            yield pick


def score(command: list[str], project: Path, options: list[str], kinds: list[str], count: int) -> Tally:
    """Each starts from the original code."""
    if kinds == ["move_type"]:
        return score_moves(command, project, options, count)
    tally, steps = Tally(), []
    sources = Sources(project.parent)
    with oracle_of(project, options) as oracle:
        with editing_server(command) as server:
            for kind in kinds:
                started = time.monotonic()
                steps += try_each(server, project.parent, sources, picks(oracle, kind, count), tally)
                print(f"{kind}: {time.monotonic() - started:.1f} s", flush=True)
        judge_all(oracle, sources, steps, tally)
        print(f"Roslyn took {oracle.seconds:.0f} s")
    return tally


def score_moves(command: list[str], project: Path, options: list[str], count: int) -> Tally:
    """Few types need nothing of their project. So they go in waves, and those that have gone make way for others."""
    tally = Tally()
    tried: set[str] = set()
    add_lower_project(project)
    with oracle_of(project, options) as oracle, editing_server(command) as server:
        while count:
            sources = Sources(project.parent.parent)
            wave = list(picks(oracle, "move_type", count + len(tried)))
            new = [pick for pick in wave if moved_name(pick) not in tried][:count]
            steps = try_each(server, project.parent, sources, new, tally)
            judge_all(oracle, sources, steps, tally)
            count -= sum(pick["IsLegal"] for pick in new)
            # A move that could not be kept beside the others is made again, and not counted again.
            left_over = [pick for pick in wave if pick["IsLegal"] and moved_name(pick) in tried]
            tried |= {moved_name(pick) for pick in new if pick["IsLegal"]}
            kept = apart(steps + try_each(server, project.parent, sources, left_over, Tally()))
            if not kept:
                break
            files = sources.with_steps(kept)
            write(files)
            oracle.ask(files=files, keep=True)
    return tally


def moved_name(pick: dict[str, Any]) -> str:
    """The oracle names the new file for the type, with a number."""
    return Path(pick["Arguments"]["toFile"]).stem.rstrip("0123456789")


def write(files: dict[str, str | None]) -> None:
    for path, text in files.items():
        if text is None:
            Path(path).unlink()
        else:
            Path(path).write_bytes(text.encode())


def try_each(
    server: Server, folder: Path, sources: Sources, chosen: Iterable[dict[str, Any]], tally: Tally
) -> list[Step]:
    """Returns those that are accepted, and leaves the code as it was."""
    steps = []
    for pick in chosen:
        refusal = apply(server, folder, pick)
        if pick["IsLegal"]:
            count_both(tally, "accepted", pick["Tool"], title_of(pick), refusal)
        if refusal is None:
            steps.append(sources.step(pick["Tool"], title_of(pick)))
        sources.restore()
    return steps


def apart(steps: list[Step]) -> list[Step]:
    """Some of them that can be made together."""
    batch: list[Step] = []
    for step in steps:
        if all(step.is_apart_from(other) for other in batch):
            batch.append(step)
    return batch


def judge_all(oracle: Oracle, sources: Sources, steps: list[Step], tally: Tally) -> None:
    while steps:
        batch = apart(steps)
        steps = [step for step in steps if not any(step is it for it in batch)]
        steps += judge(oracle, sources, batch, tally)


def judge(oracle: Oracle, sources: Sources, batch: list[Step], tally: Tally) -> list[Step]:
    """Compiles the whole solution with all the steps, in every build. Returns those that have to be compiled again."""
    errors = oracle.ask(files=sources.with_steps(batch))["errors"]
    if not errors or len(batch) == 1:
        for step in batch:
            count_both(tally, "compiles", step.kind, step.title, errors[0]["text"] if errors else None)
        return []
    paths = sorted({error["path"] for error in errors if error["path"]})
    suspects = [step for step in batch if any(str(path) in paths for path in step.paths())]
    guilty = []
    for step in suspects:
        own = oracle.ask(files=sources.with_steps([step]), only=paths, build=errors[0]["build"])["errors"]
        if own:
            count_both(tally, "compiles", step.kind, step.title, own[0]["text"])
            guilty.append(step)
    if guilty:
        return [step for step in batch if not any(step is it for it in guilty)]
    # Two steps have met, or one breaks a file that it does not edit.
    first = suspects[: (len(suspects) + 1) // 2] if 0 < len(suspects) < len(batch) else batch[: len(batch) // 2]
    second = [step for step in batch if not any(step is it for it in first)]
    return judge(oracle, sources, first, tally) + judge(oracle, sources, second, tally)


def in_a_row(command: list[str], project: Path, options: list[str], kinds: list[str], count: int) -> Tally:
    """Each starts from the one before, and all stay in the project's own files, for its tests to be run on."""
    tally, accepted, turn = Tally(), 0, 0
    sources = Sources(project.parent)
    with oracle_of(project, options) as oracle, editing_server(command) as server:
        while accepted < count and turn < count * len(kinds):
            pick = oracle.ask(pick=kinds[turn % len(kinds)])["pick"]
            while pick and not pick["IsLegal"]:
                pick = oracle.ask(pick=pick["Tool"])["pick"]
            turn += 1
            if pick and apply(server, project.parent, pick) is None:
                accepted += 1
                print(title_of(pick), flush=True)
            oracle.ask(files={str(path): text for path, text in sources.changes().items()}, keep=True)
            sources = Sources(project.parent)
    tally.add("inARow", accepted == count, f"only {accepted} were accepted")
    return tally
