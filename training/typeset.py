"""Sets one line of text as ink coverage, with the smoothing of Windows, macOS or Linux."""

from collections.abc import Callable
from dataclasses import dataclass
from random import choice, gauss, random, uniform

import alphabet
import corpus
import numpy as np
from fonts import SUBPIXELS, Font, Glyph, Pixels, font_for_sign, glyph, has_glyph, random_font

BORROWED = alphabet.CURRENCIES + alphabet.RARE_CURRENCIES
_GREY = [1, 1, 1]
# ClearType's and FreeType's colour filters, after the three channels are mixed to grey.
_SMOOTHINGS = [_GREY, _GREY, _GREY, [5, 14, 16, 11, 2], [2, 11, 16, 14, 5], [1, 5, 11, 14, 11, 5, 1]]


@dataclass(frozen=True)
class Style:
    font: Font
    smoothing: list[int]
    gamma: float
    tracking: float
    word_spacing: float
    whole_pixels: bool
    kerning: bool

    @property
    def space_width(self) -> float:
        return glyph(self.font, " ").advance / SUBPIXELS * self.word_spacing


@dataclass(frozen=True)
class Line:
    """The ink spans the full width of `coverage`."""

    text: str
    coverage: Pixels
    baseline: int
    # For each column, its label for the script finder. Empty when the recogniser reads the whole line.
    scripts: tuple[int, ...] = ()


Typesetter = Callable[[Style, int, int], Line | None]


def random_style(size: int) -> Style:
    font = random_font(size)
    if font.hinting == "bilevel":
        return Style(font, _GREY, 1, 0, 1, whole_pixels=True, kerning=False)
    proportional = glyph(font, "i").advance < 0.8 * glyph(font, "m").advance
    return Style(
        font,
        smoothing=choice(_SMOOTHINGS),
        gamma=1.6 ** uniform(-1, 1),
        tracking=choice([0, 0, uniform(-0.04, 0.05)]) * size * SUBPIXELS,
        word_spacing=uniform(0.9, 1.35) if proportional else 1,
        whole_pixels=font.hinting != "none" and random() < 0.5,
        kerning=proportional and random() < 0.6,
    )


def _text_for(font: Font, words: int, phrase: Callable[[int], str]) -> str:
    while True:
        if font.is_cjk and words > 0 and random() < 0.85:
            text = corpus.cjk(words)
        else:
            text = phrase(words)
            # These fonts draw Cyrillic as wide as an ideograph, which no interface does.
            if not text.isascii() and ("CJK" in font.file or "Nanum" in font.file):
                continue
        if text.strip() and all(character in BORROWED or has_glyph(font.file, character) for character in text):
            return text.strip()


def shape_of(font: Font, character: str) -> Glyph:
    return glyph(font_for_sign(font, character) if character in BORROWED else font, character)


def _advance(style: Style, shape: Glyph, character: str, following: str) -> float:
    advance = shape.advance + style.tracking
    if character == " ":
        advance *= style.word_spacing
    elif style.kerning and character in "TVWYPFГТУ" and following in "aceorsuаеор.,A":
        advance -= uniform(0.02, 0.09) * style.font.size * SUBPIXELS
    if style.whole_pixels:
        return round(advance / SUBPIXELS) * SUBPIXELS
    return advance + gauss(0, 0.25)


def smooth(wide: Pixels, style: Style) -> Pixels:
    width = (wide.shape[1] - 8) // SUBPIXELS
    coverage = np.zeros((wide.shape[0], width), np.float32)
    for tap, weight in enumerate(style.smoothing):
        coverage += wide[:, tap : tap + width * SUBPIXELS : SUBPIXELS] * (weight / sum(style.smoothing) / 255)
    return np.minimum(coverage, np.float32(1)) ** np.float32(style.gamma)


def random_line(style: Style, words: int, max_width: int, phrase: Callable[[int], str] = corpus.phrase) -> Line | None:
    """A phrase, cut where it would pass `max_width`. None when nothing fits."""
    font = style.font
    text = _text_for(font, words, phrase)
    if style.kerning and has_glyph(font.file, "ﬁ") and has_glyph(font.file, "ﬂ"):
        text = text.replace("fi", "ﬁ").replace("fl", "ﬂ")
    baseline, margin = int(font.size * 1.25), font.size * SUBPIXELS
    wide = np.zeros((int(font.size * 1.7), max_width * SUBPIXELS + 4 * margin), np.float32)
    pen = float(margin)
    whole_words = random() < 0.85
    for index, character in enumerate(text):
        shape = shape_of(font, character)
        needed = shape.advance
        if character == " " and whole_words:
            needed += sum(glyph(font, letter).advance for letter in text[index + 1 :].split(" ")[0])
        if pen + needed > margin + max_width * SUBPIXELS:
            text = text[:index]
            break
        x, y = round(pen) + shape.left, max(0, baseline - shape.top)
        target = wide[y : y + shape.coverage.shape[0], x : x + shape.coverage.shape[1]]
        target += shape.coverage[: target.shape[0], : target.shape[1]]
        pen += _advance(style, shape, character, text[index + 1 : index + 2])
    coverage = smooth(wide[:, : int(pen) + margin], style)
    inked = np.flatnonzero(coverage.max(axis=0) > 0.15)
    if len(inked) == 0 or not any(character.isalnum() or character in "$#>{}" for character in text):
        return None
    return Line(text.strip(), coverage[:, inked[0] : inked[-1] + 1], baseline)
