"""What the recogniser can say."""

import re
import string
import unicodedata

# One label for each script that another model reads.
HAN, KANA, HANGUL = "漢", "あ", "한"

ACCENTED = "àáâãäåāăąæçćčďđèéêëēėęěğģìíîïīįķĺļľłñńņňòóôõöőøœŕřśşšșťțùúûüūůűųýźżžðþ"
CYRILLIC = "абвгдежзийклмнопрстуфхцчшщъыьэюяёєіїґўђјљњћџ"
SYMBOLS = "€£¥©®™°±×§«»¿¡•·–—№"
# Many fonts lack these.
CURRENCIES, RARE_CURRENCIES = "฿₪₹₫₩₽₺₴₱₦¢", "₸₿₡₲₵₼₾₭₮"

# Shapes that no picture tells apart share a label. The reader restores Cyrillic from the rest of the word.
TWINS = str.maketrans("аеорсухёіїјАВЕКМНОРСТХЁІЇЈÐ", "aeopcyxëiïjABEKMHOPCTXËIÏJĐ")
PLAIN = str.maketrans({"…": "...", "‘": "'", "’": "'", "“": '"', "”": '"', "„": '"', "ﬁ": "fi", "ﬂ": "fl"})

_LETTERS = ACCENTED + ACCENTED.upper() + "ßıİ" + CYRILLIC + CYRILLIC.upper()
_PRINTABLE = " " + string.ascii_letters + string.digits + string.punctuation + _LETTERS + SYMBOLS
_PRINTABLE += CURRENCIES + RARE_CURRENCIES

# Label 0 is CTC's blank.
LABELS = ["", *dict.fromkeys(_PRINTABLE.translate(TWINS)), HAN, KANA, HANGUL]
_INDEX = {label: index for index, label in enumerate(LABELS)}
_SCRIPTS = [
    (re.compile("[\u3041-\u30ff]"), KANA),
    (re.compile("[\uac00-\ud7a3]"), HANGUL),
    (re.compile("[\u3001-\u3011\u4e00-\u9fff\uff01-\uff1f]"), HAN),
]


def fold(text: str) -> str:
    text = text.translate(PLAIN).translate(TWINS)
    for pattern, label in _SCRIPTS:
        text = pattern.sub(label, text)
    return text


def is_writable(text: str) -> bool:
    return _INDEX.keys() >= set(fold(text))


def encode(text: str) -> list[int]:
    return [_INDEX[character] for character in fold(" ".join(text.split()))]


def parts_of(label: str) -> set[str]:
    """A letter's base and accent, through which rare letters learn from common ones."""
    decomposed = unicodedata.normalize("NFD", label)
    return {f"label {label}", f"base {decomposed[:1]}", *decomposed[1:]}
