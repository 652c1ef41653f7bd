"""Counts the instructions of each step of one session, under valgrind, on a generated solution.

The server has one core, no SDK and no environment, so a count depends on the binary and not on the machine's load.
"""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import load
from mcp import Server
from renames import stage

PROJECTS = 2
VARIED_FILES = 20
IDLE_SECONDS = 0.15
CALLGRIND = ["--tool=callgrind", "--dump-line=no", "--quiet"]

# The services of `load` are all alike. These use more of the language, and of the class library.
VARIED = """#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace P1.Varied@N;

public enum State { New, Paid, Sent }

public readonly record struct Money(decimal Amount, string Currency)
{
    public static Money operator +(Money left, Money right) => left with { Amount = left.Amount + right.Amount };
    public static implicit operator Money(int amount) => new(amount, "EUR");
}

public interface IStore<T> where T : class
{
    ValueTask<T?> FindAsync(Guid id, CancellationToken cancellation = default);
}

/// <summary>Sums each <see cref="Item0"/> of an order.</summary>
public sealed class Ledger(IStore<Item0> store) : IDisposable
{
    private readonly Dictionary<string, List<Item0>> _orders = new(StringComparer.Ordinal);
    private readonly SemaphoreSlim _gate = new(1, 1);

    public event EventHandler<Item0>? Added;

    public async Task<Money> AddAsync(string order, IEnumerable<Guid> ids, CancellationToken cancellation)
    {
        await _gate.WaitAsync(cancellation).ConfigureAwait(false);
        try
        {
            Money total = 0;
            foreach (var id in ids)
            {
                if (await store.FindAsync(id, cancellation) is not { Count: > 0 } item) continue;
                if (!_orders.TryGetValue(order, out var items)) _orders[order] = items = [];
                items.Add(item);
                total += item.Worth();
                Added?.Invoke(this, item);
            }

            return total;
        }
        catch (InvalidOperationException error) when (error.InnerException is null)
        {
            throw new ArgumentException($"{order} failed: {error.Message}", nameof(order));
        }
        finally
        {
            _gate.Release();
        }
    }

    public string Report(State state)
    {
        var rows = from order in _orders
                   let worth = order.Value.Sum(item => item.Worth())
                   orderby worth descending
                   select (Name: order.Key, Worth: worth);
        var text = new StringBuilder();
        foreach (var (name, worth) in rows.Take(@N + 1))
        {
            text.Append(name).Append(' ').AppendLine(Describe(worth));
        }

        return text.ToString();

        string Describe(int worth) => (state, worth) switch
        {
            (State.New, <= 0) => "empty",
            (State.Paid or State.Sent, _) => $"{worth,8:N0}",
            _ => string.Join(", ", _orders.Keys.GroupBy(key => key.Length).Select(group => group.First())),
        };
    }

    public void Dispose() => _gate.Dispose();
}

internal static class Items
{
    public static int Worth(this Item0 item) => checked(item.Price * item.Count);
}
"""


class Counter:
    """Asks callgrind for a dump, which also starts its count again."""

    def __init__(self, server: Server, folder: Path, vgdb: Path) -> None:
        self.server, self.folder, self.vgdb = server, folder, vgdb
        self.counts: dict[str, int] = {}

    def close_step(self, name: str) -> None:
        # What the server does after it has answered, such as freeing memory, belongs to the step too.
        while is_busy(self.server):
            pass
        ask = [str(self.vgdb), f"--vgdb-prefix={self.folder}/vgdb", f"--pid={self.server.process.pid}", "dump"]
        subprocess.run(ask, check=True, capture_output=True, timeout=60)
        dump = (self.folder / f"counts.{len(self.counts) + 1}").read_text(encoding="utf-8", errors="replace")
        total = re.search(r"^totals: (\d+)", dump, re.MULTILINE)
        if not total:
            raise SystemExit(f"callgrind's dump after the step '{name}' has no total")
        self.counts[name] = int(total[1])


def is_busy(server: Server) -> bool:
    """Watches it for a moment. On a loaded machine it may get no time meanwhile, but a thread then waits for a core."""
    before = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/stat")
    is_waiting = any(thread.read_text().rpartition(")")[2].split()[0] == "R" for thread in threads)
    return is_waiting or server.cpu_seconds() != before


def count(server_words: list[str], valgrind: Path) -> dict[str, int]:
    # The server makes one thread for each core that it may use.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        root = folder / "solution"
        solution = load.generate(root, PROJECTS)
        for number in range(VARIED_FILES):
            (root / f"P1/Varied{number}.cs").write_text(VARIED.replace("@N", str(number)))
        command = ["env", "-i", f"HOME={folder}", str(valgrind), *CALLGRIND]
        command += [f"--callgrind-out-file={folder}/counts", f"--vgdb-prefix={folder}/vgdb", *server_words]
        command += ["--workspace", str(solution), "--no-sdk", "--toolsets", "all", "--timeout", "0"]
        with Server(command) as server:
            counter = Counter(server, folder, valgrind.with_name("vgdb"))
            work(server, root, counter)
            return counter.counts


def work(server: Server, root: Path, counter: Counter) -> None:
    """Each answer is checked, since a server that gives up early would need few instructions."""
    edited = root / "P0/Service0.cs"

    def references() -> int:
        return load.proved(server.call("find_references", symbol="Item0", limit=0))

    def expect(is_met: bool, what: str) -> None:
        if not is_met:
            raise SystemExit(f"the workload needs {what}")

    types = server.call("list_classes_in_namespace", kinds=["all"], limit=0)
    expect(len(types) >= PROJECTS * load.FILES_A_PROJECT, "every type listed")
    counter.close_step("types listed")
    first = references()
    counter.close_step("first references")
    expect(references() == first, "the same answer twice")
    counter.close_step("the same query again")

    load.add_statement(edited, "_ = typeof(Item0);")
    expect(references() == first + 1, "the reference that a body gained")
    counter.close_step("references after a body edit")
    load.add_parameter(edited, 0, "Item0 added = null")
    expect(references() == first + 2, "the reference that a signature gained")
    counter.close_step("references after a signature change")

    verdict = server.call("check", severity="error")[0]
    expect(verdict.startswith("verdict : clean"), f"a clean check, not {verdict}")
    counter.close_step("check")
    stage(server, "Item1", "Renamed")
    expect("Renamed" in "".join(server.call("transaction_preview", limit=0)), "the rename in its preview")
    counter.close_step("rename, staged and previewed")
