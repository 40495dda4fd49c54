"""Synthetic suites, as tests.csv and data.csv.

phone    counts on one PUT and one AUX, grouped by feature, mostly read and left alone
web      many-valued settings, "at least" needs and relative leaves on one device
dense    every test names half of twelve items: little structure to exploit
mixed    phone, plus two-PUT tests, settings, resources, clusters and `after`
flags    mixed, plus conflicting flags and general configurations
coupled  sign-ins, pages and records with recipes, values' own times, a wider name and waits
"""

import csv
import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

Test = dict[str, Any]
Data = list[tuple[object, ...]]
DATA_COLUMNS = ["name", "kind", "add", "remove", "initial", "clear", "within", "needs", "leaves", "counts_as"]
COLUMNS = [
    "id",
    "suite",
    "description",
    "needs",
    "leaves",
    "devices",
    "setups",
    "resources",
    "cluster",
    "after",
    "wait",
    "duration",
    "priority",
]


def skewed(rng: random.Random, names: list[str]) -> str:
    return rng.choices(names, [1 / rank for rank in range(1, len(names) + 1)])[0]


def counts(rng: random.Random, data: Data, prefix: str, n: int) -> list[str]:
    names = [f"{prefix} item {chr(65 + i)}" for i in range(n)]
    data += [(name, "count", rng.randint(14, 57), rng.randint(12, 33), "") for name in names]
    return names


def count_entry(rng: random.Random, test: Test, item: str, device: str) -> None:
    need = rng.choices([0, 1, 2, 3, 10], [12, 68, 12, 5, 3])[0]
    test["needs"].append(f"{need} {item}{device}")
    if rng.random() < 0.3:
        test["leaves"].append(f"{rng.choice([0, need + 1]) if need else 1} {item}{device}")


def phone(
    rng: random.Random, n: int, data: Data, devices: Callable[[], list[str]] = lambda: ["", "", "", "", " @ AUX"]
) -> list[Test]:
    shared = counts(rng, data, "Shared", 6)
    features = [counts(rng, data, f"F{f + 1}", 9) for f in range(max(1, n // 18))]
    tests: list[Test] = []
    while len(tests) < n:
        if tests and rng.random() < 0.1:
            twin = rng.choice(tests)
            tests.append({key: value[:] for key, value in twin.items()})
            continue
        f, places = rng.randrange(len(features)), devices()
        test: Test = {"suite": f"F{f + 1}", "needs": [], "leaves": []}
        draws = 2 + sum(rng.random() < 0.4 for _ in range(5))
        picks = [(skewed(rng, shared if rng.random() < 0.2 else features[f]), rng.choice(places)) for _ in range(draws)]
        for i, (item, device) in enumerate(dict.fromkeys(picks)):
            if i and rng.random() < 0.12:
                test["leaves"].append(f"{rng.randint(1, 2)} {item}{device}")
            else:
                count_entry(rng, test, item, device)
        tests.append(test)
    return tests


def dense(rng: random.Random, n: int, data: Data) -> list[Test]:
    items = counts(rng, data, "Shared", 12)
    tests: list[Test] = [{"suite": "Dense", "needs": [], "leaves": []} for _ in range(n)]
    for test in tests:
        for item in rng.sample(items, 6):
            count_entry(rng, test, item, "")
    return tests


def web(rng: random.Random, n: int, data: Data) -> list[Test]:
    settings = {
        "Signed in as": (40, 0.9, ["member", "admin", "guest", "auditor", "owner"]),
        "Plan": (90, 0.4, ["free", "team", "enterprise"]),
        "Language": (25, 0.25, ["en", "de", "pt", "zh"]),
        "Browser": (60, 0.3, ["Firefox", "Chrome", "Safari"]),
        "Two-factor": (120, 0.15, ["off", "on"]),
    }
    data += [(name, "setting", cost, "", "") for name, (cost, _, _) in settings.items()]
    features = [counts(rng, data, f"F{f + 1}", 5) for f in range(max(1, n // 15))]
    tests: list[Test] = []
    for _ in range(n):
        f = rng.randrange(len(features))
        test: Test = {"suite": f"F{f + 1}", "needs": [], "leaves": []}
        for name, (_, share, values) in settings.items():
            if rng.random() < share:
                test["needs"].append(f"{name} = {skewed(rng, values)}")
        if rng.random() < 0.1:
            test["leaves"].append("Signed in as = guest")
        for item in dict.fromkeys(skewed(rng, features[f]) for _ in range(rng.randint(1, 3))):
            need = rng.choices(["at least 1", "at least 3", "0", "1", ""], [45, 10, 15, 15, 15])[0]
            test["needs"] += [f"{need} {item}"] if need else []
            if not need or rng.random() < 0.3:
                test["leaves"].append(f"{'+1' if need in ('', '0') else rng.choice(['+1', '-1'])} {item}")
        tests.append(test)
    return tests


def mixed(rng: random.Random, n: int, data: Data) -> list[Test]:
    places = [["", "", "", " @ AUX"]] * 5 + [["", " @ PUT 2"]]
    tests = phone(rng, n, data, lambda: rng.choice(places))
    data += [
        ("Network", "setting", 35, "", "4G"),
        ("Headset", "resource", 45, "", ""),
        ("Spare SIM", "resource", 70, "", ""),
    ]
    for i, test in enumerate(tests):
        test["needs"] += [f"Network = {skewed(rng, ['4G', 'Wi-Fi', 'Offline'])}"] if rng.random() < 0.3 else []
        test["resources"] = [name for name in ("Headset", "Spare SIM") if rng.random() < 0.1]
        if i % 20 in (3, 4, 5):
            test["cluster"] = f"C{i // 20 + 1}"
        elif i and rng.random() < 0.08:
            test["after"] = [f"T{rng.randrange(i) + 1}"]
    return tests


def flags(rng: random.Random, n: int, data: Data) -> list[Test]:
    tests = mixed(rng, n, data)
    data += [(f"Flag {c}", "flag", 240, "", "") for c in "ABC"] + [("Operator profile", "config", 120, "", "")]
    for test in tests:
        if "cluster" not in test:
            test["setups"] = [f"Flag {c} = {skewed(rng, ['on', 'off'])}" for c in "ABC" if rng.random() < 0.25]
            test["setups"] += ["Operator profile"] if rng.random() < 0.2 else []
        test.pop("after", None)
    return tests


def coupled(rng: random.Random, n: int, data: Data) -> list[Test]:
    def row(name: str, kind: str, add: object = "", remove: object = "", **cells: str) -> None:
        data.append((name, kind, add, remove, *(cells.get(column, "") for column in DATA_COLUMNS[4:])))

    admin = "Signed in as = admin"
    row("Signed in as", "setting", 20, initial="nobody", leaves="Page = home")
    row("Signed in as = nobody", "value", 4)
    row("Signed in as = member", "value", counts_as="anyone")
    row(admin, "value", 45, counts_as="anyone")
    row("Page", "setting", 5)
    features = [f"F{f + 1}" for f in range(max(1, n // 15))]
    for f in features:
        row(f"Page = {f} editor", "value", 8, needs=f"Page = {f} list")
        in_the_editor = f"Signed in as = anyone; Page = {f} editor"
        row(f"{f} draft", "count", rng.randint(15, 40), 8, needs=in_the_editor, leaves=f"Page = {f} list")
        with_a_draft = f"{admin}; at least 1 {f} draft"
        row(f"{f} record", "count", rng.randint(15, 40), 12, needs=with_a_draft, leaves=f"-1 {f} draft")
        row(f"{f} option", "setting", rng.randint(10, 60), initial="off", needs=admin, leaves="Page = ?")
    return [coupled_test(rng, features[i * len(features) // n], i, n) for i in range(n)]


def coupled_test(rng: random.Random, f: str, index: int, n: int) -> Test:
    def perhaps(entry: str, chance: float) -> list[str]:
        return [entry] if rng.random() < chance else []

    test: Test = {"suite": f, "needs": [], "leaves": [], "duration": rng.randint(15, 90)}
    test["needs"] += perhaps(f"Signed in as = {skewed(rng, ['anyone', 'member', 'admin', 'nobody'])}", 0.9)
    test["needs"] += perhaps(f"Page = {rng.choice(['home', f + ' list', f + ' list', f + ' editor'])}", 0.7)
    test["needs"] += perhaps(f"{f} option = {rng.choice(['on', 'off'])}", 0.3)
    for item in rng.sample([f"{f} draft", f"{f} record"], rng.randint(0, 2)):
        need = rng.choice(["at least 1", "at least 1", "at least 2", "0", ""])
        test["needs"] += [f"{need} {item}"] if need else []
        if not need or rng.random() < 0.4:
            test["leaves"].append(f"{'+1' if need in ('', '0') else '-1'} {item}")
    test["leaves"] += perhaps(rng.choice(["Page = ?", "Page = home", "Signed in as = nobody"]), 0.3)
    if index and rng.random() < max(0.06, 0.8 / n):
        test["after"], test["wait"] = [f"T{index}"], rng.choice([60, 120, 300, 900])
    return test


def write(family: str, n: int, seed: int, folder: Path) -> None:
    data: Data = []
    families: list[Callable[[random.Random, int, Data], list[Test]]] = [phone, web, dense, mixed, flags, coupled]
    tests = {make.__name__: make for make in families}[family](random.Random(f"{family}-{n}-{seed}"), n, data)
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "data.csv", "w", newline="") as file:
        rows = [row + ("",) * (len(DATA_COLUMNS) - len(row)) for row in data]
        csv.writer(file, lineterminator="\n").writerows([DATA_COLUMNS, *rows])
    with open(folder / "tests.csv", "w", newline="") as file:
        out = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        out.writeheader()
        weights = random.Random(seed)
        for i, test in enumerate(tests, 1):
            row = {key: "; ".join(value) if isinstance(value, list) else value for key, value in test.items()}
            worth = {"duration": 60 * weights.randint(1, 10), "priority": weights.randint(1, 5)}
            out.writerow({"id": f"T{i}", "description": f"{test['suite']} case {i}", **worth, **row})


def read_sheet(path: Path) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_sheet(path: Path, rows: list[dict[str, str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", newline="", encoding="utf-8") as file:
        out = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        out.writeheader()
        out.writerows(rows)


def write_uncoupled(suite: Path, folder: Path) -> None:
    """The same suite with no recipes and no waits."""
    write_sheet(folder / "tests.csv", [{**row, "wait": ""} for row in read_sheet(suite / "tests.csv")])
    write_sheet(folder / "data.csv", [{**row, "needs": "", "leaves": ""} for row in read_sheet(suite / "data.csv")])


def write_tour(instance: Path, folder: Path) -> None:
    """A full matrix of TSPLIB. City b needs a large count of item b; the city before leaves that less the distance."""
    numbers = [int(word) for word in instance.read_text().split("EDGE_WEIGHT_SECTION")[1].split() if word != "EOF"]
    n = math.isqrt(len(numbers))
    distance = {(a, b): numbers[a * n + b] for a in range(n) for b in range(n) if a != b}
    large = max(distance.values()) + 1
    data = []
    tests = []
    for a in [*range(1, n), 0]:
        # The bench starts as city 0 leaves it, and city 0 comes last.
        data.append({"name": f"I{a}", "add": "1", "remove": "1", "initial": str(large - distance.get((0, a), large))})
        leaves = "; ".join(f"{large - distance[a, b]} I{b}" for b in range(n) if b != a)
        after = "; ".join(f"C{b}" for b in range(1, n)) if a == 0 else ""
        tests.append({"id": f"C{a}", "needs": f"{large} I{a}", "leaves": leaves, "after": after})
    write_sheet(folder / "data.csv", [{**row, "kind": "count"} for row in data])
    write_sheet(folder / "tests.csv", tests)
