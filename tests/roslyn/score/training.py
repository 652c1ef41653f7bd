"""Everyday work on one workspace, for a binary that counts its branches. Nothing is written to the workspace."""

from __future__ import annotations

import re
from contextlib import suppress

from mcp import Server, ToolError
from renames import Refused, stage

TYPE_NAME = re.compile(r"\b(?:class|struct|interface|enum|type|module) (\w+)", re.IGNORECASE)
SEARCHES = 12
RENAMES = 2
# Each process loads again, and a load is most of what a user waits for.
PROCESSES = 4


def train(command: list[str]) -> None:
    for turn in range(PROCESSES):
        sdk = ["--no-sdk"] if turn % 2 else []
        with Server([*command, "--toolsets", "all", "--timeout", "0", *sdk]) as server:
            work(server, turn)
            # The counts are written when it ends by itself.
            server.close()


def work(server: Server, turn: int) -> None:
    listing = server.call("list_classes_in_namespace", kinds=["all"], limit=0)
    names = sorted(set(TYPE_NAME.findall("\n".join(listing))))
    if not names:
        raise SystemExit("the workspace has no type to train on")
    chosen = names[turn :: max(1, len(names) // SEARCHES)]
    for position, name in enumerate(chosen):
        # A name may be ambiguous, and a rename refused.
        with suppress(ToolError):
            server.call("find_references", symbol=name, limit=0)
            server.call("get_symbol", symbol=name)
        if position < RENAMES:
            with suppress(ToolError, Refused):
                stage(server, name, f"{name}Renamed", force=True)
                server.call("transaction_preview", limit=0)
                server.call("transaction_rollback")
    server.call("check", limit=0)
    if turn == 0:
        server.call("find_dead_code", limit=0)
        server.call("detect_antipatterns", limit=0)
