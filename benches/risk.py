"""Measures what choosing by risk finds in a team's past releases.

Usage: risk.py PROGRAM FOLDER...

Each folder has a CSV file for each release, in the order of their names.
A release's file has the tests as they were then, with the columns `id` and `verdict`.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

Row = dict[str, str]

RELEASES_TO_LEARN_FROM = 2
# How often the order is asked for again within a fifth of a release.
LOOKS = 10
MINUTES_A_TEST = 5


class Project:
    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.path, self.table = program, folder / "bench.runorder", folder / "table.csv"

    def run(self, verb: str, *flags: str) -> str:
        command = [self.program, verb, str(self.path), *flags]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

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
    print("History\tFailures\tAs listed\tTime box\tFollowing the verdicts")
    for folder in folders:
        with tempfile.TemporaryDirectory() as scratch:
            replay(Project(program, Path(scratch)), Path(folder))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
