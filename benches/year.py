"""Makes a year of cycles, and measures opening it: 50 cycles of 1,000 tests in 2 environments.

Then it measures `list` after one week and after three years.

Usage: year.py PROGRAM. With a program built with the feature `benchmarks`, it times the Cycle screen too.
Needs Linux and GNU time.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

CYCLES, TESTS, ENVIRONMENTS = 50, 1000, ("Firefox", "Chrome")
REPEATS = 5


def import_tests(program: str, project: Path) -> None:
    table = project.with_suffix(".csv")
    rows = "".join(f"T{test},Suite {test // 50},Check feature {test},1. Do it\n" for test in range(TESTS))
    table.write_text("id,suite,description,steps\n" + rows)
    subprocess.run([program, "import", project, table], check=True, capture_output=True)


def record(program: str, project: Path, cycles: range) -> None:
    rng, table = random.Random(cycles.start), project.with_suffix(".results.csv")
    for cycle in cycles:
        lines = ["id,environment,verdict,defects,note,tester"]
        for test in range(TESTS):
            for environment in ENVIRONMENTS:
                failure = f"fail,BUG-{rng.randrange(500)},The page stays blank"
                lines.append(f"T{test},{environment},{failure if rng.random() < 0.04 else 'pass,,'},Tester {test % 4}")
        table.write_text("\n".join(lines))
        subprocess.run([program, "record", project, table, "--cycle", f"Week {cycle}"], check=True, capture_output=True)


def median(*command: str | Path) -> str:
    figures = []
    for _ in range(REPEATS):
        timed = subprocess.run(["/usr/bin/time", "-f", "%e %M", *command], check=True, capture_output=True, text=True)
        figures.append([float(figure) for figure in timed.stderr.split()[-2:]])
    seconds, kilobytes = sorted(figures)[REPEATS // 2]
    return f"{seconds:.2f} s, {kilobytes / 1024:.0f} MB, median of {REPEATS}"


def measure(program: str, folder: Path) -> None:
    project = folder / "year.runorder"
    import_tests(program, project)
    record(program, project, range(1, 2))
    print("List after a week", median(program, "list", project), sep="\t")
    record(program, project, range(2, CYCLES + 1))
    report = ["report", str(project), "--cycle", f"Week {CYCLES}", "--against", f"Week {CYCLES - 1}"]
    print("Open a year and compare two cycles", median(program, *report), sep="\t")
    print(subprocess.run([program, "benchmark-cycle", project], check=False, capture_output=True, text=True).stdout)
    record(program, project, range(CYCLES + 1, 3 * CYCLES + 1))
    print("List after three years", median(program, "list", project), sep="\t")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1], Path(scratch))
