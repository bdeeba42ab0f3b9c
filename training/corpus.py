"""Random text of the kinds that screens show."""

import keyword
import re
import string
import struct
import sysconfig
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import choice, choices, randint, random, randrange

import alphabet
from sources import find

LOCALES = {"en-GB": 30, "tr": 7, "ru": 13, "pl": 7, "pt-BR": 7, "de": 5, "fr": 2, "es": 2, "uk": 2, "cs": 2}
LOCALES |= dict.fromkeys(["it", "nl", "sv", "da", "fi", "hu", "ro", "sk", "hr", "lt", "lv", "et", "sr", "bg"], 1)
CJK_LOCALES = ["zh-CN", "zh-TW", "ja", "ko"]
EXTENSIONS = ["txt", "exe", "png", "pdf", "docx", "xlsx", "js", "ts", "py", "json", "zip", "dll", "html", "md", "jpg"]
UNITS = ["KB", "MB", "GB", "kB", "bytes", "ms", "px", "pt", "°C", "€", "items", "FPS", "GHz", "%"]
KEYWORDS = [*keyword.kwlist, "const", "let"]
SIGNS = 3 * (alphabet.CURRENCIES + "฿$€£¥") + alphabet.RARE_CURRENCIES
LIKE_SIGNS = "88BBBPPPPTTTWWNNKKCcGMYd0123456789EFLRSZmnt"
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@cache
def all_messages(locale: str) -> list[list[str]]:
    """The interface strings in one of Chromium's version 5 resource packs, as lists of words."""
    pack = find(f"{locale}.pak").read_bytes()
    (count,) = struct.unpack_from("<H", pack, 8)
    offsets = [struct.unpack_from("<HI", pack, 12 + 6 * index)[1] for index in range(count + 1)]
    messages = []
    for start, end in zip(offsets, offsets[1:], strict=False):
        text = re.sub(r"<[^>]*>|\$\d|&", "", pack[start:end].decode(errors="replace"))
        words = text.split()
        if words and "{" not in text:
            messages.append(words)
    return messages


@cache
def _messages(locale: str) -> list[list[str]]:
    return [words for words in all_messages(locale) if alphabet.is_writable("".join(words))]


@cache
def _code() -> list[list[str]]:
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    lines = (line.strip() for file in files for line in file.read_text(errors="replace").splitlines())
    return [line.split() for line in lines if line and line.isascii() and not re.search(r"(.)\1{3}", line)]


@cache
def _dictionary() -> list[str]:
    return [word for word in find("american-english").read_text().split() if word.isascii() and "'" not in word]


def vocabulary(locale: str) -> set[str]:
    return {word for words in _messages(locale) for word in words}


def excerpt(words: list[str], count: int) -> str:
    start = choice([0, 0, randrange(len(words)), randrange(len(words)), max(0, len(words) - count)])
    return " ".join(words[start : start + count])


def _word() -> str:
    word = choice(_dictionary()) if random() < 0.6 else choice(choice(_messages("en-GB"))).strip(".,")
    return word.capitalize() if random() < 0.4 else word


def _integer() -> int:
    return randint(0, 10 ** randint(1, 4))


def number() -> str:
    day, month, year = randint(1, 31), randint(1, 12), randint(1990, 2039)
    time = f"{randint(0, 23):0{randint(1, 2)}}:{randint(0, 59):02}"
    decimal = f"{_integer() * random() * 10:,.{randint(0, 2)}f}"
    forms = [
        *[str(_integer())] * 4,
        str(randint(0, 9)),
        decimal,
        decimal.translate(str.maketrans(",.", ".,")),
        f"{choice('$$€£-+#')}{decimal}",
        f"{decimal} {choice(UNITS)}",
        f"{randint(0, 100)}%",
        f"({_integer()})",
        time + choice(["", " AM", " PM", f":{randint(0, 59):02}"]),
        choice([f"{year}-{month:02}-{day:02}", f"{month}/{day}/{year}", f"{day:02}.{month:02}.{year}"]),
        f"{day}{choice(' -')}{choice(MONTHS)}",
        choice(["", "", "v"]) + ".".join(str(randint(0, choice([12, 255]))) for _ in range(randint(2, 4))),
        f"{_integer()}{choice(['x', ' × ', '/', '-', ' of ', ', '])}{_integer()}",
    ]
    return choice(forms)


def price(usual_sign: str = "") -> str:
    """Or a code or a plain number of the same shape, so that a sign is told by its strokes and not by its place."""
    amount = choice([str(_integer()), f"{_integer() * random() * 10:,.{choice([0, 2])}f}"])
    amount = choice([amount, amount, amount.translate(str.maketrans(",.", ".,"))])
    sign = choice(choice([SIGNS, usual_sign or LIKE_SIGNS, usual_sign or SIGNS, LIKE_SIGNS, LIKE_SIGNS]))
    return choice([*[sign + amount] * 4, f"{sign} {amount}", amount + sign, *[f"{amount} {sign}"] * 2])


def _priced(count: int) -> str:
    words = _prose(count).split()[: count - 1]
    forms = [*[price()] * 9, f"-{price()}", f"({price()})", f"{price()}/{_word()}", f"({choice(SIGNS)})"]
    words.insert(randint(0, len(words)), choice(forms))
    return " ".join(words)


def _technical() -> str:
    words = [_word() for _ in range(randint(1, 3))]
    file = f"{choice('_- ').join(words)}{choice(['', '', _integer()])}.{choice(EXTENSIONS)}"
    key = choice([*string.ascii_uppercase, f"F{randint(1, 12)}", "Enter", "Del", "Tab"])
    forms = [
        file,
        choice("CCCD") + ":\\" + "\\".join(words) + choice(["", ">", "\\"]),
        choice(["/", "~/", "./", "/usr/"]) + "/".join(words).lower(),
        f"{choice(['https://', 'http://', 'www.'])}{_word()}.{choice(['com', 'org', 'io'])}/{'/'.join(words)}".lower(),
        f"{_word()}@{_word()}{choice(['.com', ':~$', ':~#', ':/tmp$'])}".lower(),
        f"{choice(['Ctrl', 'Ctrl', 'Alt', 'Shift', 'Ctrl+Shift', 'Win'])}+{key}",
        "".join(word.capitalize() for word in words) + choice(["", "()", str(_integer())]),
        f"{choice(['$ ', '# ', '> ', ''])}{_word().lower()} {choice(['-', '--', '/'])}{_word().lower()}",
        f"{choice(KEYWORDS)} {_word()} {choice(['=', '=>', '==', '|', '&&'])} {{ {_word()} }};",
        "".join(choices("0123456789abcdef", k=randint(4, 12))),
        "".join(choices(string.ascii_uppercase, k=randint(1, 4))) + choice(["", "", f"-{_integer()}", number()[0]]),
        f"{_word()} {choice(alphabet.SYMBOLS + '-&|/>+*')} {_word()}",
    ]
    return choice(forms)


def _jumble(count: int) -> str:
    """Letters in no language, so that the model reads shapes and does not guess."""
    latin = string.ascii_lowercase * 2 + alphabet.ACCENTED + "ßı"
    russian = alphabet.CYRILLIC[:33]
    pool = choice(
        [string.printable[:94], string.ascii_letters + string.digits, latin, latin, russian, alphabet.CYRILLIC]
    )
    words = ["".join(choices(pool, k=randint(2, 6))) for _ in range(count)]
    return " ".join(word.capitalize() if random() < 0.4 else word for word in words)


def _restyle(text: str, locale: str = "") -> str:
    roll = random()
    if roll < 0.07:
        return (text.replace("i", "İ") if locale == "tr" else text).upper()
    if roll < 0.25:
        return " ".join(word[:1].upper() + word[1:] for word in text.split())
    if roll < 0.36:
        digit = choice(string.digits)
        return text.rstrip(".") + choice(["...", "…", ":", ":", "?", "!", ";", f" {number()}", f" {digit}", digit])
    if roll < 0.4:
        pair = choice(["()", "()", '""', "“”", "[]", "''"])
        return pair[0] + text + pair[1]
    return text


def _prose(count: int) -> str:
    (locale,) = choices(list(LOCALES), list(LOCALES.values()))
    return _restyle(excerpt(choice(_messages(locale)), count), locale)


def cjk(count: int) -> str:
    text = excerpt(choice(_messages(choice(CJK_LOCALES))), count)[: randint(2, 4) * count]
    return text.strip() + choice(["", "", "", "", f"({choice(string.ascii_uppercase)})", f" {number()}", "..."])


_KINDS: dict[Callable[[int], str], int] = {
    _prose: 56,
    lambda count: _restyle(" ".join(_word() for _ in range(count))): 12,
    lambda count: " ".join(number() for _ in range(randint(1, (count + 1) // 2))): 11,
    lambda _count: _technical(): 11,
    lambda count: excerpt(choice(_code()), count): 6,
    _jumble: 6,
}


def phrase(count: int) -> str:
    """About `count` words, or for 0 what a spreadsheet's cell or heading holds."""
    if count == 0:
        return choice(
            [choice(string.digits), choice(string.digits), str(randint(10, 99)), choice(string.ascii_uppercase)]
        )
    (kind,) = choices(list(_KINDS), list(_KINDS.values()))
    text = kind(count)
    return text if alphabet.is_writable(text) else number()


def phrase_or_price(count: int) -> str:
    text = _priced(count) if count > 0 and random() < 0.2 else phrase(count)
    return text if alphabet.is_writable(text) else price()
