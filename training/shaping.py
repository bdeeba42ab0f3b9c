"""Sets lines in the scripts that the recogniser does not read. HarfBuzz joins and stacks their letters."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from random import choice, choices, random, uniform
from typing import NamedTuple

import corpus
import numpy as np
import script_labels
import uharfbuzz
from fonts import SUBPIXELS, Font, Glyph, glyph, has_glyph
from script_labels import Script
from sources import find
from typeset import BORROWED, Line, Style, random_line, shape_of, smooth

OWN_SHARE = 0.3


class Piece(NamedTuple):
    """A glyph and its place. Horizontal measures are in subpixels."""

    shape: Glyph
    label: int
    advance: float
    right: float = 0
    up: float = 0


@cache
def _shaper(file: str) -> uharfbuzz.Font:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(find(file)))))


def _shaped(text: str, labels: list[int], font: Font) -> Iterator[Piece]:
    shaper, buffer = _shaper(font.file), uharfbuzz.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.guess_segment_properties()
    uharfbuzz.shape(shaper, buffer)
    scale = font.size / shaper.face.upem
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        advance, right = at.x_advance * scale * SUBPIXELS, at.x_offset * scale * SUBPIXELS
        yield Piece(glyph(font, info.codepoint), labels[info.cluster], advance, right, at.y_offset * scale)


def _pieces(word: str, script: Script, font: Font, latin: Font) -> Iterator[Piece]:
    """What the script's font lacks is set in the Latin one, as programs do."""

    def needs_shaping(character: str) -> bool:
        return bool(script.fonts) and not character.isascii() and character not in corpus.SIGNS

    runs = [(key, list(group)) for key, group in groupby(word, needs_shaping)]
    for is_shaped, group in reversed(runs) if script.name in ("Arabic", "Hebrew") else runs:
        file = (font if is_shaped else latin).file
        run = "".join(each for each in group if each in BORROWED or has_glyph(file, each))
        labels = [script_labels.label_of(each, word, script) for each in run]
        if is_shaped and run:
            yield from _shaped(run, labels, font)
        else:
            shapes = [shape_of(latin, each) for each in run]
            yield from (Piece(shape, label, shape.advance) for shape, label in zip(shapes, labels, strict=True))


def _draw(pieces: list[Piece], style: Style, text: str) -> Line | None:
    size = style.font.size
    baseline, margin = int(size * 1.6), size * SUBPIXELS
    wide = np.zeros((int(size * 2.4), int(sum(piece.advance for piece in pieces)) + 3 * margin), np.float32)
    labels = np.full(wide.shape[1], script_labels.EITHER)
    pen = float(margin)
    for shape, label, advance, right, up in pieces:
        x, y = max(0, round(pen + right) + shape.left), max(0, baseline - shape.top - round(up))
        target = wide[y : y + shape.coverage.shape[0], x : x + shape.coverage.shape[1]]
        target += shape.coverage[: target.shape[0], : target.shape[1]]
        is_digit = label > script_labels.EDGE and script_labels.LABELS[label].isdigit()
        labels[round(pen) : round(pen + advance)] = script_labels.EDGE if is_digit else label
        if is_digit:
            labels[round(pen + 0.22 * advance) : round(pen + 0.78 * advance)] = label
        pen += advance
    coverage = smooth(wide, style)
    inked = np.flatnonzero(coverage.max(axis=0) > 0.15)
    if len(inked) == 0 or labels.max() < script_labels.OWN:
        return None
    columns = slice(inked[0], inked[-1] + 1)
    return Line(text, coverage[:, columns], baseline, tuple(labels[1::SUBPIXELS][columns].tolist()))


def _font_for(script: Script, latin: Font) -> Font:
    if not script.fonts:
        return latin
    hinting = latin.hinting if latin.hinting != "bilevel" else "native"
    return Font(choice(script.fonts), max(10, round(latin.size * uniform(0.95, 1.15))), hinting)


def line_in_any_script(style: Style, words: int, max_width: int) -> Line | None:
    (script,) = choices(script_labels.SCRIPTS, [each.weight for each in script_labels.SCRIPTS])
    text = script_labels.phrase(script, max(1, words))
    font = _font_for(script, style.font)
    lacks_letters = not all(has_glyph(font.file, each) for each in text if each.isalpha() and not each.isascii())
    if lacks_letters or style.font.is_cjk or random() < OWN_SHARE:
        return random_line(style, words, max_width)
    space = Piece(glyph(style.font, " "), script_labels.EITHER, style.space_width * SUBPIXELS)
    pieces = [piece for word in text.split() for piece in [*_pieces(word, script, font, style.font), space]]
    fitting = np.cumsum([piece.advance for piece in pieces]) < max_width * SUBPIXELS
    return _draw(pieces[: fitting.sum()], style, text)
