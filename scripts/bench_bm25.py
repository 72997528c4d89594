"""Indexes and searches 100,000 passages with Questline and with bm25s.

    pip install bm25s PyStemmer
    QUESTLINE_EVAL_DIR=DATA python scripts/bench_bm25.py target/release/questline

The passages are seeded draws of sentences from the two public lore sets. Each side
reads the JSON Lines file, indexes it and saves the index; a second process then loads
the index and answers the FairytaleQA questions. Both stem and drop stop words.
"""

import argparse
import importlib
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SENTENCES_EACH = 6


def field(path: Path, name: str) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line)[name] for line in lines]


def write_corpus(lore: Path, path: Path, passages: int) -> None:
    sentences = [
        sentence
        for name in ("endless-sky", "fairytaleqa")
        for text in field(lore / name / "docs.jsonl", "text")
        for sentence in re.split(r"(?<=[.!?]) ", text)
    ]
    draw = random.Random(1)
    with path.open("w", encoding="utf-8") as corpus:
        for number in range(passages):
            text = " ".join(draw.choices(sentences, k=SENTENCES_EACH))
            print(json.dumps({"id": str(number), "text": text}), file=corpus)


def peer(corpus: Path) -> None:
    """Behaves as `questline search`: indexes once, then answers each line of stdin."""
    bm25s = importlib.import_module("bm25s")
    stemmer = importlib.import_module("Stemmer").Stemmer("english")
    options = {"stopwords": "en", "stemmer": stemmer, "show_progress": False}
    saved = corpus.with_name("bm25s")
    if saved.exists():
        index = bm25s.BM25.load(saved)
    else:
        index = bm25s.BM25()
        tokens = bm25s.tokenize(field(corpus, "text"), **options)
        index.index(tokens, show_progress=False)
        index.save(saved)
    queries = bm25s.tokenize(sys.stdin.read().splitlines(), **options)
    for hits in index.retrieve(queries, k=5, show_progress=False).documents:
        print(hits.tolist())


def timed(command: list[str], queries: list[str], folder: str) -> str:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu_start = time.perf_counter(), cpu()
    answers = subprocess.run(
        command,
        input="\n".join(queries) + "\n",
        env={**os.environ, "QUESTLINE_DATA_DIR": folder},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()
    if len(answers) != len(queries):
        sys.exit(f"{command[0]} answered {len(answers)} of {len(queries)} queries")
    return f"{time.perf_counter() - start:.1f} s ({cpu() - cpu_start:.1f} s of CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questline", nargs="?", default="questline")
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--peer", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        return peer(arguments.peer)
    if "QUESTLINE_EVAL_DIR" not in os.environ:
        parser.error("set QUESTLINE_EVAL_DIR to the folder that holds data/lore")
    lore = Path(os.environ["QUESTLINE_EVAL_DIR"], "data", "lore")
    queries = field(lore / "fairytaleqa" / "questions.jsonl", "question")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        write_corpus(lore, corpus, arguments.passages)
        print(f"{arguments.passages} passages, {corpus.stat().st_size / 1e6:.0f} MB")
        search = ["search", "--json", "--limit", "5", "--corpus", str(corpus)]
        commands = {
            "questline": [arguments.questline, *search],
            "bm25s": [sys.executable, __file__, "--peer", str(corpus)],
        }
        for name, command in commands.items():
            print(f"{name}: index in {timed(command, queries[:1], folder)}")
            searching = timed(command, queries, folder)
            print(f"{name}: load and {len(queries)} queries in {searching}")


if __name__ == "__main__":
    main()
