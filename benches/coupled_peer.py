"""OR-Tools CP-SAT on the family `coupled`: the bench is followed position by position, with the recipes written out."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from make_suite import read_sheet
from ortools.sat.python import cp_model

HIGHEST_COUNT = 30
LONGEST_TIME = 100_000


@dataclass(frozen=True)
class Entry:
    item: str
    # "=" for exactly, ">" for at least, "+" for more or fewer
    how: str
    amount: int


@dataclass
class Answer:
    order: list[str]
    seconds: int
    bound: int


class Model:
    def __init__(self, folder: Path) -> None:
        self.rows = {row["name"]: row for row in read_sheet(folder / "data.csv")}
        self.tests = read_sheet(folder / "tests.csv")
        self.value_names = ["?"]
        self.model = cp_model.CpModel()
        items = [name for name, row in self.rows.items() if row["kind"] != "value"]
        self.bench: dict[str, Any] = {
            item: self.model.new_constant(self.number_of(self.rows[item]["initial"] or "?")) for item in items
        }
        self.ranked = sorted(items, key=lambda item: -self.height(item))
        self.stands = [[self.model.new_bool_var("") for _ in self.tests] for _ in self.tests]
        for index, at_position in enumerate(self.stands):
            self.model.add_exactly_one(at_position)
            self.model.add_exactly_one(other[index] for other in self.stands)
        self.model.minimize(sum(self.with_waits([self.step(at_position) for at_position in self.stands])))

    def number_of(self, value: str) -> int:
        if value not in self.value_names:
            self.value_names.append(value)
        return self.value_names.index(value)

    def entries(self, cell: str) -> list[Entry]:
        entries = []
        for text in filter(None, cell.split("; ")):
            if count := re.fullmatch(r"(at least )?([+-]?)(\d+) (.+)", text):
                entries.append(Entry(count[4], ">" if count[1] else "+" if count[2] else "=", int(count[2] + count[3])))
            else:
                item, _, value = text.partition(" = ")
                entries.append(Entry(item, "=", self.number_of(value)))
        return entries

    def height(self, item: str) -> int:
        rows = [row for name, row in self.rows.items() if name.partition(" = ")[0] == item]
        touched = {entry.item for row in rows for side in ("needs", "leaves") for entry in self.entries(row[side])}
        return max((1 + self.height(other) for other in touched - {item}), default=0)

    def step(self, at_position: list[Any]) -> cp_model.LinearExprT:
        """Prepares and runs whichever test stands there, and gives the preparation."""
        named: dict[str, dict[Entry, Any]] = {"needs": {}, "leaves": {}}
        for side, entries in named.items():
            for test, stands in zip(self.tests, at_position):
                for entry in self.entries(test[side]):
                    entries[entry] = entries.get(entry, 0) + stands
            for entry, total in entries.items():
                entries[entry] = self.model.new_bool_var("")
                self.model.add(entries[entry] == total)
        needs = sorted(named["needs"], key=lambda need: self.ranked.index(need.item))
        preparation = sum(self.bring_about(need, named["needs"][need]) for need in needs)
        for left, applies in named["leaves"].items():
            self.leave(left, applies)
        return preparation

    def bring_about(self, need: Entry, applies: cp_model.IntVar) -> cp_model.LinearExprT:
        model, have, own = self.model, self.bench[need.item], self.rows[need.item]
        will_do = list(range(need.amount, HIGHEST_COUNT + 1)) if need.how == ">" else [need.amount]
        recipe = own
        if own["kind"] == "setting":
            wanted = self.value_names[need.amount]
            narrower = [name.partition(" = ")[2] for name, row in self.rows.items() if row["counts_as"] == wanted]
            will_do = [self.number_of(value) for value in narrower] or will_do
            of_value = self.rows.get(f"{need.item} = {self.value_names[will_do[0]]}", {})
            recipe = own | {column: cell for column, cell in of_value.items() if cell}
        is_due, holding = model.new_bool_var(""), cp_model.Domain.from_values(will_do)
        model.add_implication(is_due, applies)
        model.add_linear_expression_in_domain(have, holding.complement()).only_enforce_if(is_due)
        model.add_linear_expression_in_domain(have, holding).only_enforce_if(applies, ~is_due)
        inner = sorted(self.entries(recipe["needs"]), key=lambda entry: self.ranked.index(entry.item))
        seconds = sum(self.bring_about(entry, is_due) for entry in inner)
        self.leave(Entry(need.item, "=", will_do[0]), is_due)
        if own["kind"] == "setting":
            seconds += int(recipe["add"]) * is_due
        else:
            added, removed = model.new_int_var(0, HIGHEST_COUNT, ""), model.new_int_var(0, HIGHEST_COUNT, "")
            model.add(self.bench[need.item] - have == added - removed)
            seconds += int(own["add"]) * added + int(own["remove"]) * removed
        for left in self.entries(recipe["leaves"]):
            self.leave(left, is_due)
        return seconds

    def leave(self, left: Entry, applies: cp_model.IntVar) -> None:
        have, new = self.bench[left.item], self.model.new_int_var(0, HIGHEST_COUNT, "")
        if left.how == "+":
            self.model.add_max_equality(new, [0, have + left.amount * applies])
        else:
            self.model.add(new == left.amount).only_enforce_if(applies)
            self.model.add(new == have).only_enforce_if(~applies)
        self.bench[left.item] = new

    def with_waits(self, preparations: list[Any]) -> list[Any]:
        """The preparation and waiting at each position."""
        model, index_of = self.model, {test["id"]: index for index, test in enumerate(self.tests)}
        begins = [model.new_int_var(0, LONGEST_TIME, "") for _ in self.tests]
        costs: list[Any] = []
        now: Any = 0
        for preparation, at_position in zip(preparations, self.stands):
            idle, moment = model.new_int_var(0, LONGEST_TIME, ""), model.new_int_var(0, LONGEST_TIME, "")
            model.add(moment == now + preparation + idle)
            for test, stands, begin in zip(self.tests, at_position, begins):
                if test["wait"] or any(other["after"] == test["id"] for other in self.tests):
                    model.add(begin == moment).only_enforce_if(stands)
            now = moment + sum(int(test["duration"]) * stands for test, stands in zip(self.tests, at_position))
            costs.append(preparation + idle)
        for test, begin in zip(self.tests, begins):
            if test["wait"]:
                awaited = index_of[test["after"]]
                model.add(begin >= begins[awaited] + int(self.tests[awaited]["duration"]) + int(test["wait"]))
        return costs


def cpsat(folder: Path, limit: float) -> Answer | None:
    """`None` where it finds no order."""
    model, solver = Model(folder), cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = limit, 2
    if solver.solve(model.model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    order = [test["id"] for row in model.stands for test, stands in zip(model.tests, row) if solver.value(stands)]
    return Answer(order, round(solver.objective_value), round(solver.best_objective_bound))
