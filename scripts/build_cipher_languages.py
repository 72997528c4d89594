#!/usr/bin/env python3
"""Build the cipher solver's language data in packs/lore-ciphers/data.

Usage: build_cipher_languages.py ROOT

ROOT holds the unpacked Debian packages pocketsphinx-en-us, wamerican and
unicode-cldr-core ("/" when they are installed). Needs numpy.

Each language gets three zlib streams. A cost is one byte, in eighths of a bit.
  .words    a little-endian u32 length; that many bytes of sorted words, each as
            the count of letters shared with the word before (a byte under 32)
            and the rest; a cost a word; a back-off cost a word; then, for n word
            pairs, n u32 first words, n u32 second words and n costs
  .spaced   the cost of a symbol after three others; symbol 26 is the space,
            and after symbol 27, "not known", only the later symbols count
  .joined   the same for text without spaces
"""

import html
import itertools
import re
import struct
import sys
import unicodedata
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

DATA = Path(__file__).resolve().parent.parent / "packs/lore-ciphers/data"
GAP = 26
SYMBOLS = 28
KEPT_PAIRS = 60_000


@dataclass
class Model:
    """Sorted words, P(word), and P(second | first) for pairs sorted by first."""

    words: list[str]
    prior: Floats
    first: Ints
    second: Ints
    follows: Floats


def fold(text: str) -> str:
    text = unicodedata.normalize("NFD", text.lower().replace("đ", "d"))
    return "".join(c for c in text if not unicodedata.combining(c) and c != "'")


def assemble(weights: dict[str, float], joint: dict[tuple[str, str], float]) -> Model:
    """`joint` is on the scale of `weights`; what it leaves over backs off."""
    words = sorted(weights)
    index = {word: i for i, word in enumerate(words)}
    weight = np.array([weights[word] for word in words])
    pairs = sorted(joint)
    first = np.array([index[a] for a, _ in pairs])
    second = np.array([index[b] for _, b in pairs])
    follows = np.array([joint[pair] for pair in pairs]) / weight[first]
    return Model(words, weight / weight.sum(), first, second, follows)


def read_sphinx(path: Path) -> Model:
    """Read the first two orders of a CMU Sphinx binary trigram model."""
    raw = path.read_bytes()
    at = len(b"Trie Language Model") + 1
    unigrams, bigrams, trigrams = struct.unpack_from("<3I", raw, at)
    at += 16
    bins = np.frombuffer(raw, "<f4", 1 << 16, at).astype(np.float64)
    at += 3 * 4 << 16
    layout = np.dtype([("log", "<f4"), ("backoff", "<f4"), ("next", "<u4")])
    table = np.frombuffer(raw, layout, unigrams + 1, at)
    at += table.nbytes
    word_bits = unigrams.bit_length()
    stride = word_bits + 32 + trigrams.bit_length()
    starts = np.arange(min(bigrams, int(table["next"][-1]))) * stride
    octets = np.frombuffer(raw, np.uint8, offset=at)

    def field(offset: int, width: int) -> Ints:
        byte, bit = np.divmod(starts + offset, 8)
        value = np.zeros(len(starts), np.int64)
        for k in range(4):
            value |= octets[byte + k].astype(np.int64) << 8 * k
        return np.asarray(value >> bit & (1 << width) - 1, np.int64)

    children = np.diff(np.asarray(table["next"], np.int64))
    # The trie is keyed on the last word, so its children are the words before.
    return Model(
        words=[w.decode("latin-1") for w in raw.split(b"\0")[-unigrams - 1 : -1]],
        prior=1.0001 ** table["log"][:-1].astype(np.float64),
        first=field(0, word_bits),
        second=np.repeat(np.arange(unigrams), children.tolist()),
        follows=1.0001 ** bins[field(word_bits + 16, 16)],
    )


def english(root: Path) -> Model:
    sphinx = read_sphinx(root / "usr/share/pocketsphinx/model/en-us/en-us.lm.bin")
    entries = (root / "usr/share/dict/american-english").read_text("utf-8").split()
    entries = [entry for entry in entries if not entry.endswith("'s")]
    common = {fold(entry) for entry in entries if entry.islower()}
    names = {fold(entry) for entry in entries if entry.istitle()}

    def is_word(word: str, share: float) -> bool:
        # Initials and abbreviations would let any string of letters pass as words.
        if not re.fullmatch("[a-z]{2,24}|a|i", word):
            return False
        if len(word) <= 2:
            return share > 4e-5 or word in {"ye", "ox", "ax", "lo", "ma", "pa"}
        if len(word) == 3:
            return share > 1e-5 or (
                word in common and bool(re.search("[aeiouy]", word))
            )
        return word in common or word in names or share > 1e-6

    folded = [fold(word) for word in sphinx.words]
    kept = [is_word(word, share) for word, share in zip(folded, sphinx.prior)]
    weights = {
        word: 1e-7 for word in sorted(common) if len(word) > 3 and is_word(word, 0)
    }
    for word, share in itertools.compress(zip(folded, sphinx.prior), kept):
        weights[word] = weights.get(word, 0) + share
    joint: dict[tuple[str, str], float] = {}
    shares = sphinx.prior[sphinx.first] * sphinx.follows
    for a, b, share in zip(
        sphinx.first.tolist(), sphinx.second.tolist(), shares.tolist()
    ):
        if kept[a] and kept[b]:
            pair = folded[a], folded[b]
            joint[pair] = joint.get(pair, 0) + 0.8 * share
    model = assemble(weights, joint)
    # The source is everyday speech; games use rare words more often.
    model.prior = model.prior**0.88 / (model.prior**0.88).sum()
    return model


def vietnamese_syllables() -> set[str]:
    """Every onset and rhyme that the spelling rules join, without diacritics."""
    onsets = "- b c ch d g gh gi h k kh l m n ng ngh nh ph qu r s t th tr v x"
    rhymes = """a ac ach ai am an ang anh ao ap at au ay e ec ech em en eng enh eo ep
        et eu i ia ich iec iem ien ieng iep iet ieu im in inh ip it iu o oa oac oach
        oai oan oang oanh oat oay oc oe oen oi om on ong op ot u ua uan uang uat uay
        uc ue ui um un ung uo uoc uoi uom uon uong uop uot uou up ut uu uy uya uyen
        uyet uynh uyt y yen yet yeu"""

    def allowed(onset: str, rhyme: str) -> bool:
        front = rhyme[0] in "eiy"
        if rhyme[0] == "y":
            return onset in {"-", "qu"} or (rhyme == "y" and onset in "hklmst")
        if onset in {"k", "gh", "ngh"}:
            return front
        if onset in {"c", "g", "ng"}:
            return not front
        return rhyme[0] != {"gi": "i", "qu": "u"}.get(onset)

    pairs = itertools.product(onsets.split(), rhymes.split())
    return {o.strip("-") + r for o, r in pairs if allowed(o, r)} | {"gi", "gin"}


def vietnamese(root: Path) -> Model:
    cldr = (root / "usr/share/unicode/cldr/common/annotations/vi.xml").read_text(
        "utf-8"
    )
    labels = "|".join(re.findall(r">([^<>]+)</annotation>", cldr))
    phrases = sorted({label.strip() for label in html.unescape(labels).split("|")})
    prose = re.split(r"[.?!]", (DATA / "vietnamese.txt").read_text("utf-8"))
    weights = dict.fromkeys(sorted(vietnamese_syllables()), 0.04)
    joint: dict[tuple[str, str], float] = {}
    for lines, total in (prose, 1500), (phrases, 700):
        rows = [re.findall("[a-z]+", fold(line)) for line in lines]
        singles = Counter(word for row in rows for word in row if word in weights)
        pairs = Counter(pair for row in rows for pair in itertools.pairwise(row))
        scale = total / singles.total()
        for word, count in singles.items():
            weights[word] += count * scale
        for pair, count in pairs.items():
            if all(word in weights for word in pair):
                joint[pair] = joint.get(pair, 0) + (count - 0.6) * scale * 0.7
    return assemble(weights, joint)


def sample(model: Model, chains: int = 3000, length: int = 1000) -> str:
    """Seeded text from the model, to count letters across word boundaries."""
    random = np.random.RandomState(1)
    edges = np.cumsum(model.follows)
    mass = np.bincount(model.first, model.follows, len(model.words))
    before = np.cumsum(mass) - mass
    fresh = random.choice(len(model.words), (length, chains), p=model.prior)
    for step in range(1, length):
        last, draw = fresh[step - 1], random.random_sample(chains)
        pair = np.searchsorted(edges, before[last] + draw).clip(max=len(edges) - 1)
        fresh[step] = np.where(draw < mass[last], model.second[pair], fresh[step])
    return " ".join(model.words[i] for i in fresh.T.ravel().tolist())


def costs(probability: Floats, step: int = 1) -> bytes:
    eighths = np.round(-8 * np.log2(probability) / step) * step
    return bytes(eighths.clip(0, 255).astype(np.uint8).tobytes())


def letter_table(text: str, spaced: bool) -> bytes:
    """Interpolated Witten-Bell quadgrams."""
    text = text.replace(" ", chr(ord("a") + GAP) if spaced else "")
    symbols = np.frombuffer(text.encode(), np.uint8).astype(np.int64) - ord("a")
    probability = np.full(SYMBOLS, 1 / SYMBOLS)
    grams = symbols
    for order in range(1, 5):
        counts = np.bincount(grams, minlength=SYMBOLS**order).reshape(
            (SYMBOLS,) * order
        )
        # The sample repeats its source, so its counts overstate what is known.
        unseen = 12 * (counts > 0).sum(-1, keepdims=True) + 1
        seen = counts.sum(-1, keepdims=True)
        probability = (counts + unseen * probability) / (seen + unseen)
        grams = grams[:-1] * SYMBOLS + symbols[order:]
    return costs(probability.clip(min=2**-14), step=2)


def word_table(model: Model) -> bytes:
    spelled = bytearray()
    for before, word in itertools.pairwise(["", *model.words]):
        shared = len(
            list(itertools.takewhile(lambda p: p[0] == p[1], zip(before, word)))
        )
        spelled += bytes([shared]) + word[shared:].encode()
    lift = np.log2(model.follows / model.prior[model.second])
    worth = model.prior[model.first] * model.follows * lift
    keep = np.sort(np.argsort(-worth, kind="stable")[:KEPT_PAIRS])
    keep = keep[worth[keep] > 0]
    first, second, follows = model.first[keep], model.second[keep], model.follows[keep]
    backoff = (1 - np.bincount(first, follows, len(model.words))).clip(0.15, 1)
    return b"".join(
        [
            struct.pack("<I", len(spelled)),
            spelled,
            costs(model.prior),
            costs(backoff),
            first.astype("<u4").tobytes(),
            second.astype("<u4").tobytes(),
            costs(follows + backoff[first] * model.prior[second]),
        ]
    )


def notice(root: Path) -> str:
    parts = ["The language data in this folder derives from three Debian packages."]
    for package in "pocketsphinx-en-us", "wamerican", "unicode-cldr-core":
        terms = (root / "usr/share/doc" / package / "copyright").read_text("utf-8")
        # The package's own terms come first; those of its Debian build files follow.
        parts += [f"==== {package} ====", terms.split("\nFiles: debian")[0].strip()]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    root = Path(sys.argv[1])
    for name, model in ("en", english(root)), ("vi", vietnamese(root)):
        text = sample(model)
        tables = {
            "words": word_table(model),
            "spaced": letter_table(text, spaced=True),
            "joined": letter_table(text, spaced=False),
        }
        for suffix, table in tables.items():
            (DATA / f"{name}.{suffix}").write_bytes(zlib.compress(table, 9))
        print(f"{name}: {len(model.words)} words. Sample: {text[:200]}")
    (DATA / "NOTICE").write_text(notice(root), "utf-8")


if __name__ == "__main__":
    main()
