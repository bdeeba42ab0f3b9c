"""Which character follows which: Witten-Bell n-grams, in the form that src/ocr/letter-model.ts reads."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import randint

import alphabet
import corpus
import numpy as np

ORDER = 5
PHRASES = 120_000
# For each length, how often a sequence must occur to be kept.
LEAST_COUNT = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5}
STEPS_PER_NAT = 12
# No digit is likelier than another, and the rarer currencies stand where the euro does.
_STAND_INS = str.maketrans(
    dict.fromkeys("123456789", "0") | dict.fromkeys(alphabet.CURRENCIES + alphabet.RARE_CURRENCIES, "€")
)


def _hash(sequence: str) -> int:
    """FNV-1a, from the last character to the first."""
    value = 0x811C9DC5
    for character in reversed(sequence):
        value = ((value ^ ord(character)) * 0x01000193) & 0xFFFFFFFF
    return value


def _cost(probability: float) -> int:
    return min(255, round(-math.log(probability) * STEPS_PER_NAT))


def _texts() -> Iterator[str]:
    """Random phrases are mostly English, so each language's whole vocabulary is added."""
    for _ in range(PHRASES):
        yield corpus.phrase(randint(1, 6))
    for locale, weight in corpus.LOCALES.items():
        for word in corpus.vocabulary(locale):
            yield from [word, word, word.capitalize()] if weight >= 5 else [word]



def _count() -> Counter[str]:
    counts: Counter[str] = Counter()
    for phrase in _texts():
        text = f" {alphabet.fold(phrase).translate(_STAND_INS)} "
        for length in range(1, ORDER + 1):
            counts.update([text[start : start + length] for start in range(len(text) - length + 1)])
    return counts


def build(file: Path) -> None:
    """Sorted 32-bit hashes, then each one's cost as a prediction, then its cost as a context to back off from."""
    counts = _count()
    kept = sorted((sequence for sequence, count in counts.items() if count >= LEAST_COUNT[len(sequence)]), key=len)
    totals: Counter[str] = Counter()
    for sequence, count in counts.items():
        totals[sequence[:-1]] += count + 1
    spare = totals.copy()
    for sequence in kept:
        spare[sequence[:-1]] -= counts[sequence]

    def backoff(context: str) -> float:
        return spare[context] / totals[context] if totals[context] else 1

    probability = {"": 1 / len(alphabet.LABELS)}
    for sequence in kept:
        context = sequence[:-1]
        probability[sequence] = counts[sequence] / totals[context] + backoff(context) * probability[sequence[1:]]
    rows = np.array(sorted((_hash(each), _cost(probability[each]), _cost(backoff(each))) for each in kept))
    file.write_bytes(rows[:, 0].astype("<u4").tobytes() + rows[:, 1:].T.astype(np.uint8).tobytes())
