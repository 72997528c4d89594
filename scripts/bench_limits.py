"""Peak memory of whole runs on input at or past each limit of the two packs.

    python scripts/bench_limits.py target/release/questline [PART-OF-A-CASE'S-NAME]...

It prints each case's unpacked size, peak resident memory, seconds and outcome. It fails if any
run takes over 2 GB or is killed. Linux only: it reads memory from /proc, to stop a run at 4 GB.
"""

import gzip
import io
import json
import os
import random
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

MIB = 1 << 20
CAP_BYTES = 2_000_000_000
HEADER = "winner,loser\n"

# Writes a case's file, and gives its unpacked size.
Writer = Callable[[Path], int]


def repeated(head: str, unit: str, count: int, tail: str = "") -> Writer:
    """A gzip file of one unit many times over. Each MiB is the same gzip member."""

    def write(path: Path) -> int:
        in_member = MIB // len(unit) + 1
        members, rest = divmod(count, in_member)
        member = gzip.compress((unit * in_member).encode())
        last = gzip.compress((unit * rest + tail).encode())
        path.write_bytes(gzip.compress(head.encode()) + member * members + last)
        return len(head) + len(unit) * count + len(tail)

    return write


def dialogue(shape: str, count: int, length: int = 16) -> Writer:
    """Lines of `length` words, as a list, a list in an object, or an object by id."""

    def write(path: Path) -> int:
        draw = random.Random(1)
        words = ["".join(draw.choices("aeioulmnrst", k=5)) for _ in range(5000)]
        lines = [
            {
                "id": f"l{n}",
                "speaker": "Vale",
                "text": " ".join(draw.choices(words, k=length)) + ".",
            }
            for n in range(count)
        ]
        shapes = {
            "list": lines,
            "wrapped": {"lines": lines},
            "by id": {line["id"]: line for line in lines},
        }
        return path.write_text(json.dumps(shapes[shape]))

    return write


def members(count: int, unit: str, units: int) -> Writer:
    """A compressed tar of `count` files that are all the same."""

    def write(path: Path) -> int:
        entry = tarfile.TarInfo("a.txt")
        entry.size = len(unit) * units
        padding = "\0" * (-entry.size % 512)
        header = entry.tobuf().decode("ascii")
        return repeated("", header + unit * units + padding, count, "\0" * 1024)(path)

    return write


def nested_archives(path: Path) -> int:
    content = (HEADER + "a,b\n").encode()
    for _ in range(6):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("a.zip", content)
        content = packed.getvalue()
    return path.write_bytes(content)


def workbook(last_cell: str, padding_mib: int = 0) -> Writer:
    """A sheet with two cells, the second of them far from the first."""

    def write(path: Path) -> int:
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        link = '<Relationships><Relationship Id="a" Type="{}/{}" Target="{}"/></Relationships>'
        sheets = '<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets>'
        rows = "".join(
            f'<row><c r="{cell}"><v>1</v></c></row>' for cell in ["A1", last_cell]
        )
        parts = {
            "_rels/.rels": link.format(kinds, "officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{kinds}">{sheets}</workbook>',
            "xl/_rels/workbook.xml.rels": link.format(
                kinds, "worksheet", "worksheets/a.xml"
            ),
            "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
        with zipfile.ZipFile(
            path, "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
            with archive.open("xl/padding.xml", "w") as padding:
                for _ in range(padding_mib):
                    padding.write(b" " * MIB)
        return sum(map(len, parts.values())) + padding_mib * MIB

    return write


def open_document(rows: int) -> Writer:
    """A sheet that repeats one row of ten cells."""

    def write(path: Path) -> int:
        cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="10">'
        content = (
            '<table:table table:name="a">'
            f'<table:table-row table:number-rows-repeated="{rows}">'
            f"{cell}<text:p>a</text:p></table:table-cell></table:table-row></table:table>"
        )
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(
                "mimetype", "application/vnd.oasis.opendocument.spreadsheet"
            )
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr("content.xml", content)
        return len(content)

    return write


def database(script: str) -> Writer:
    def write(path: Path) -> int:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
        return path.stat().st_size

    return write


LIST_OF_3000 = repeated('{"a":[', "1,", 3000, "1]}")
LORE: dict[str, Writer] = {
    "list.json": dialogue("list", 200_000),
    "list-large.json": dialogue("list", 700_000),
    "list-short.json": dialogue("list", 1_400_000, 4),
    "wrapped.json": dialogue("wrapped", 400_000),
    "by-id.json": dialogue("by id", 200_000),
    "numbers.json.gz": repeated("[", "[0,0,0,0],", 5_000_000, '"The lamp is lit."]'),
    "passages.json.gz": repeated("[", '{"text":"Lit."},', 20_000_000, "0]"),
    "passages.txt.gz": repeated("", "Lit.\n\n", 100_000_000),
    "passages.md.gz": repeated("", "Lit.\n\n", 9_000_000),
    "record.jsonl.gz": repeated('{"a":[', "0,", 50_000_000, "0]}"),
    "file-size.txt.gz": repeated("", "The lamp is lit. ", 64_000_000),
    "depth.json.gz": repeated("", "[", 5_000_000, "]" * 5_000_000),
    "depth.xml.gz": repeated("", "<a>", 5_000_000),
    "values.xml.gz": repeated("<a>", "<b/>", 30_000_000, "</a>"),
    "values.yaml.gz": repeated("", "- a: 1\n", 3_000_000),
    "size.yaml.gz": repeated("", "- The lamp is lit.\n", 40_000_000),
    "values.toml.gz": repeated("a = [", "0,", 30_000_000, "0]"),
    "files.tar.gz": members(500_001, "Lit.", 1),
    "total-size.tar.gz": members(4100, "The lamp is lit. ", MIB // 17),
}
MATCHMAKING: dict[str, Writer] = {
    "rows.csv.gz": repeated(HEADER, "a,b\n", 100_000_001),
    "rows.jsonl.gz": repeated("", '{"winner":"a","loser":"b"}\n', 100_000_001),
    "rows.pgn.gz": repeated("", '[White "a"][Black "b"][Result "1-0"]\n', 100_000_001),
    "text-size.csv.gz": repeated(HEADER, f"{'a' * 100},{'b' * 100}\n", 86_000_000),
    "row-size.csv.gz": repeated(HEADER + 'a,b\n"', "a", 500 * MIB),
    "columns.csv.gz": repeated("winner,loser", ",a", 6000, "\na,b\n"),
    "seats.csv.gz": repeated(
        "match_id,team,player,rank\n", "1,a,x,1\n1,b,y,2\n", 50_001
    ),
    "record-size.json.gz": repeated('{"a":"', "a", 500 * MIB, '"}'),
    "record-values.json.gz": repeated('{"a":[', '{"a":0},', 5_000_000, "0]}"),
    "record-depth.json.gz": repeated('{"a":', "[", 1_000_000),
    "game-size.pgn.gz": repeated(
        '[Event "a"]\n[White "a"]\n[Black "b"]\n\n', "1. e4 ", 50 * MIB
    ),
    "entries.tar.gz": members(1_000_001, "a", 0),
    "archive-size.tar.gz": members(16_400, "a", MIB),
    "levels.zip": nested_archives,
    "cells-within.xlsx": workbook("CQ1048576"),
    "cells-past.xlsx": workbook("XFD1048576"),
    "workbook-size.xlsx": workbook("B2", 1025),
    "cells-within.ods": open_document(1_000_000),
    "cells-past.ods": open_document(1_000_001),
    "value-size.db": database(
        "CREATE TABLE games AS SELECT 'a' winner, zeroblob(5000000) loser"
    ),
    "steps.db": database(
        "CREATE TABLE games AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 5000) "
        "SELECT i winner, i + 1 loser FROM n"
    ),
    "jq-results.json.gz": LIST_OF_3000,
    "jq-copies.json.gz": repeated('{"a":[', "1,", 10_000, "1]}"),
}
FLAGS = {
    "steps.db": [
        "--map",
        "query=SELECT a.* FROM games a, games b, games c WHERE a.winner + b.winner + c.winner < 0",
    ],
    "jq-results.json.gz": ["--map", "jq=.a[] as $x | .a[]"],
    "jq-copies.json.gz": ["--map", "jq=.a[] as $x | ."],
}


def peak_bytes(process: int) -> int:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return sum(
        int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM")
    )


def measure(command: list[str], folder: Path) -> tuple[int, int, str]:
    """The exit code, the peak memory and the last line of the run's messages."""
    variables = {**os.environ, "QUESTLINE_DATA_DIR": str(folder / "data")}
    with (folder / "log").open("w") as log:
        run = subprocess.Popen(
            command, env=variables, stdout=subprocess.DEVNULL, stderr=log
        )
    peak = 0
    while run.poll() is None:
        peak = max(peak, peak_bytes(run.pid))
        if peak > 2 * CAP_BYTES:
            run.kill()
        time.sleep(0.01)
    lines = (folder / "log").read_text().splitlines()
    return run.returncode, peak, lines[-1] if lines else ""


def main() -> None:
    program, *wanted = sys.argv[1:]
    packs = [
        (LORE, "Who lit the lamp?", "--corpus"),
        (MATCHMAKING, "Audit", "--matches"),
    ]
    is_within_cap = True
    for cases, question, flag in packs:
        for name, write in cases.items():
            if wanted and not any(part in name for part in wanted):
                continue
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, name)
                size = write(path)
                start = time.monotonic()
                command = [
                    program,
                    "run",
                    question,
                    flag,
                    str(path),
                    *FLAGS.get(name, []),
                ]
                code, peak, said = measure(command, Path(folder))
            figures = f"{size / 1e6:5.0f} MB {peak / 1e6:5.0f} MB {time.monotonic() - start:4.0f} s"
            print(f"{name:22} {figures}  exit {code}  {said[-150:]}", flush=True)
            is_within_cap &= code >= 0 and peak <= CAP_BYTES
    sys.exit(0 if is_within_cap else 1)


if __name__ == "__main__":
    main()
