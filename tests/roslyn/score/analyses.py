"""Times each analysis of a whole solution, from the start of a new process to the whole answer."""

from __future__ import annotations

from typing import Any

from mcp import Server


def measure(command: list[str], type_name: str) -> dict[str, float]:
    calls: dict[str, dict[str, Any]] = {
        "check": {},
        "detect_antipatterns": {"rules": ["all"]},
        "analyze_async": {},
        "find_dead_code": {"includePublic": True},
        "get_change_impact": {"symbol": type_name},
        "get_complexity_metrics": {},
        "detect_duplicates": {},
        "detect_circular_dependencies": {"scope": "types"},
        "get_architecture": {},
        "list_endpoints": {},
        "list_services": {},
    }

    def seconds(tool: str) -> float:
        with Server([*command, "--toolsets", "all", "--timeout", "0"]) as server:
            server.call(tool, limit=0, **calls[tool])
            return server.age()

    return {tool: seconds(tool) for tool in calls}
