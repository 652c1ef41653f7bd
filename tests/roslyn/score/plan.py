"""The work of a benchmark, written down once so that every server and Roslyn do the same."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from browse import BRIEF
from mcp import Server, ToolError

REPEATS = 5
EDITED_METHODS = 3
# A method that can take one more statement, and one more optional parameter.
METHOD = re.compile(
    r"^[ \t]*public (?![^(\n]*\b(?:override|partial|operator|class|struct|record)\b)[^(){};=\n]+ "
    r"(?P<name>\w+)(?:<[\w, ]+>)?\((?![^()]*\bparams\b)(?P<parameters>[^()/#]*)\)\s*\{",
    re.MULTILINE,
)


class Insertion(TypedDict):
    """It adds one reference to the type, so a stale answer shows. Lines and UTF-16 columns count from 0."""

    figure: str
    method: str
    line: int
    column: int
    text: str
    # A member with all of these words has to be bound again.
    words: list[str]


class Plan(TypedDict):
    selector: str
    name: str
    newName: str
    file: str
    repeats: int
    edits: list[Insertion]
    frameworks: dict[str, list[str]]


def read(path: str) -> Plan:
    plan: Plan = json.loads(Path(path).read_text(encoding="utf-8"))
    return plan


def root_of(workspace: Path) -> Path:
    return workspace if workspace.is_dir() else workspace.parent


def text_of(file: Path) -> str:
    """With its own line ends, and any bytes that are not UTF-8."""
    return file.read_bytes().decode("utf-8-sig", "surrogateescape")


def make(command: list[str], workspace: Path, selector: str) -> Plan:
    with Server(command) as server:
        try:
            brief = BRIEF.fullmatch(server.call("get_symbol", symbol=selector)[0].split("\n")[0])
        except ToolError as error:
            raise SystemExit(str(error)) from error
    declared = brief and re.search(r"\b(?:class|struct|record) ((?!class |struct )(\w+)(?:<.*?>)?)", brief["signature"])
    if not brief or not declared:
        raise SystemExit(f"{selector} does not select one class, struct or record")
    spelled, name = declared.groups()

    # A Razor component is edited in the C# file beside it.
    is_markup = not brief["path"].endswith(".cs")
    file = brief["path"] + ".cs" if is_markup else brief["path"]
    path = root_of(workspace) / file
    text = text_of(path) if path.is_file() else ""
    lines = range(text.count("\n") + 1) if is_markup else range(int(brief["start"]) - 1, int(brief["end"]))
    methods = [method for method in METHOD.finditer(text) if is_plain_code(text, method.start(), lines)]
    if len(methods) < EDITED_METHODS:
        raise SystemExit(f"{name} needs {EDITED_METHODS} public methods with a block to edit in {file}")
    # The middle one of each third, so that nobody picks easy ones.
    chosen = [methods[(2 * at + 1) * len(methods) // (2 * EDITED_METHODS)] for at in range(EDITED_METHODS)]

    def insertion(figure: str, method: re.Match[str], offset: int, inserted: str, words: list[str]) -> Insertion:
        before = text[:offset].split("\n")
        line, column = len(before) - 1, len(before[-1].encode("utf-16-le", "surrogatepass")) // 2
        return Insertion(figure=figure, method=method["name"], line=line, column=column, text=inserted, words=words)

    # No edit moves the place of a later one: none adds a line, and a body lies after its parameters.
    edits = []
    for at, method in enumerate(chosen):
        local = f"addedLocal{at}"
        edits.append(insertion("afterBodyEdit", method, method.end(), f" var {local} = typeof({spelled});", [local]))
    for method in chosen:
        parameter = f"{', ' if method['parameters'].strip() else ''}string addedParameter = nameof({spelled})"
        end = method.end("parameters")
        edits.append(insertion("afterSignatureChange", method, end, parameter, [name, method["name"]]))

    report = json.loads(subprocess.run([*command, "doctor", "--json"], stdout=subprocess.PIPE, check=False).stdout)
    return Plan(
        selector=selector,
        name=name,
        newName="Renamed" + name,
        file=file,
        repeats=REPEATS,
        edits=edits,
        frameworks={project["path"]: project["frameworks"] or [""] for project in report["projects"]},
    )


def is_plain_code(text: str, offset: int, lines: range) -> bool:
    """Within those lines, and under no `#if`."""
    directives = re.findall(r"^\s*#\s*(if|endif)\b", text[:offset], re.MULTILINE)
    return text.count("\n", 0, offset) in lines and directives.count("if") == directives.count("endif")


def apply(edit: Insertion, file: Path) -> None:
    lines = text_of(file).split("\n")
    units, at = lines[edit["line"]].encode("utf-16-le", "surrogatepass"), 2 * edit["column"]
    edited = units[:at] + edit["text"].encode("utf-16-le") + units[at:]
    lines[edit["line"]] = edited.decode("utf-16-le", "surrogatepass")
    encoding = "utf-8-sig" if file.read_bytes().startswith(b"\xef\xbb\xbf") else "utf-8"
    file.write_bytes("\n".join(lines).encode(encoding, "surrogateescape"))


@contextmanager
def restoring(file: Path) -> Iterator[None]:
    original = file.read_bytes()
    try:
        yield
    finally:
        file.write_bytes(original)
