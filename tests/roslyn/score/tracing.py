"""What a traced call costs through sharpscope, beside the least client that sends netcoredbg the same requests."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
from pathlib import Path
from typing import Any

from mcp import Server

ROUNDS = 5
ASSEMBLY = "bin/Debug/net10.0/Calls.dll"
TRACED_LINE = 3
FILES = {
    "nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>",
    "Calls.csproj": """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>
        <TargetFramework>net10.0</TargetFramework><UseAppHost>false</UseAppHost></PropertyGroup></Project>""",
    # The program times its own calls, so both clients are measured by the same clock. The first call warms up.
    "Calls.cs": """class Calls
{
    static int Traced(int number, string name) => number + name.Length;

    static void Main(string[] args)
    {
        int count = int.Parse(args[0]);
        Traced(0, "first");
        var clock = System.Diagnostics.Stopwatch.StartNew();
        for (int at = 0; at < count; at++) Traced(at, "next");
        System.Console.WriteLine($"took {clock.ElapsedMilliseconds} ms");
    }
}""",
}
TOOK = re.compile(r"took (\d+) ms")


class BareClient:
    def __init__(self, environment: dict[str, str]) -> None:
        command = [environment["NETCOREDBG_PATH"], "--interpreter=vscode"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.events: list[Any] = []

    def read(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        return json.loads(self.process.stdout.read(length + 2))

    def request(self, command: str, **arguments: Any) -> Any:
        assert self.process.stdin
        body = json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
        while (message := self.read())["type"] != "response":
            self.events.append(message)
        return message.get("body")

    def next_event(self) -> Any:
        return self.events.pop(0) if self.events else self.read()


def alone(folder: Path, count: int, environment: dict[str, str]) -> float:
    client = BareClient(environment)
    client.request("initialize", adapterID="coreclr")
    client.request("launch", program=str(folder / ASSEMBLY), args=[str(count)], cwd=str(folder))
    client.request("setBreakpoints", source={"path": str(folder / "Calls.cs")}, breakpoints=[{"line": TRACED_LINE}])
    client.request("setExceptionBreakpoints", filters=["all"])
    client.request("configurationDone")
    stops = 0
    while not (took := TOOK.search((event := client.next_event())["body"].get("output", ""))):
        if event["event"] == "stopped":
            stops, thread = stops + 1, event["body"]["threadId"]
            frame = client.request("stackTrace", threadId=thread)["stackFrames"][0]
            scope = client.request("scopes", frameId=frame["id"])["scopes"][0]
            client.request("variables", variablesReference=scope["variablesReference"])
            client.request("continue", threadId=thread)
    client.process.communicate()
    assert stops == count + 1, stops
    return int(took[1]) / count


def through(server: Server, count: int) -> float:
    server.call("trace_start", methods=["Calls.Traced"])
    server.call("debug_launch", program=ASSEMBLY, args=[str(count)])
    while (ending := server.call("breakpoint_wait", timeoutSeconds=60)[0]).startswith("state : running"):
        pass
    took, stopped = TOOK.search(ending + server.call("process_read_output")[0]), server.call("trace_stop")[0]
    assert took, ending
    assert f"after {count + 1} events" in stopped, stopped
    return int(took[1]) / count


def measure(command: list[str], folder: Path, count: int) -> dict[str, float]:
    folder.mkdir(exist_ok=True)
    if any(folder.iterdir()):
        raise SystemExit(f"{folder} is not empty")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    root = os.environ["DOTNET_ROOT"]
    environment = {**os.environ, "PATH": root + os.pathsep + os.environ["PATH"]}
    build = [str(Path(root, "dotnet")), "build", "--disable-build-servers"]
    subprocess.run(build, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with Server([*command, "--toolsets", "debug", "--trust"]) as server:
        rounds = [(alone(folder, count, environment), through(server, count)) for _ in range(ROUNDS)]
    adapter, ours = (statistics.median(column) for column in zip(*rounds, strict=True))
    added = [with_us - without for without, with_us in rounds]
    return {
        "adapterMs": adapter,
        "sharpscopeMs": ours,
        "addedMs": round(statistics.median(added), 3),
        "mostAddedMs": round(max(added), 3),
    }
