"""Prints the tables of docs/benchmarks.md:  measure.py PROGRAM [TABLE]..."""

import csv
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import coupled_peer
import make_suite
import peers

Rows = Iterator[Sequence[object]]


@dataclass
class Run:
    answer: Any
    seconds: float
    processor_seconds: float
    megabytes: int


@dataclass
class Bench:
    program: str
    scratch: Path

    def suite(self, family: str, tests: int, seed: int = 1) -> Path:
        folder = self.scratch / f"{family}-{tests}-{seed}"
        make_suite.write(family, tests, seed, folder)
        return folder

    def run(self, *arguments: object, threads: int = 2) -> Run:
        """Runs on just `threads` cores."""
        cores, began = sorted(os.sched_getaffinity(0))[:threads], time.monotonic()
        command = [
            "taskset",
            "-c",
            ",".join(map(str, cores)),
            "time",
            "-f",
            "%U %S %M",
            self.program,
            *map(str, arguments),
            "--json",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        user, system, kilobytes = map(float, done.stderr.split()[-3:])
        return Run(json.loads(done.stdout), time.monotonic() - began, user + system, int(kilobytes) // 1024)

    def plan(self, folder: Path, limit: float, *flags: object, threads: int = 2) -> Run:
        return self.run("plan", folder, "--time-limit", limit, *flags, threads=threads)

    def cost_of(self, folder: Path, order: list[str]) -> int:
        return int(self.run("cost", folder, "--order", ",".join(order)).answer["seconds"])


def cost(run: Run) -> str:
    return f"{run.answer['seconds']:,}" + (f", proved in {run.seconds:.2f} s" if run.answer["proved"] else "")


def techniques(bench: Bench) -> Rows:
    names = ["auto", "permutation", "greedy", "annealing", "genetic"]
    yield ["Suite", "Limit", "As listed", "Bound", *names, "CP-SAT, 10 s"]
    cases = [("phone", 28, 2), ("web", 20, 2), ("phone", 40, 10), ("phone", 100, 2), ("web", 100, 2), ("phone", 300, 5)]
    for family, tests, limit in cases:
        folder = bench.suite(family, tests)
        runs = [bench.plan(folder, limit, "--technique", name) for name in names]
        peer = peers.cpsat(peers.Suite(folder), 10)
        figures = [f"{runs[0].answer[key]:,}" for key in ("listed_seconds", "lower_bound")]
        yield [
            f"{family} {tests}",
            f"{limit} s",
            *figures,
            *map(cost, runs),
            f"{peer[0]:,}{', proved' * peer[1]}" if peer else "none",
        ]


def stateless(bench: Bench) -> Rows:
    yield ["Suite", "Limit", "Bound", "auto", "LKH", "LKH's time"]
    for family, tests, limit in [
        ("phone", 100, 0.2),
        ("web", 100, 0.2),
        ("phone", 300, 1),
        ("web", 300, 1),
        ("phone", 1000, 10),
    ]:
        folder = bench.suite(family, tests)
        run, began = bench.plan(folder, limit, "--model", "stateless"), time.monotonic()
        peer = peers.lkh(peers.Suite(folder))
        yield [
            f"{family} {tests}",
            f"{limit} s",
            f"{run.answer['lower_bound']:,}",
            cost(run),
            f"{peer:,}",
            f"{time.monotonic() - began:.1f} s",
        ]


def growth(bench: Bench) -> Rows:
    yield ["Suite", "Limit", "Time in all", "Memory", "Under as listed", "Above the bound", "Dearer on one core"]
    for tests, limit in [(100, 1), (1000, 1), (5000, 1), (10000, 10), (20000, 10)]:
        two, one = (bench.plan(bench.suite("phone", tests), limit, threads=threads) for threads in (2, 1))
        found = two.answer["seconds"]
        shares = [
            1 - found / two.answer["listed_seconds"],
            found / two.answer["lower_bound"] - 1,
            one.answer["seconds"] / found - 1,
        ]
        yield [
            f"phone {tests:,}",
            f"{limit} s",
            f"{two.seconds:.1f} s",
            f"{two.megabytes} MB",
            *(f"{share:.1%}" for share in shares),
        ]


def sharing(bench: Bench) -> Rows:
    folder, budget = bench.suite("phone", 300), 8 * 3600
    rows = {row["id"]: row for row in csv.DictReader((folder / "tests.csv").read_text().splitlines())}
    steps = [
        step
        for setup in bench.plan(folder, 10).answer["setup_groups"]
        for group in setup["groups"]
        for step in group["steps"]
    ]
    order = [step["test"] for step in steps]

    def whole(ids: list[str]) -> int:
        return int(bench.run("cost", folder, "--order", ",".join(ids)).answer["seconds"]) + sum(
            int(rows[i]["duration"]) for i in ids
        )

    def priority(ids: list[str]) -> int:
        return sum(int(rows[i]["priority"]) for i in ids)

    quarters: list[list[str]] = [[], [], [], []]
    spent, total = 0, whole(order)
    for step in steps:
        quarters[4 * spent // total].append(step["test"])
        spent += step["seconds"] + int(rows[step["test"]]["duration"])
    taken: list[str] = []
    for candidate in sorted(rows, key=lambda i: -int(rows[i]["priority"]) / int(rows[i]["duration"])):
        more = sorted([*taken, candidate], key=order.index)
        taken = more if whole(more) <= budget else taken
    finishes = [plan["finish_seconds"] for plan in bench.plan(folder, 10, "--testers", 4).answer["testers"]]
    left_out = bench.plan(folder, 10, "--budget", budget).answer["left_out"]
    yield ["Job", "Runorder", "Baseline"]
    yield ["Four testers: last finish", f"{max(finishes):,} s", f"{max(map(whole, quarters)):,} s"]
    yield ["Four testers: first finish", f"{min(finishes):,} s", f"{min(map(whole, quarters)):,} s"]
    yield ["Time box of 8 h: priority", priority(order) - priority(left_out), priority(taken)]
    with_recipes = bench.plan(bench.suite("coupled", 10_000), 10, "--budget", budget).answer
    yield ["Time box of 8 h on 10,000 `coupled` tests: filled", f"{with_recipes['finish_seconds'] / budget:.1%}", ""]


def inside(bench: Bench) -> Rows:
    folders = [str(bench.suite("phone", tests)) for tests in (1000, 20000)]
    lines = subprocess.run([bench.program, "benchmark", *folders], capture_output=True, text=True, check=True).stdout
    yield ["Job", "Measured"]
    yield from (line.split("\t") for line in lines.splitlines())


def on_real_suites(bench: Bench) -> Rows:
    """`RUNORDER_REAL` names a folder of suites, each with the sheets of two readings in `careful` and `quick`."""
    yield ["Suite", "Tests", "As listed", "Planned", "Jumps", "Above the bound", "Planned by the quick reading"]
    for suite in folders_in("RUNORDER_REAL", "*/careful"):
        own, other = (bench.plan(reading, 10).answer for reading in (suite, suite.with_name("quick")))
        yield [
            suite.parent.name,
            len(own["order"]),
            f"{own['listed_seconds']:,}",
            f"{own['seconds']:,}",
            own["jumps"],
            "proved" if own["proved"] else f"{own['seconds'] / own['lower_bound'] - 1:.1%}",
            f"{bench.cost_of(suite, other['order']):,}",
        ]


def recipes(bench: Bench) -> Rows:
    yield ["Suite", "As listed", "Planned without them", "Planned with them"]
    for suite in [Path("assets/examples/shop"), *(bench.suite("coupled", tests) for tests in (40, 100, 10000))]:
        plain = bench.scratch / f"{suite.name}-plain"
        make_suite.write_uncoupled(suite, plain)
        answer = bench.plan(suite, 5).answer
        without = bench.cost_of(suite, bench.plan(plain, 5).answer["order"])
        yield [suite.name, *(f"{seconds:,}" for seconds in (answer["listed_seconds"], without, answer["seconds"]))]


def proofs(bench: Bench) -> Rows:
    """Suites with recipes and waits. `RUNORDER_DRAFTED` names a folder of further suites."""
    yield ["Suite", "Cost", "Bound", "Ties", "Processor time", "CP-SAT, 10 s", "Its bound"]
    synthetic = [bench.suite("coupled", *size) for size in [(20, 1), (20, 2), (28, 1)]]
    for suite in [Path("assets/examples/shop"), *synthetic, *folders_in("RUNORDER_DRAFTED", "*")]:
        run, of_the_peer = bench.plan(suite, 10), ["", ""]
        groups = [group for setup in run.answer["setup_groups"] for group in setup["groups"]]
        is_counted = all(group["ties_exact"] for group in groups)
        ties = f"{math.prod(int(group['ties']) for group in groups):,}" if is_counted else "not counted"
        if suite in synthetic:
            peer = coupled_peer.cpsat(suite, 10)
            of_the_peer = [f"{bench.cost_of(suite, peer.order):,}", f"{peer.bound:,}"] if peer else ["none", ""]
        figures = [f"{run.answer[key]:,}" for key in ("seconds", "lower_bound")]
        yield [suite.name, *figures, ties, f"{run.processor_seconds:.1f} s", *of_the_peer]


def parts(bench: Bench) -> Rows:
    """The table of docs/search.md. `RUNORDER_WITHOUT` switches one part of the search off."""
    yield ["Without", "Suite", "Limit", "The cost rises by", "The bound falls by"]
    synthetic = [
        ("ruin_and_recreate", "web", 300, "stateful", 1),
        ("reinsertion", "phone", 1000, "stateful", 3),
        ("row", "web", 1000, "stateful", 3),
        ("successive_halving", "web", 200, "stateful", 2),
        ("blocks", "web", 1000, "stateful", 3),
        ("edge_assembly", "web", 300, "stateless", 1),
        ("ejection_chain", "web", 300, "stateless", 1),
        ("segment_exchange", "mixed", 300, "stateless", 1),
        ("coupled_halving", "coupled", 100, "stateful", 3),
        ("crossings", "coupled", 1000, "stateful", 1),
        ("gilmore_gomory", "phone", 5000, "stateful", 1),
        ("parts", "web", 300, "stateful", 1),
        ("held_karp", "web", 300, "stateless", 1),
        ("patterns", "coupled", 40, "stateful", 2),
    ]
    cases = [(part, bench.suite(family, tests), model, limit) for part, family, tests, model, limit in synthetic]
    for instance in folders_in("RUNORDER_TSPLIB", "rbg323.atsp"):
        make_suite.write_tour(instance, bench.scratch / instance.stem)
        cases.append(("hungarian", bench.scratch / instance.stem, "stateless", 1))
    for part, folder, model, limit in cases:
        sums = []
        for without in ("", part):
            os.environ["RUNORDER_WITHOUT"] = without
            answers = [bench.plan(folder, limit, "--model", model, "--seed", seed).answer for seed in range(3)]
            sums.append([sum(answer[key] for answer in answers) for key in ("seconds", "lower_bound")])
        del os.environ["RUNORDER_WITHOUT"]
        (whole_cost, whole_bound), (cost_without, bound_without) = sums
        changes = [f"{cost_without / whole_cost - 1:.1%}", f"{1 - bound_without / whole_bound:.1%}"]
        yield [f"`{part}`", f"{model} {folder.name}", f"{limit} s", *changes]


def tsplib(bench: Bench) -> Rows:
    """The `.atsp` files in the folder that `RUNORDER_TSPLIB` names."""
    yield ["Instance", "Limit", "Bound", "auto"]
    for instance in folders_in("RUNORDER_TSPLIB", "*.atsp"):
        folder = bench.scratch / instance.stem
        make_suite.write_tour(instance, folder)
        run = bench.plan(folder, 2, "--model", "stateless")
        yield [instance.stem, "2 s", f"{run.answer['lower_bound']:,}", cost(run)]


def folders_in(variable: str, pattern: str) -> list[Path]:
    return sorted(Path(os.environ[variable]).glob(pattern)) if variable in os.environ else []


def main() -> None:
    tables: list[Callable[[Bench], Rows]] = [
        on_real_suites,
        recipes,
        proofs,
        techniques,
        stateless,
        tsplib,
        growth,
        sharing,
        inside,
        parts,
    ]
    with tempfile.TemporaryDirectory() as scratch:
        for table in (table for table in tables if table.__name__ in sys.argv[2:] or not sys.argv[2:]):
            print(f"\n{table.__name__}\n")
            for index, row in enumerate(table(Bench(sys.argv[1], Path(scratch)))):
                print("|", " | ".join(map(str, row)), "|" + f"\n{'|---' * len(row)}|" * (index == 0), flush=True)


if __name__ == "__main__":
    main()
