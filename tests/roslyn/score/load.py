"""A generated solution of any size, and a server under many concurrent calls during edits."""

from __future__ import annotations

import random
import re
import statistics
from pathlib import Path
from typing import Any

from mcp import Server

FILES_A_PROJECT = 40
METHODS_A_FILE = 20
EDITS = 9
CALLS = 10_000
AT_ONCE = 16
CALLS_AN_EDIT = 25

METHOD = """
    /// <summary>Totals the items above a limit.</summary>
    public int Total{index}(IReadOnlyList<Item{project}> items, int limit = {index})
    {{
        var total = _inner.Total{index}(new List<Item{below}>(), limit);
        foreach (var item in items.Where(candidate => candidate.Price > limit))
        {{
            total += item.Price * item.Count + {salt};
        }}

        return total;
    }}
"""


def service(project: int, file: int, salt: int = 0, extra: str = "") -> str:
    """250 lines. A project uses the one at half its number, so references form a tree."""
    below = project // 2
    methods = "".join(METHOD.format(index=n, project=project, below=below, salt=salt) for n in range(METHODS_A_FILE))
    usings = f"using System.Collections.Generic;\nusing System.Linq;\nusing P{below};\n\nnamespace P{project};\n\n"
    inner = f"    private readonly Service{below}x{file} _inner = null!;{extra}\n"
    return f"{usings}public class Service{project}x{file} : IService\n{{\n{inner}{methods}}}\n"


def generate(root: Path, projects: int) -> Path:
    for project in range(projects):
        folder = root / f"P{project}"
        folder.mkdir(parents=True)
        below = project // 2
        reference = f'<ProjectReference Include="../P{below}/P{below}.csproj" />' if project else ""
        (folder / f"P{project}.csproj").write_text(
            '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>'
            f"</PropertyGroup><ItemGroup>{reference}</ItemGroup></Project>"
        )
        shared = "" if project else "public interface IService;\n"
        (folder / "Item.cs").write_text(f"{shared}public record Item{project}(int Price, int Count);\n")
        for file in range(FILES_A_PROJECT):
            (folder / f"Service{file}.cs").write_text(service(project, file))
    entries = "".join(f'<Project Path="P{n}/P{n}.csproj" />' for n in range(projects))
    (root / "All.slnx").write_text(f"<Solution>{entries}</Solution>")
    return root / "All.slnx"


def add_statement(file: Path, statement: str) -> None:
    """To the first method of a service."""
    file.write_text(file.read_text().replace("return total;", f"{statement} return total;", 1))


def add_parameter(file: Path, method: int, parameter: str) -> None:
    last = f"int limit = {method}"
    file.write_text(file.read_text().replace(f"{last})", f"{last}, {parameter})", 1))


def proved(references: list[str]) -> int:
    counts = re.search(r"^([\d,]+) proved", references[0], re.MULTILINE)
    if not counts:
        raise SystemExit(f"no count of references in {references[0]}")
    return int(counts[1].replace(",", ""))


def scale(server: Server, root: Path, projects: int) -> dict[str, float]:
    """Every file implements IService, so only the first page of its references is asked for.

    The edits are in the project that all others depend on. Each adds a reference, which the answer must count.
    """
    types = len(server.call("list_classes_in_namespace", kinds=["all"], limit=0))
    figures = {"projects": projects, "types": types, "typesListed": server.age_at_reply}
    count = proved(server.call("find_references", symbol="IService"))
    figures["firstReferences"] = server.round_trip

    def seconds_to_one_more() -> float:
        nonlocal count
        count += 1
        if proved(server.call("find_references", symbol="IService")) != count:
            raise SystemExit("the answer lacks the reference that an edit added")
        return server.round_trip

    after_body_edit, after_signature_change = [], []
    for file in range(EDITS):
        add_statement(root / f"P0/Service{file}.cs", "_ = typeof(IService);")
        after_body_edit.append(seconds_to_one_more())
    for file in range(EDITS):
        add_parameter(root / f"P0/Service{file}.cs", file, "IService added = null")
        after_signature_change.append(seconds_to_one_more())
    return figures | {
        "afterFirstBodyEdit": after_body_edit[0],
        "afterBodyEdit": statistics.median(after_body_edit),
        "afterSignatureChange": statistics.median(after_signature_change),
        "peakRssMb": server.peak_rss_mb(),
        "lines": sum(file.read_bytes().count(b"\n") for file in root.rglob("*.cs")),
    }


def stress(server: Server, root: Path, projects: int) -> dict[str, Any]:
    """Keeps AT_ONCE calls in flight. Edits change bodies, members and the set of files."""
    choose = random.Random(0)

    def call() -> tuple[str, dict[str, Any]]:
        project, file = choose.randrange(projects), choose.randrange(FILES_A_PROJECT)
        name = f"Service{project}x{file}"
        member = f"{name}.Total{choose.randrange(METHODS_A_FILE)}"
        calls: list[tuple[str, dict[str, Any]]] = [
            ("find_references", {"symbol": member}),
            ("find_references", {"symbol": name}),
            ("get_call_graph", {"symbol": member, "direction": "callees"}),
            ("get_symbol", {"symbol": name, "view": "api"}),
            ("get_type_hierarchy", {"symbol": name}),
            ("find_symbol", {"query": name}),
            ("get_outline", {"path": f"P{project}/Service{file}.cs"}),
            ("list_classes_in_folder", {"folderPath": f"P{project}"}),
            ("search_regex", {"path": f"P{project}", "pattern": "record"}),
            ("server_status", {}),
        ]
        return choose.choice(calls)

    def edit(turn: int) -> None:
        project, file = choose.randrange(projects), choose.randrange(FILES_A_PROJECT)
        folder = root / f"P{project}"
        if turn % 10 == 0:
            (folder / "Extra.cs").write_text(f"class Extra{turn};")
            return
        (folder / "next.tmp").write_text(service(project, file, turn, f" int _f{turn};" if turn % 3 == 0 else ""))
        (folder / "next.tmp").replace(folder / f"Service{file}.cs")

    failures: list[str] = []
    memory = []
    for sent in range(CALLS + AT_ONCE):
        if sent >= AT_ONCE:
            reply = server.next_reply()
            if "error" in reply or reply["result"].get("isError"):
                failures.append(str(reply)[:200])
        if sent < CALLS:
            if sent % CALLS_AN_EDIT == 0:
                edit(sent // CALLS_AN_EDIT)
            tool, arguments = call()
            server.start("tools/call", name=tool, arguments=arguments)
        if sent % (CALLS // 10) == 0 and sent:
            memory.append(round(server.peak_rss_mb()))
    return {"calls": CALLS, "failures": len(failures), "firstFailures": failures[:3], "peakRssMbByTenth": memory}
