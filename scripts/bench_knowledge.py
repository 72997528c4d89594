"""What one addition costs a router and its workers once they hold 50,000 entries.

    python scripts/bench_knowledge.py target/release/questline http://127.0.0.1:8080

It adds the entries for good, so give it a cluster made for the purpose, with no token.
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

ENTRIES = 50_000
RUNS = 16
ROUNDS = 3

program, server = sys.argv[1:]
draw = random.Random(1)
WORDS = ["".join(draw.choices("aeioulmnrst", k=6)) for _ in range(20_000)] + [
    "rating"
] * 50


def ask(path: str, body: object = None) -> None:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(
        server + path, data, {"content-type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        reply.read()


def entry() -> dict[str, object]:
    return {
        "tier": 2,
        "pack": "matchmaking",
        "year": 2020,
        "title": " ".join(draw.choices(WORDS, k=8)),
        "doi_or_url": f"10.1/{draw.getrandbits(64)}",
        "key_finding": " ".join(draw.choices(WORDS, k=40)),
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def run_batch() -> None:
    """Each run has its own title, so that no step is answered from the cache."""
    with tempfile.TemporaryDirectory() as folder:
        jobs = Path(folder, "jobs.jsonl")
        titles = [str(draw.getrandbits(64)) for _ in range(RUNS)]
        lines = [
            json.dumps({"id": t, "title": t, "query": "Are ratings fair?"})
            for t in titles
        ]
        jobs.write_text("\n".join(lines))
        command = [
            program,
            "batch",
            str(jobs),
            "--out",
            f"{folder}/out",
            "--server",
            server,
        ]
        subprocess.run(command, check=True, capture_output=True)


def search() -> None:
    ask("/v1/knowledge/search?keywords=rating")


def watch_health(waits: list[float]) -> None:
    while True:
        waits.append(seconds(lambda: ask("/healthz")))
        time.sleep(0.02)


def main() -> None:
    waits: list[float] = []
    threading.Thread(target=watch_health, args=[waits], daemon=True).start()
    ask("/v1/knowledge", [entry() for _ in range(ENTRIES)])
    print(
        f"first search {seconds(search):.2f} s, first {RUNS} runs {seconds(run_batch):.2f} s"
    )
    print(f"slowest /healthz while loading {max(waits):.2f} s", flush=True)
    for _ in range(ROUNDS):
        waits.clear()
        warm = seconds(run_batch)
        adding = seconds(lambda: ask("/v1/knowledge", [entry()]))
        searching = seconds(search)
        after = seconds(run_batch)
        print(
            f"{RUNS} runs warm {warm:.2f} s, addition {adding:.2f} s, search {searching:.2f} s,"
            f" {RUNS} runs after it {after:.2f} s, slowest /healthz {max(waits):.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
