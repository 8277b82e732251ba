"""A run's journal as Markdown."""

import json
import re
import textwrap
from collections import defaultdict
from pathlib import Path

import psutil

from tests.benchmarks.harness import CORES, Table
from tests.benchmarks.targets import TARGETS


def read(journal):
    return [json.loads(line) for line in journal.read_text().splitlines()]


def page(entries, parts, command, seconds, quick):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    opening = (
        f"From one run of `{command}`, which took {seconds / 60:.1f} minutes on {CORES} cores "
        f"({model[1] if model else 'unnamed'}) with {psutil.virtual_memory().total / 1e9:.0f} GB. "
        "Sizes are samples × features. Peers alternate with us, and a ratio is of medians. Memory "
        "is the peak resident size, mapped files included. Unless a file is said to be reopened, "
        "the cache is on and empty. Orange's figures are not from this run."
    )
    opening += " The inputs were tiny, whatever a row says: no figure here counts." * quick
    sections = ["## Targets", wrapped(opening), targets(entries, parts, quick), *details(entries)]
    return "\n\n".join(sections)


def targets(entries, parts, quick):
    figures, rows = defaultdict(list), []
    for entry in entries:
        if "figure" in entry:
            figures[entry["figure"]].append(entry["values"])
    failed = {entry["part"] for entry in entries if "failure" in entry}
    for target in TARGETS:
        found = figures[target.figure]
        if not found and target.part not in parts:
            continue
        peer, ours, met = target.judge(found) if found else ("", "", False)
        verdict = "not judged" if quick else "met" if met else "**MISSED**"
        # The worst of many figures is not known while some of them are lacking.
        if not found or (met and failed & set(target.worst_over)):
            verdict = "**FAILED**"
        rows.append([target.work, target.aim, peer, ours, verdict])
    return markdown(["Work", "Target", "Peer", "Ours", "Result"], rows) if rows else ""


def details(entries):
    tables = defaultdict(lambda: defaultdict(dict))
    for entry in entries:
        if "table" in entry:
            tables[Table(**entry["table"])][entry["row"]] |= entry["cells"]
    if failures := [f"- {entry['failure']}" for entry in entries if "failure" in entry]:
        yield from ("## Failed", "\n".join(failures))
    for table, rows in tables.items():
        columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
        body = [[row, *(cells.get(c, "") for c in columns)] for row, cells in rows.items()]
        yield from (f"## {table.title}", wrapped(table.caption))
        yield markdown([table.corner, *columns], body)


def markdown(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def wrapped(text):
    return textwrap.fill(text, 100, break_on_hyphens=False)
