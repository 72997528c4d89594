"""Measures the embedding rate, and the first question with models on 100,000 passages.

    HF_HOME=MODELS QUESTLINE_EVAL_DIR=DATA python scripts/bench_semantic.py target/release/questline

The rate is from a first search of Endless Sky's first passages, less the same search again, on one thread.
"""

import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from bench_bm25 import write_corpus

QUESTION = "Why is the water on Bloodsea crimson?"


def cpu_seconds(command: list[str], folder: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    variables = {**os.environ, "QUESTLINE_DATA_DIR": folder, "RAYON_NUM_THREADS": "1"}
    subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, check=True)
    return used() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questline", nargs="?", default="questline")
    parser.add_argument("--embedded", type=int, default=200)
    parser.add_argument("--passages", type=int, default=100_000)
    arguments = parser.parse_args()
    if not {"QUESTLINE_EVAL_DIR", "HF_HOME"} <= os.environ.keys():
        parser.error(
            "set QUESTLINE_EVAL_DIR to the data's folder, and HF_HOME to one that has the models"
        )
    lore = Path(os.environ["QUESTLINE_EVAL_DIR"], "data", "lore")
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small.jsonl")
        lines = (
            (lore / "endless-sky" / "docs.jsonl").read_bytes().splitlines(keepends=True)
        )
        small.write_bytes(b"".join(lines[: arguments.embedded]))
        search = [
            arguments.questline,
            "search",
            "--semantic",
            QUESTION,
            "--corpus",
            str(small),
        ]
        embedding = cpu_seconds(search, folder) - cpu_seconds(search, folder)
        print(f"embedding: {arguments.embedded / embedding:.1f} passages a CPU-second")

        large = Path(folder, "large.jsonl")
        write_corpus(lore, large, arguments.passages)
        run = [
            arguments.questline,
            "run",
            "--semantic",
            QUESTION,
            "--corpus",
            str(large),
        ]
        print(
            f"first question on {arguments.passages} passages: {cpu_seconds(run, folder):.1f} s of CPU"
        )
        print(
            f"the same again: {cpu_seconds([*run, '--title', 'Again'], folder):.1f} s of CPU"
        )


if __name__ == "__main__":
    main()
