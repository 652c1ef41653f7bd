"""Times the first answer about F# from the built-in tier, and fsautocomplete's own to the same question.

Both start as new processes, on one copy of the project without its packages, and are asked for the references of one
declaration. The restore that only fsautocomplete needs is not counted.
"""

from __future__ import annotations

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as Xml
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsp import LanguageServer
from mcp import Server

RUNS = 3
NO_FEEDS = "<configuration><packageSources><clear /></packageSources></configuration>"
# What needs a feed, or would leave the project without FSharp.Core.
DROPPED = {"PackageReference", "ProjectReference", "IsTrimmable", "DisableImplicitFSharpCoreReference"}
# Neither needs ICU then.
ENVIRONMENT = {**os.environ, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}


def restored_copy(project: Path, folder: Path) -> Path:
    dotnet = Path(os.environ["DOTNET_ROOT"], "dotnet")
    major = subprocess.check_output([dotnet, "--version"], cwd=folder, env=ENVIRONMENT, text=True).split(".")[0]
    copy = shutil.copytree(project.parent, folder / "copy", ignore=shutil.ignore_patterns("bin", "obj")) / project.name
    tree = Xml.parse(copy)
    for group in tree.getroot():
        for element in list(group):
            if element.tag in DROPPED:
                group.remove(element)
            elif element.tag in ("TargetFramework", "TargetFrameworks"):
                element.tag, element.text = "TargetFramework", f"net{major}.0"
    tree.write(copy)
    (folder / "nuget.config").write_text(NO_FEEDS)
    subprocess.run([dotnet, "restore", copy], cwd=folder, env=ENVIRONMENT, check=True, stdout=sys.stderr)
    return copy


def ask_fsautocomplete(program: str, project: Path, file: Path, position: dict[str, int]) -> tuple[float, int]:
    # The launcher from conda-forge finds the program through this variable.
    prefix = str(Path(shutil.which(program) or program).resolve().parent.parent)
    started, document = time.monotonic(), {"uri": file.as_uri()}
    with LanguageServer([program], project.parent, {**ENVIRONMENT, "CONDA_PREFIX": prefix}) as server:
        capabilities: dict[str, Any] = {"textDocument": {"publishDiagnostics": {}}}
        server.request("initialize", processId=None, rootUri=project.parent.as_uri(), capabilities=capabilities)
        server.send("initialized", {})
        server.request("fsharp/workspaceLoad", textDocuments=[{"uri": project.as_uri()}])
        opened = {**document, "languageId": "fsharp", "version": 1, "text": file.read_text(encoding="utf-8-sig")}
        server.send("textDocument/didOpen", {"textDocument": opened})
        server.wait_for("textDocument/publishDiagnostics")
        context = {"includeDeclaration": True}
        found = server.request("textDocument/references", textDocument=document, position=position, context=context)
        return time.monotonic() - started, len(found) - 1


def ask_built_in(command: list[str], symbol: str) -> tuple[float, str]:
    with Server(command) as server:
        header = server.call("find_references", symbol=symbol, related=False, limit=0)[0]
        return server.age(), header


def measure(command_for: Callable[[Path], list[str]], project: Path, symbol: str, program: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        copy = restored_copy(project, Path(folder).resolve())
        header = ask_built_in(command_for(copy), symbol)[1]
        brief = re.match(r"(.+?) L(\d+)-", header)
        assert brief, header
        file, name = copy.parent / brief[1], re.compile(rf"\b{re.escape(symbol.split('.')[-1])}\b")
        rows = list(enumerate(file.read_text(encoding="utf-8-sig").split("\n")))[int(brief[2]) - 1 :]
        position = next({"line": at, "character": word.start()} for at, row in rows if (word := name.search(row)))
        ours = statistics.median(ask_built_in(command_for(copy), symbol)[0] for _ in range(RUNS))
        answers = [ask_fsautocomplete(program, copy, file, position) for _ in range(RUNS)]
    theirs = statistics.median(seconds for seconds, _ in answers)
    return {
        "builtInSeconds": round(ours, 3),
        "fsautocompleteSeconds": round(theirs, 3),
        "timesSooner": round(theirs / ours, 1),
        "builtInUses": header.split("\n")[-1],
        "fsautocompleteUses": answers[0][1],
    }
