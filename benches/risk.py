"""Measures the estimate of risk: how long it takes, or what it finds in a team's past releases.

Usage: risk.py PROGRAM              the time for 20,000 tests and a year of weekly cycles
       risk.py PROGRAM FOLDER...    replays each folder, which has a CSV file for each release, in the order of their names

A release's file has the tests as they were then, with the columns `id` and `verdict`. Needs Linux.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

Row = dict[str, str]

TESTS, CYCLES, TESTS_A_CYCLE = 20_000, 52, 2_000
REPEATS = 5
RELEASES_TO_LEARN_FROM = 2
# How often the order is asked for again within a fifth of a release.
LOOKS = 10
MINUTES_A_TEST = 5


class Project:
    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.path, self.table = program, folder / "bench.runorder", folder / "table.csv"

    def run(self, verb: str, *flags: str) -> str:
        return subprocess.run([self.program, verb, self.path, *flags], check=True, capture_output=True, text=True).stdout

    def write(self, rows: list[Row], columns: list[str]) -> str:
        with self.table.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return str(self.table)

    def take_tests(self, rows: list[Row]) -> None:
        self.run("import", self.write(rows, [column for column in rows[0] if column not in ("verdict", "defects")]))

    def record(self, rows: list[Row], cycle: str) -> None:
        self.run("record", self.write(rows, ["id", "verdict"]), "--cycle", cycle)

    def order(self, tests: list[str], *flags: str) -> list[str]:
        answer = self.run("plan", "--tests", ",".join(tests), "--time-limit", "0.5", "--json", *flags)
        return list(json.loads(answer)["order"])

    def processor_seconds(self, *flags: str) -> float:
        times = []
        for _ in range(REPEATS):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            self.run("plan", "--json", *flags)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        return sorted(times)[REPEATS // 2]


def time_a_year(project: Project) -> None:
    rng = random.Random(1)

    def words(count: int) -> str:
        return " ".join(f"w{int(rng.paretovariate(0.4)) % 5000}x" for _ in range(count))

    tests = [{"id": f"T{n}", "suite": f"Area {n // 40}", "description": words(6), "steps": words(40)} for n in range(TESTS)]
    project.take_tests(tests)
    for cycle in range(CYCLES):
        run = rng.sample(tests, TESTS_A_CYCLE)
        verdicts = [{"id": test["id"], "verdict": "fail" if rng.random() < 0.04 else "pass"} for test in run]
        project.record(verdicts, f"Week {cycle + 1}")
    change = "\n".join(words(8) for _ in range(50))
    # One test is planned, so the time is that of opening the project and of estimating the risk of all.
    opening = project.processor_seconds("--tests", "T1")
    by_risk = project.processor_seconds("--tests", "T1", "--prefer", "risk")
    with_change = project.processor_seconds("--tests", "T1", "--prefer", "risk", "--changed", change)
    print(f"Open the project\t{opening:.2f} s")
    print(f"Estimate every test's risk\t{by_risk - opening:.2f} s")
    print(f"The same with 50 lines of changes\t{with_change - opening:.2f} s")


def replay(project: Project, folder: Path) -> None:
    failures = listed = boxed = followed = 0
    for number, path in enumerate(sorted(folder.glob("*.csv"))):
        with path.open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        project.take_tests(rows)
        left = {row["id"]: row for row in rows if row["verdict"] in ("pass", "fail")}
        if number >= RELEASES_TO_LEARN_FROM:
            failing = {test for test, row in left.items() if row["verdict"] == "fail"}
            fifth = round(len(left) / 5)
            failures += len(failing)
            listed += len(failing.intersection(list(left)[:fifth]))
            boxed += len(failing.intersection(project.order(list(left), "--budget", f"{MINUTES_A_TEST * fifth}min")))
            for look in range(LOOKS):
                size = fifth * (look + 1) // LOOKS - fifth * look // LOOKS
                batch = project.order(list(left), "--prefer", "risk", *(["--cycle", path.stem] if look else []))[:size]
                followed += len(failing.intersection(batch))
                project.record([left.pop(test) for test in batch], path.stem)
        project.record(list(left.values()), path.stem)
    shares = "\t".join(f"{found / failures:.0%}" for found in (listed, boxed, followed))
    print(f"{folder.name}\t{failures}\t{shares}", flush=True)


def main(program: str, folders: list[str]) -> None:
    if not folders:
        with tempfile.TemporaryDirectory() as scratch:
            time_a_year(Project(program, Path(scratch)))
        return
    print("History\tFailures\tAs listed\tTime box\tFollowing the verdicts")
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            replay(Project(program, Path(scratch)), Path(folder))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
