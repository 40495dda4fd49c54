"""What an engineer would use instead: OR-Tools CP-SAT on the stateful model, and LKH on the stateless one.

Both take the families phone, web and dense. A result is the replayed cost of the peer's order, in seconds.
"""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import elkai
from ortools.sat.python import cp_model

# A data item's name and its device.
Cell = tuple[str, str]
# "=" for exactly, ">" for at least, "+" for more or fewer; and a count or the number of a setting's value.
Entry = tuple[str, int]
# For each cell, what a test needs and what it leaves.
Test = dict[Cell, list[Entry | None]]


@dataclass
class Item:
    is_setting: bool
    add: int
    remove: int

    def price(self, have: int, want: int) -> int:
        if self.is_setting:
            return self.add * (have != want)
        return max((want - have) * self.add, (have - want) * self.remove)


class Suite:
    def __init__(self, folder: Path) -> None:
        data, tests = (
            list(csv.DictReader((folder / name).read_text().splitlines())) for name in ("data.csv", "tests.csv")
        )
        self.items = {
            row["name"]: Item(row["kind"] == "setting", int(row["add"]), int(row["remove"] or 0)) for row in data
        }
        self.values: dict[str, int] = {}
        self.tests = [self.read(row) for row in tests]

    def read(self, row: dict[str, str]) -> Test:
        test: Test = {}
        for side, column in enumerate(("needs", "leaves")):
            for text in filter(None, row[column].split("; ")):
                what, _, device = text.partition(" @ ")
                if count := re.fullmatch(r"(at least )?([+-]?)(\d+) (.+)", what):
                    name, entry = count[4], (">" if count[1] else "+" if count[2] else "=", int(count[2] + count[3]))
                else:
                    name, _, value = what.partition(" = ")
                    entry = ("=", self.values.setdefault(value, len(self.values) + 1))
                test.setdefault((name, device), [None, None])[side] = entry
        return test

    def step(self, bench: dict[Cell, int], test: Test) -> tuple[int, dict[Cell, int]]:
        """The cost of preparing the test, and what it leaves in its own cells."""
        seconds, left = 0, {}
        for cell, (need, leave) in test.items():
            have = bench.get(cell, 0)
            want = have if not need else need[1] if need[0] == "=" else max(have, need[1])
            seconds += self.items[cell[0]].price(have, want)
            left[cell] = want if not leave else leave[1] if leave[0] == "=" else max(0, want + leave[1])
        return seconds, left


def lkh(suite: Suite) -> int:
    """One run. The suite must be one closure group."""
    benches: list[dict[Cell, int]] = [{}] + [suite.step({}, test)[1] for test in suite.tests]
    matrix = [[0] + [suite.step(bench, test)[0] for test in suite.tests] for bench in benches]
    tour = elkai.DistanceMatrix(matrix).solve_tsp(runs=1)
    return sum(matrix[a][b] for a, b in zip(tour, tour[1:]))


def cpsat(suite: Suite, limit: float) -> tuple[int, bool] | None:
    """A circuit for each cell, tied together by the tests' positions. Also says whether the order is proved best."""
    model = cp_model.CpModel()
    position = [model.new_int_var(0, len(suite.tests) - 1, "") for _ in suite.tests]
    cells = dict.fromkeys(cell for test in suite.tests for cell in test)
    model.minimize(sum(term for cell in cells for term in circuit(model, suite, cell, position)))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = limit, 2
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    total = 0
    bench: dict[Cell, int] = {}
    for index in sorted(range(len(position)), key=lambda index: solver.value(position[index])):
        seconds, left = suite.step(bench, suite.tests[index])
        total, bench = total + seconds, bench | left
    return total, status == cp_model.OPTIMAL


def circuit(model: cp_model.CpModel, suite: Suite, cell: Cell, position: list[Any]) -> list[Any]:
    """Gives the terms of the cell's cost."""
    item, chain = suite.items[cell[0]], {index: test[cell] for index, test in enumerate(suite.tests) if cell in test}
    is_exact = all(entry[0] == "=" for pair in chain.values() for entry in pair if entry)
    cost: list[Any] = []
    before: dict[int, Any] = {}
    after: dict[int, Any] = {}
    for index, (need, leave) in chain.items():
        if is_exact:
            after[index] = suite.step({}, suite.tests[index])[1][cell]
            continue
        before[index], ready, up, down, after[index] = (model.new_int_var(0, 99, "") for _ in range(5))
        model.add_max_equality(ready, [need[1]] if need and need[0] == "=" else [before[index], need[1] if need else 0])
        model.add(ready - before[index] == up - down)
        model.add_max_equality(
            after[index], [ready] if not leave else [ready + leave[1], 0] if leave[0] == "+" else [leave[1]]
        )
        cost.append(up * item.add + down * item.remove)
    arcs = []
    for to, (index, (need, _)) in enumerate(chain.items(), 1):
        arcs.append((to, 0, model.new_bool_var("")))
        for start, earlier in enumerate([None, *chain]):
            if start == to:
                continue
            arc, have = model.new_bool_var(""), 0 if earlier is None else after[earlier]
            arcs.append((start, to, arc))
            if earlier is not None:
                model.add(position[earlier] < position[index]).only_enforce_if(arc)
            if not is_exact:
                model.add(before[index] == have).only_enforce_if(arc)
            elif need:
                cost.append(arc * item.price(have, need[1]))
    model.add_circuit(arcs)
    return cost
