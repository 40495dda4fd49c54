"""Makes a whole draft through `runorder mcp` with the official client, by the current and by the older handshake."""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Literal

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

SUITE = """ID,Title,Steps
L-1,Lend a book,1. Lend the book
L-2,Return a book,1. Return the book
L-3,Renew a loan,1. Renew the loan
"""
VOCABULARY = {"data": [{"name": "Loan", "kind": "count", "add": 45, "remove": 10}]}
ROWS = {
    "L-1": [0, "", "+1 Loan #1", 30],
    "L-2": [0, "at least 1 Loan #T", "-1 Loan #1", 20],
    "L-3": [0, "at least 1 Loan #T", "", 20],
}


def run(program: str, *arguments: object) -> str:
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


async def call(client: Client, tool: str, *, fails: bool = False, **arguments: str) -> str:
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert isinstance(content, TextContent)
    assert bool(result.is_error) == fails, content.text
    return content.text


async def draft(client: Client) -> None:
    assert "the vocabulary" in await call(client, "next_question")
    assert "no JSON" in await call(client, "answer", fails=True, text="I cannot.")
    await call(client, "answer", text=json.dumps(VOCABULARY))
    # One test an answer, so that each question has to leave out those that are done.
    for left in range(len(ROWS), 0, -1):
        asked = re.findall(r"^## Test (\S+)", await call(client, "next_question"), re.MULTILINE)
        assert len(asked) == left, asked
        await call(client, "answer", text=json.dumps([asked[0], *ROWS[asked[0]]]))
    assert "No question is open" in await call(client, "next_question")


async def check(program: str, folder: Path, mode: Literal["auto", "legacy"]) -> str:
    """Gives the revision of the protocol that was spoken."""
    project = folder / f"{mode}.runorder"
    (folder / "suite.csv").write_text(SUITE)
    (folder / "results.csv").write_text("id,verdict\nL-2,fail\n")
    run(program, "import", project, folder / "suite.csv")
    async with Client(StdioServerParameters(command=program, args=["mcp", str(project)]), mode=mode) as client:
        tools = (await client.list_tools()).tools
        writing = [tool.name for tool in tools if not (tool.annotations and tool.annotations.read_only_hint)]
        assert writing == ["answer", "propose_layout"]
        layout = json.dumps({"labels": {"Tee": "steps"}})
        sample = json.loads(await call(client, "propose_layout", layout=layout, sample="## K-1 Lend\nTee: Scan\n"))
        assert sample["tests"][0]["steps"][0]["action"] == "Scan", sample
        await draft(client)
        assert json.loads(await call(client, "read_test", id="L-3"))["needs"] == []
        assert "not accepted" in await call(client, "plan")

        run(program, "draft", project, "--accept")
        order = json.loads(await call(client, "plan"))["order"]
        assert [step["id"] for step in order] == ["L-1", "L-3", "L-2"], order
        assert json.loads(await call(client, "find_tests", words="renew"))["found"] == 1
        chosen = json.loads(await call(client, "choose_tests", changed="Renewing a loan is new", budget="50 s"))
        assert "L-3" in [step["id"] for step in chosen["order"]] and chosen["left_out"] == "1 test", chosen

        run(program, "record", project, folder / "results.csv", "--cycle", "Week 1")
        assert json.loads(await call(client, "cycle_report"))["cycles"] == ["Week 1"]
        reported = json.loads(await call(client, "cycle_report", cycle="Week 1"))["tests"]
        assert [test["id"] for test in reported if test["verdict"] == "fail"] == ["L-2"], reported
        return str(client.protocol_version)


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        current = asyncio.run(check(program, Path(folder), "auto"))
        older = asyncio.run(check(program, Path(folder), "legacy"))
    assert older < "2026-07-28" <= current, (older, current)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
