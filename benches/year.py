"""Makes a year of cycles, and measures opening it: 50 cycles of 1,000 tests in 2 environments.

Usage: year.py PROGRAM [FOLDER]. With a program built with the feature `benchmarks`, it times the Cycle screen too.
Needs Linux and GNU time.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

CYCLES, TESTS, ENVIRONMENTS = 50, 1000, ("Firefox", "Chrome")
REPEATS = 5


def make(program: str, folder: Path) -> None:
    rng = random.Random(1)
    project, table = folder / "year.runorder", folder / "table.csv"
    rows = "".join(f"T{test},Suite {test // 50},Check feature {test},1. Do it\n" for test in range(TESTS))
    table.write_text("id,suite,description,steps\n" + rows)
    subprocess.run([program, "import", project, table], check=True, capture_output=True)
    for cycle in range(1, CYCLES + 1):
        lines = ["id,environment,verdict,defects,note,tester"]
        for test in range(TESTS):
            for environment in ENVIRONMENTS:
                failure = f"fail,BUG-{rng.randrange(500)},The page stays blank"
                lines.append(f"T{test},{environment},{failure if rng.random() < 0.04 else 'pass,,'},Tester {test % 4}")
        table.write_text("\n".join(lines))
        subprocess.run([program, "record", project, table, "--cycle", f"Week {cycle}"], check=True, capture_output=True)


def measure(program: str, folder: Path) -> None:
    project = folder / "year.runorder"
    if not project.exists():
        make(program, folder)
    report = [program, "report", str(project), "--cycle", f"Week {CYCLES}", "--against", f"Week {CYCLES - 1}"]
    figures = []
    for _ in range(REPEATS):
        timed = subprocess.run(["/usr/bin/time", "-f", "%e %M", *report], check=True, capture_output=True, text=True)
        figures.append([float(figure) for figure in timed.stderr.split()[-2:]])
    seconds, kilobytes = sorted(figures)[REPEATS // 2]
    print(f"Open a year and compare two cycles, median of {REPEATS}\t{seconds:.2f} s, {kilobytes / 1024:.0f} MB")
    print(subprocess.run([program, "benchmark-cycle", project], check=False, capture_output=True, text=True).stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1], Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
