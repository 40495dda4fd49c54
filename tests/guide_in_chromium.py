"""Fills in, saves and prints exported guides in a real Chromium. Usage: guide_in_chromium.py PROGRAM"""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

SHOP = Path(__file__).resolve().parent.parent / "assets/examples/shop"
MARKUP = "</script><img src=x onerror=alert(1)>"
NOTE = '=1+1, "quoted"\nשורה שנייה'
TESTS = [
    ["id", "suite", "description", "needs", "after", "steps", "expected"],
    ["'=A1", MARKUP, MARKUP, "1 <b>Mail", "", MARKUP, MARKUP],
    ["H", "דואר", "שליחת הודעה", "1 <b>Mail", "'=A1", "פתח את תיבת הדואר", "ההודעה מופיעה"],
    ["L", "", "A long address", "", "H", "Open https://example.org/" + "a" * 200, ""],
]


def runorder(*arguments: str | Path) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, text=True).stdout


def printed_pages(page: Page, guide: Path) -> int:
    page.goto(guide.as_uri())
    return len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))


def check_printing(page: Page, folder: Path) -> None:
    guide, checklist = folder / "shop.html", folder / "checklist.html"
    runorder("plan", SHOP, "--time-limit", "1", "--guide", guide, "--checklist", checklist)
    pages = printed_pages(page, guide), printed_pages(page, checklist)
    print(f"The Web shop on A4: the guide has {pages[0]} pages, and the checklist {pages[1]}")
    assert 0 < pages[0] <= 4
    assert 0 < pages[1] <= 2


def check_filling_in(page: Page, folder: Path) -> None:
    sheet, project, guide, results = (folder / name for name in ["tests.csv", "p.runorder", "g.html", "results.csv"])
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(TESTS)
    runorder("import", project, sheet)
    runorder("plan", project, "--guide", guide)
    addresses: list[str] = []
    page.on("request", lambda request: addresses.append(request.url))
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(guide.as_uri())
    first, second, third = page.locator("article").all()

    assert page.locator("img").count() == 0
    assert MARKUP in first.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert second.locator(".steps").evaluate("steps => getComputedStyle(steps).direction") == "rtl"

    page.get_by_label("Environment").fill("Firefox")
    page.get_by_label("Tester").fill("Tester 1")
    first.locator(".jobs input").check()
    first.get_by_label("Fail").check()
    first.locator(".note").fill(NOTE)
    first.locator(".defects").fill("BUG-7")
    second.get_by_label("Pass").check()
    third.get_by_label("Skip").click(click_count=2)
    page.reload()
    assert first.locator(".jobs input").is_checked()
    assert page.locator("#progress").inner_text() == "2 of 3 done, 1 failed"
    assert set(addresses) == {guide.as_uri()}

    with page.expect_download() as download:
        page.get_by_text("Save results").click()
    download.value.save_as(results)
    with results.open(encoding="utf-8-sig", newline="") as file:
        header, row, *_ = csv.reader(file)
    assert header == ["position", "id", "title", "environment", "verdict", "defects", "note", "tester", "date"]
    assert row.pop(2).removeprefix("'") == MARKUP
    assert row[:-1] == ["1", "'=A1", "Firefox", "fail", "BUG-7", "'" + NOTE, "Tester 1"]
    assert row[-1].endswith("-03:00")
    assert abs(datetime.now(UTC) - datetime.fromisoformat(row[-1])) < timedelta(hours=1)
    runorder("record", project, results, "--cycle", "1.0")
    report = json.loads(runorder("report", project, "--cycle", "1.0", "--json"))
    verdicts = {test["id"]: test["verdict"] for test in report["tests"]}
    assert (verdicts["=A1"], verdicts["H"], report["defects"]) == ("fail", "pass", ["BUG-7"])

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Clear all").click()
    page.reload()
    assert page.locator("#progress").inner_text() == "0 of 3 done"

    second.get_by_label("Pass").check()
    runorder("plan", project, "--guide", guide)
    page.reload()
    assert page.locator("#progress").inner_text() == "0 of 3 done", "a new export starts empty"


def check_doubts(page: Page, folder: Path) -> None:
    sheet, guide = folder / "cart.csv", folder / "cart.html"
    sheet.write_text(
        "id,needs,leaves,after\nA,,+1 Item,\nB,1 Other,,A\nC,at least 1 Item,,B\nD,at least 1 Item,,C\nE,1 Item,,D\n"
    )
    runorder("plan", sheet, "--guide", guide)
    page.goto(guide.as_uri())
    tests = page.locator("article").all()

    def in_doubt() -> list[int]:
        return [test.locator(".doubt:visible").count() for test in tests]

    assert in_doubt() == [0, 0, 0, 0, 0]
    tests[0].get_by_label("Fail", exact=True).check()
    tests[1].get_by_label("Pass").check()
    assert in_doubt() == [0, 0, 1, 1, 1]
    assert "A failed, so check: at least 1 Item. If not: Add 1 Item." in tests[2].inner_text()
    tests[2].locator(".doubt input").check()
    assert in_doubt() == [0, 0, 1, 0, 1], "that there is one does not show that there is only one"
    tests[0].get_by_label("Pass").check()
    assert in_doubt() == [0, 0, 0, 0, 0]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(timezone_id="Etc/GMT+3")
        errors: list[str] = []
        page.on("pageerror", lambda error: errors.append(error.message))
        check_printing(page, Path(folder))
        check_filling_in(page, Path(folder))
        check_doubts(page, Path(folder))
        assert not errors, errors


if __name__ == "__main__":
    main()
