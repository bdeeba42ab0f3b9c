"""One part of an invented screen: a paragraph, a list, a toolbar, a table or a field of icons."""

from dataclasses import dataclass
from random import choice, choices, randint, random, uniform

import numpy as np
import scenery
from fonts import Pixels
from typeset import Line, Typesetter, random_style

_SIZES = {10: 3, 11: 8, 12: 16, 13: 11, 14: 9, 15: 9, 16: 7, 18: 8, 20: 5, 22: 4, 24: 6, 27: 5, 32: 5}
_SIZES |= {40: 4, 48: 2, 60: 2}


@dataclass(frozen=True)
class Placed:
    """Where a line stands in its scene. The text is empty for an icon or a patch of texture."""

    text: str
    left: float
    right: float
    baseline: float
    cap_height: float
    scripts: tuple[int, ...] = ()


@dataclass(frozen=True)
class Layout:
    """Lengths are ranges, in font sizes."""

    words: tuple[int, int]
    row_pitch: tuple[float, float]
    gap: tuple[float, float]
    icon_chance: float
    text_chance: float = 1


_LAYOUTS = {
    Layout(words=(4, 10), row_pitch=(1.08, 1.6), gap=(20, 40), icon_chance=0): 26,  # paragraph
    Layout(words=(1, 5), row_pitch=(1.3, 2.6), gap=(2, 12), icon_chance=0.7): 25,  # list
    Layout(words=(1, 2), row_pitch=(1.3, 3), gap=(0.8, 2), icon_chance=0): 17,  # menu bar
    Layout(words=(0, 2), row_pitch=(1.5, 3), gap=(0.6, 2), icon_chance=0.7, text_chance=0.6): 16,  # toolbar
    Layout(words=(0, 1), row_pitch=(1.3, 2), gap=(1.2, 6), icon_chance=0): 13,  # table
    Layout(words=(0, 1), row_pitch=(1.5, 3), gap=(0.3, 3), icon_chance=1, text_chance=0.1): 10,  # icons
}


def random_shade() -> float:
    return choice([255, uniform(225, 255), uniform(200, 250), uniform(0, 60), uniform(0, 255)])


def _contrasting(shade: float) -> float:
    least = choice([25, 60, 100, 120, 120])
    while abs((ink := choice([0, 255, uniform(0, 255), uniform(0, 255)])) - shade) < least:
        pass
    return ink


class Panel:
    """Paints on `pixels`, a view of the scene whose corner is at `origin`."""

    def __init__(self, pixels: Pixels, origin: tuple[int, int], typeset: Typesetter) -> None:
        self.pixels, self.origin, self.typeset = pixels, origin, typeset
        self.height, self.width = pixels.shape
        self.placed: list[Placed] = []
        self.style = random_style(choices(list(_SIZES), list(_SIZES.values()))[0])
        self.size, self.cap = self.style.font.size, self.style.font.cap_height
        self.stroke = max(1, round(self.size / uniform(12, 24)))
        (self.layout,) = choices(list(_LAYOUTS), list(_LAYOUTS.values()))
        self.pitch = round(max(self.size, self.cap * 1.38) * uniform(*self.layout.row_pitch))
        self.textured = random() < 0.16
        self.paper = random_shade()
        self.ink = uniform(235, 255) if self.textured else _contrasting(self.paper)
        self.rule = self.paper + (self.ink - self.paper) * choice([0.12, 0.25, 0.5, 1])
        self.halo = choice(["shadow", "shadow", "outline", "none"]) if self.textured or random() < 0.03 else "none"
        self.boxed = self.pitch > 1.5 * self.size and not self.textured and random() < 0.3
        self.ruled = self.pitch > 1.3 * self.size and not self.textured and random() < 0.2

    def fill(self) -> list[Placed]:
        self._background()
        baseline = self.cap + randint(3, 3 + self.size)
        density = 0.5 if self.textured else choice([1, 1, 0.7])
        margin = randint(1, 2 * self.size)
        while baseline + 0.25 * self.size < self.height:
            if random() < density:
                self._row(margin + choice([0, 0, randint(0, self.width // 2)]), baseline)
            elif self.textured and random() < 0.5:
                x = randint(0, self.width - 10)
                self._record("", x, min(self.width - x, randint(1, 3) * self.size), baseline)
            elif random() < 0.4 and baseline + 2 * self.pitch < self.height:
                self._large_icons(baseline - self.cap, min(2 * self.pitch + self.cap // 2, 96))
                baseline += self.pitch
            baseline += self.pitch
        return self.placed

    def _background(self) -> None:
        if self.textured:
            self.pixels[:] = scenery.texture(self.width, self.height) * (0.65 if self.halo == "none" else 1)
            self.paper = uniform(0, 40)
            return
        self.pixels[:] = self.paper
        if random() < 0.15:
            self.pixels += np.linspace(-1, 1, self.height, dtype=np.float32)[:, None] * uniform(-15, 15)
        if random() < 0.5:
            self._paint(scenery.frame(self.width, self.height, choice([0, 0, 8]), self.stroke), 0, 0, self.rule)

    def _paint(self, coverage: Pixels, x: int, y: int, shade: float | Pixels) -> None:
        left, top = max(0, x), max(0, y)
        target = self.pixels[top : max(0, y + coverage.shape[0]), left : max(0, x + coverage.shape[1])]
        visible = np.s_[top - y : top - y + target.shape[0], left - x : left - x + target.shape[1]]
        target += coverage[visible] * ((shade[visible] if isinstance(shade, np.ndarray) else shade) - target)

    def _bar(self, x: int, y: int, width: int, height: int, shade: float) -> None:
        self.pixels[max(0, y) : max(0, y + height), max(0, x) : max(0, x + width)] = shade

    def _record(self, text: str, x: int, width: int, baseline: int, scripts: tuple[int, ...] = ()) -> None:
        left, top = self.origin
        self.placed.append(Placed(text, left + x, left + x + width, top + baseline, self.cap, scripts))

    def _row(self, x: int, baseline: int) -> None:
        top = baseline - (self.cap + self.pitch) // 2 + self.stroke
        paper, ink = self.paper, self.ink
        if random() < 0.08 and not self.textured:
            paper = random_shade()
            ink = _contrasting(paper)
            self._bar(max(0, x - randint(1, self.size)), top, self.width, self.pitch, paper)
        if self.ruled:
            self._bar(0, top, self.width, self.stroke, self.rule)
        while x + self.size < self.width:
            has_text = random() < self.layout.text_chance
            if random() < self.layout.icon_chance or not has_text:
                x = self._icon(x, baseline, ink) + round(self.size * uniform(0.25, 0.9))
            if has_text and x + self.size < self.width:
                x = self._label(x, baseline, paper, ink if random() < 0.9 or self.textured else _contrasting(paper))
                if self.layout.icon_chance and random() < 0.3:
                    x = self._icon(x + round(self.size * uniform(0.15, 0.7)), baseline, ink, arrow_chance=0.7)
            gap = round(max(self.size * uniform(*self.layout.gap), 2.8 * self.style.space_width))
            if self.ruled and gap > self.size:
                self._bar(x + choice([2, gap // 2, gap - 3]), top, self.stroke, self.pitch, self.rule)
            x += gap

    def _icon(self, x: int, baseline: int, ink: float, arrow_chance: float = 0.15) -> int:
        is_arrow = random() < arrow_chance
        size = min(self.pitch, round(self.size * (uniform(0.55, 1.1) if is_arrow else uniform(0.85, 1.6))))
        y = baseline - (self.cap + size) // 2 + randint(-1, 1)
        roll = random()
        if is_arrow:
            self._paint(scenery.arrow(size), x, y, ink)
        elif roll < 0.35:
            coverage, shades = scenery.picture(size)
            self._paint(coverage, x, y, shades)
        elif roll < 0.43:
            self._paint(scenery.frame(size, size, choice([0, 2, size // 2]), choice([0, self.stroke, 1])), x, y, ink)
        else:
            self._paint(scenery.symbol(size), x, y, ink)
        if x + size < self.width:
            self._record("", x, size, baseline)
        return x + size

    def _large_icons(self, y: int, size: int) -> None:
        size = round(size * uniform(0.6, 0.9))
        for x in range(randint(0, size), self.width, round(size * uniform(1.2, 4))):
            coverage, shades = scenery.picture(size) if random() < 0.6 else (scenery.symbol(size), self.ink)
            self._paint(coverage, x, y, shades)

    def _label(self, x: int, baseline: int, paper: float, ink: float) -> int:
        line = self.typeset(self.style, randint(*self.layout.words), self.width - x - 1)
        if line is None:
            return x
        width, y = line.coverage.shape[1], baseline - line.baseline
        end = self._button(x, width, baseline) if self.boxed else x + width
        if self.halo != "none":
            radius = self.stroke + (self.halo == "shadow" and random() < 0.6)
            offset = (self.stroke if self.halo == "shadow" else 0) - radius
            halo = scenery.spread(line.coverage, radius, soft=self.halo == "shadow")
            self._paint(
                halo * np.float32(choice([1, uniform(0.6, 1)])), x + offset, y + offset, 0 if ink > 128 else 255
            )
        self._paint(line.coverage, x, y, ink)
        self._decorate(line, x, baseline, paper, ink)
        self._record(line.text, x, width, baseline, line.scripts)
        return end

    def _button(self, x: int, width: int, baseline: int) -> int:
        padding, height = randint(2, 2 + self.size // 2), randint(round(1.3 * self.size), self.pitch - 1)
        outline = scenery.frame(width + 2 * padding, height, choice([0, 3, height // 3]), self.stroke)
        self._paint(outline, x - padding, baseline - (self.cap + height) // 2 + 1, self.rule)
        return x + width + padding

    def _decorate(self, line: Line, x: int, baseline: int, paper: float, ink: float) -> None:
        """Underlines, carets and selections."""
        width, roll = line.coverage.shape[1], random()
        top, height = baseline - round(1.3 * self.cap), round(1.65 * self.cap)
        start = choice([0, randint(0, width)])
        if roll < 0.04:
            self._bar(x, baseline + randint(1, self.stroke + 1), width, self.stroke, ink)
        elif roll < 0.08 and line.text[:2].isalpha() and " " not in line.text:
            self._bar(x + min(start, max(0, width - self.cap)), baseline + 1, round(0.7 * self.cap), self.stroke, ink)
        elif roll < 0.11:
            self._bar(x + choice([-2, width, width + 1, start]), top, self.stroke, height, ink)
        elif roll < 0.12:
            self._bar(x + width + choice([1, round(self.style.space_width)]), top, round(0.8 * self.cap), height, ink)
        elif roll < 0.15 and not self.textured:
            selection = random_shade()
            part = line.coverage[:, start : randint(start, 2 * width) + 1]
            self._bar(x + start, top, part.shape[1], height, selection)
            keeps_ink = abs(selection - ink) > 90 and abs(selection - paper) < 90
            self._paint(part, x + start, baseline - line.baseline, ink if keeps_ink else 255 * (selection < 140))
