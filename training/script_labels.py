"""What the script finder can say, and the text and fonts of each script."""

import string
import subprocess
import unicodedata
from dataclasses import dataclass
from functools import cache
from random import choice, choices, randint, random

import alphabet
import corpus


@dataclass(frozen=True)
class Script:
    name: str
    locale: str
    weight: float
    # Without any, it is set in the fonts of Latin text.
    fonts: tuple[str, ...] = ()
    currency: str = ""


def _noto(*families: str) -> tuple[str, ...]:
    return tuple(f"Noto{family}-{weight}.ttf" for family in families for weight in ("Regular", "Regular", "Bold"))


def _google(*families: str) -> tuple[str, ...]:
    return tuple(f"{family}_{weight}.ttf" for family in families for weight in ("400Regular", "400Regular", "700Bold"))


def _unread(name: str, locale: str, *fonts: str) -> Script:
    return Script(name, locale, 1.5, _noto(f"Sans{name}", f"Sans{name}", f"Serif{name}") + fonts)


_DEJAVU = ("DejaVuSans.ttf", "DejaVuSans.ttf", "DejaVuSans.ttf", "DejaVuSans-Bold.ttf")
_ARABIC = _noto("SansArabic", "NaskhArabic", "KufiArabic") + _google("Almarai", "Cairo", "IBMPlexSansArabic", "Tajawal")
_HEBREW = _noto("SansHebrew", "SerifHebrew") + _google("Assistant", "Heebo", "Rubik")
_THAI = _noto("SansThai", "SerifThai", "LoopedThai") + _google("Sarabun", "Sarabun", "Kanit", "Prompt")

SCRIPTS = [
    Script("Greek", "el", 9, currency="€"),
    Script("Vietnamese", "vi", 16, currency="₫"),
    Script("Arabic", "ar", 12, (*_ARABIC, *_DEJAVU, "DejaVuSansMono.ttf")),
    Script("Hebrew", "he", 6, (*_HEBREW, *_DEJAVU, "Arimo-Regular.ttf", "Arimo-Bold.ttf", "Tinos-Regular.ttf"), "₪"),
    Script("Thai", "th", 5, _THAI, "฿"),
    Script("Devanagari", "hi", 5, _noto("SansDevanagari", "SerifDevanagari") + _google("Hind", "Poppins"), "₹"),
    Script("Armenian", "hy", 3, _noto("SansArmenian", "SerifArmenian") + _DEJAVU),
    Script("Georgian", "ka", 2, _noto("SansGeorgian", "SerifGeorgian") + _DEJAVU),
    Script("Odia", "or", 1, _noto("SansOriya")),
    Script("Tibetan", "bo", 1, _noto("SerifTibetan")),
    _unread("Bengali", "bn"),
    _unread("Ethiopic", "am"),
    _unread("Gujarati", "gu"),
    _unread("Gurmukhi", "pa"),
    _unread("Kannada", "kn"),
    _unread("Khmer", "km"),
    _unread("Lao", "lo", *_noto("LoopedLao")),
    _unread("Malayalam", "ml"),
    _unread("Myanmar", "my"),
    _unread("Sinhala", "si"),
    _unread("Tamil", "ta"),
    _unread("Telugu", "te"),
]
_IN_CHROMIUM = {"el", "vi", "ar", "he", "th", "hi", "bn", "am", "gu", "kn", "ml", "ta", "te"}
# Words of one letter, which are joined even to a Latin name.
_PREFIXES = {"Arabic": ["و"], "Hebrew": ["ב-", "ה-", "ל-", "מ-", "ו-"]}

# The script finder reads these itself. Tesseract's Arabic model lacks the digits and the comma, and all its models
# lose punctuation. A digit has its label at its middle, and "edge" around that.
ARABIC_DIGITS, MARKS = "٠١٢٣٤٥٦٧٨٩", "،.,:/-"
_TO_ARABIC_DIGITS = str.maketrans("0123456789", ARABIC_DIGITS)

# "own" is all that the recogniser reads or routes: Latin, Cyrillic, Chinese, Japanese, Korean and digits.
LABELS = ["nothing", "own", *(script.name for script in SCRIPTS), "edge", *ARABIC_DIGITS, *MARKS]
NOTHING, OWN, EDGE = 0, 1, LABELS.index("edge")
# Spaces and most punctuation belong to any script, and do not count in the loss.
EITHER = -1

_NAMES = """
    const letters = [...'abcdefghijklmnopqrstuvwxyz'];
    for (const type of ['language', 'region']) {
      const names = new Intl.DisplayNames(process.argv[1], { type, fallback: 'none' });
      for (const a of letters) for (const b of letters) console.log(names.of((a + b).toUpperCase()) ?? '');
    }
"""


@cache
def _phrases(locale: str) -> list[list[str]]:
    """Chromium's strings, or else CLDR's names of languages and regions, which Node.js carries."""
    if locale in _IN_CHROMIUM:
        return corpus.all_messages(locale)
    names = subprocess.run(["node", "-e", _NAMES, locale], capture_output=True, check=True, text=True).stdout
    words = [word for word in names.split() if not word.isascii()]
    return [choices(words, k=10) for _ in range(3000)]


def _short_word(script: Script) -> str:
    """As on a button that says yes or no. Some scripts have few such words, or no spaces, so longer ones are cut."""
    words = [word for word in choice(_phrases(script.locale)) if not word.isascii()] or ["OK"]
    word = min(choices(words, k=3), key=len)
    return word if len(word) <= 4 else word[: randint(2, 4)]


def _words(script: Script, count: int) -> list[str]:
    words = corpus.excerpt(choice(_phrases(script.locale)), count).split()
    if random() < 0.15:
        words.insert(choice(range(len(words) + 1)), corpus.price(script.currency))
    if random() < 0.3:
        acronym = "".join(choices(string.ascii_uppercase, k=choice([2, 3])))
        words.insert(choice(range(len(words) + 1)), acronym if random() < 0.4 else corpus.phrase(1))
    if script.name in _PREFIXES and random() < 0.15:
        words.append(choice(_PREFIXES[script.name]) + corpus.phrase(1))
    if script.name == "Arabic" and random() < 0.55:
        words[choice(range(len(words)))] = corpus.number().translate(_TO_ARABIC_DIGITS)
    if random() < 0.3:
        words[choice(range(len(words)))] += choice("،،.:" if script.name == "Arabic" else ",.:")
    return words


def phrase(script: Script, count: int) -> str:
    text = _short_word(script) if count <= 2 and random() < 0.45 else " ".join(_words(script, count))
    if not script.fonts and random() < 0.3:
        text = choice([text.upper(), text.title(), text.capitalize(), text.capitalize()])
    return "".join(each for each in unicodedata.normalize("NFC", text) if unicodedata.category(each) != "Cf")


def label_of(character: str, word: str, script: Script) -> int:
    if character in ARABIC_DIGITS or (character in MARKS and script.name != "Vietnamese" and not word.isascii()):
        return LABELS.index(character)
    if character in corpus.SIGNS:
        return OWN
    if unicodedata.category(character)[0] not in "LMN":
        return OWN if any(digit in word for digit in ARABIC_DIGITS) else EITHER
    # A Vietnamese word is one only if it has a letter that the recogniser lacks.
    is_own = alphabet.is_writable(word if script.name == "Vietnamese" else character)
    return OWN if is_own else LABELS.index(script.name)
