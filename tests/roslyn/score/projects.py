"""Scores the project model: each project's framework, files and preprocessor symbols."""

from __future__ import annotations

import json
import subprocess

from tally import Tally
from truth import Truth


def score(command: list[str], truth: Truth) -> Tally:
    """`command` prints `doctor --json`. Projects that Roslyn did not load are not judged."""
    report = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    if not report:
        raise SystemExit(f"no report from {' '.join(command)}")
    ours = {project["path"]: project for project in json.loads(report)["projects"]}
    tally = Tally()
    for expected in truth.projects:
        path = expected["path"]
        tally.add("projects.recall", path in ours, path)
        if path not in ours:
            continue
        framework = ours[path]["framework"]
        if expected["framework"]:
            wrong = f"{path}: {framework} is not {expected['framework']}"
            tally.add("projects.framework", framework == expected["framework"], wrong)
        for field in ("files", "defines"):
            found, wanted = set(ours[path][field]), set(expected[field])
            if field == "files":  # the oracle leaves out whatever lies under a folder with one of these names
                found = {file for file in found if not {"bin", "obj"} & set(file.split("/"))}
            for item in sorted(found):
                tally.add(f"{field}.precision", item in wanted, f"{path}: {item}")
            for item in sorted(wanted):
                tally.add(f"{field}.recall", item in found, f"{path}: {item}")
    return tally
