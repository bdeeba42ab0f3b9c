"""Invented screens, cut into batches for the networks."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import choice, gauss, randint, random, shuffle, uniform

import alphabet
import corpus
import numpy as np
import scenery
import script_labels
import torch
from fonts import Pixels
from panel import Panel, Placed
from PIL import Image
from shaping import line_in_any_script
from torch import Tensor
from typeset import Typesetter, random_line

WIDTH, HEIGHT = 384, 256

# src/ocr/line-finder.ts and src/ocr/recogniser.ts must agree with these.
CELL = 4
CROP_HEIGHT, CROP_CAP_HEIGHT, CROP_BASELINE = 24, 13, 18.5
CROP_STRETCH = 1.1
CROP_MARGIN = 0.6

FINDER_SIDE, FINDER_BATCH, WINDOWS_PER_SCENE = 192, 12, 5
BATCH_COLUMNS = 7000

Batch = tuple[Tensor, ...]
Sample = tuple[Pixels, list[int]]


def _fill(pixels: Pixels, x: int, y: int, typeset: Typesetter) -> list[Placed]:
    height, width = pixels.shape
    roll = random()
    if height > 80 and roll < height / 330:
        cut = randint(28, height - 28)
        return _fill(pixels[:cut], x, y, typeset) + _fill(pixels[cut:], x, y + cut, typeset)
    if width > 250 and random() < 0.25:
        cut = randint(70, width - 70)
        return _fill(pixels[:, :cut], x, y, typeset) + _fill(pixels[:, cut:], x + cut, y, typeset)
    return Panel(pixels, (x, y), typeset).fill()


def scene(typeset: Typesetter = random_line) -> tuple[Image.Image, list[Placed]]:
    pixels = np.empty((HEIGHT, WIDTH), np.float32)
    lines = _fill(pixels, 0, 0, typeset)
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    if random() < 0.15:
        # A program that the system stretches, or a remote desktop.
        scale = choice([1.25, 1.5, 2, uniform(0.9, 1.2)])
        method = Image.Resampling.NEAREST if scale == 2 else Image.Resampling.BICUBIC
        image = image.resize((round(WIDTH * scale), round(HEIGHT * scale)), method)
        lines = [
            Placed(p.text, p.left * scale, p.right * scale, p.baseline * scale, p.cap_height * scale, p.scripts)
            for p in lines
        ]
    if random() < 0.15:
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=randint(45, 92))
        image = Image.open(encoded)
    return image, lines


def _overlap(centre: float, length: float, cells: int) -> Pixels:
    edges = np.arange(cells, dtype=np.float32) * CELL
    covered = np.minimum(edges + CELL, centre + length / 2) - np.maximum(edges, centre - length / 2)
    return np.asarray(covered.clip(0, None) / CELL, np.float32)


def _finder_targets(image: Image.Image, lines: list[Placed]) -> Pixels:
    """For each cell: how much of it a line's middle band covers, the way to that middle, the size, and a weight."""
    rows, columns = image.height // CELL, image.width // CELL
    targets = np.zeros((4, rows, columns), np.float32)
    targets[3] = 1
    for line in lines:
        middle, width = line.baseline - line.cap_height / 2, line.right - line.left
        down = _overlap(middle, max(6, 0.6 * line.cap_height), rows)
        band = np.outer(down, _overlap(line.left + width / 2, max(7, width), columns))
        inside = band > 0
        # Short labels and icons have few cells, and matter as much as long lines.
        targets[3][inside] = 3 if width < 2.5 * line.cap_height else 1
        if line.text:
            offsets = (middle - (np.arange(rows) + 0.5) * CELL) / line.cap_height
            targets[0] = np.maximum(targets[0], band)
            targets[1] = np.where(inside, offsets[:, None], targets[1])
            targets[2][inside] = np.log(line.cap_height / 12)
    return targets


def _finder_windows() -> Iterator[tuple[Pixels, Pixels]]:
    side = FINDER_SIDE // CELL
    while True:
        image, lines = scene()
        pixels, targets = np.array(image, np.float32), _finder_targets(image, lines)
        for index in range(WINDOWS_PER_SCENE):
            row, column = randint(0, targets.shape[1] - side), randint(0, targets.shape[2] - side)
            window = pixels[None, row * CELL :, column * CELL :][:, :FINDER_SIDE, :FINDER_SIDE]
            window = 255 - window if index % 2 else window
            yield window, targets[:, row : row + side, column : column + side]


def finder_batches() -> Iterator[Batch]:
    windows = _finder_windows()
    while True:
        pool = [next(windows) for _ in range(60 * FINDER_BATCH)]
        shuffle(pool)
        for start in range(0, len(pool), FINDER_BATCH):
            yield tuple(
                torch.from_numpy(np.stack(part)) for part in zip(*pool[start : start + FINDER_BATCH], strict=True)
            )


def _normalise(crop: Pixels) -> Pixels:
    """Background near 0 and ink near 1, whatever their shades."""
    background = np.median(crop[5:19])
    body = crop[5:19] - background
    sign = 1 if (body * body * body).sum() >= 0 else -1
    normalised: Pixels = (crop - background) * (sign / (3 * np.sqrt((body * body).mean()) + 2))
    return normalised.clip(-2, 2)


def _crop(padded: Image.Image, padding: int, line: Placed) -> tuple[Pixels, float, float]:
    """Cuts a line out with the errors that the line finder makes. Also gives the cut's left and right ends."""
    cap = line.cap_height * (uniform(0.8, 1.15) if random() < 0.12 else gauss(1, 0.045))
    middle = line.baseline - line.cap_height * gauss(0.5, 0.04)
    left = line.left - cap * max(0.1, gauss(CROP_MARGIN, 0.22))
    right = line.right + cap * max(0.1, gauss(CROP_MARGIN, 0.22))
    scale = CROP_CAP_HEIGHT / cap
    top = middle + cap / 2 - CROP_BASELINE / scale
    width = max(8, round((right - left) * scale * CROP_STRETCH * uniform(0.88, 1.14)))
    box = (left + padding, top + padding, right + padding, top + padding + CROP_HEIGHT / scale)
    crop = np.array(padded.resize((width, CROP_HEIGHT), Image.Resampling.BILINEAR, box), np.float32)
    return _normalise(crop), left, right


def _mistaken(icon: Placed) -> Placed:
    """Where the line finder puts a line when it takes an icon for text."""
    cap, inset = icon.cap_height * uniform(0.75, 1.4), (icon.right - icon.left) * uniform(0, 0.3)
    return Placed("", icon.left + inset, icon.right - inset, icon.baseline + (cap - icon.cap_height) / 2, cap)


def _padded_scene(typeset: Typesetter) -> tuple[Image.Image, int, list[Placed]]:
    image, lines = scene(typeset)
    padding = 4 * round(max((line.cap_height for line in lines), default=0))
    return Image.fromarray(np.pad(np.asarray(image), padding, "edge")), padding, lines


def _crops(typeset: Typesetter) -> Iterator[Sample]:
    while True:
        padded, padding, lines = _padded_scene(typeset)
        for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
            if not line.text:
                if random() < 0.5:
                    yield _crop(padded, padding, _mistaken(line))[0], []
                continue
            # The line finder sometimes takes in an icon beside the text.
            for icon in filter(None, (before, after)):
                distance = max(icon.left - line.right, line.left - icon.right)
                if not icon.text and icon.baseline == line.baseline and distance < line.cap_height and random() < 0.25:
                    line = replace(line, left=min(line.left, icon.left), right=max(line.right, icon.right))
            yield _crop(padded, padding, line)[0], alphabet.encode(line.text)


def _misjudged(line: Placed) -> Placed:
    """The line finder never learned the other scripts, and often takes them for smaller than they are."""
    cap = line.cap_height * uniform(0.72, 1.1)
    return replace(line, cap_height=cap, baseline=line.baseline + cap * gauss(0, 0.06))


def _with_icons(line: Placed, following: list[Placed]) -> Placed:
    """A toolbar's icons can pass for one line, and the script finder is shown what stands beside a line."""
    for icon in following:
        if icon.text or not 0 < icon.left - line.right < 3 * icon.cap_height or random() < 0.2:
            break
        line = replace(line, right=icon.right)
    return line


def _spoiled(crop: Pixels) -> Pixels:
    """A line that the edge of a pane cuts through, or a slider. Neither is in a strange script."""
    edge, roll = randint(10, 14), random()
    if roll < 0.35:
        crop[:edge] = choice([0, 0, uniform(-1, 1)])
    elif roll < 0.7:
        crop[edge:] = choice([0, 0, uniform(-1, 1)])
    else:
        knob = randint(0, crop.shape[1])
        crop[:] = 0
        crop[edge : edge + randint(1, 3), randint(0, 20) :] = uniform(0.6, 1.5)
        crop[randint(3, 8) : randint(17, 22), knob : knob + randint(2, 12)] = uniform(0.6, 1.5)
    return _normalise(100 * np.roll(crop, choice([0, randint(-4, 4)]), axis=0))


def _toolbar() -> Sample:
    """Icons as close together as letters."""
    size, gap, count = randint(14, 24), randint(1, 8), randint(2, 10)
    paper = np.zeros((3 * size, (count + 2) * (size + gap)), np.float32)
    for x in range(size + gap, (count + 1) * (size + gap), size + gap):
        paper[size : 2 * size, x : x + size] = 200 * scenery.symbol(size)
    cap = size * uniform(0.55, 1)
    line = Placed("", size + gap, (count + 1) * (size + gap), 1.5 * size + cap / 2, cap)
    padding = 2 * size
    crop, _, _ = _crop(Image.fromarray(np.pad(paper, padding).astype(np.uint8)), padding, line)
    return crop, [script_labels.NOTHING] * (crop.shape[1] // CELL)


def _script_crops() -> Iterator[Sample]:
    """Lines with a label for each frame."""
    while True:
        if random() < 0.6:
            yield _toolbar()
        padded, padding, lines = _padded_scene(line_in_any_script)
        # A short word has few frames, and is the hardest to tell. Each crop of it has other errors.
        short = [(index, line) for index, line in enumerate(lines) if line.right - line.left < 3 * line.cap_height]
        for index, line in [*enumerate(lines), *short, *(each for each in short if each[1].text)]:
            if not line.text and random() < 0.4:
                continue
            seen = _mistaken(line) if not line.text else _misjudged(line) if line.scripts and random() < 0.6 else line
            crop, left, right = _crop(padded, padding, _with_icons(seen, lines[index + 1 :]))
            columns = line.scripts or (script_labels.OWN if line.text else script_labels.NOTHING,)
            if random() < (0.03 if line.scripts else 0.1):
                crop, columns = _spoiled(crop), (script_labels.NOTHING,)
            centres = left + np.arange(CELL / 2, crop.shape[1], CELL) * (right - left) / crop.shape[1]
            shares = (centres - line.left) / (line.right - line.left)
            yield crop, [columns[int(at * len(columns))] if 0 <= at < 1 else script_labels.NOTHING for at in shares]


def _stack(group: list[Sample], width: int) -> Batch:
    pixels = np.zeros((len(group), 1, CROP_HEIGHT, width), np.float32)
    for index, (crop, _) in enumerate(group):
        pixels[index, 0, :, : crop.shape[1]] = crop
    labels = [label for _, text in group for label in text]
    lengths = [len(text) for _, text in group]
    return torch.from_numpy(pixels), torch.tensor(labels, dtype=torch.long), torch.tensor(lengths)


def _batches(crops: Iterator[Sample]) -> Iterator[Batch]:
    """Lines of about the same width go together. Few shapes occur, which keeps the convolutions' plans cached."""
    waiting: dict[int, list[Sample]] = {}
    while True:
        pool = [next(crops) for _ in range(2000)]
        shuffle(pool)
        for crop, text in pool:
            step = 16 if crop.shape[1] < 128 else 32 if crop.shape[1] < 384 else 64
            width = -(-crop.shape[1] // step) * step
            group = waiting.setdefault(width, [])
            group.append((crop, text))
            if len(group) * width >= BATCH_COLUMNS:
                yield _stack(waiting.pop(width), width)


def recogniser_batches() -> Iterator[Batch]:
    return _batches(_crops(random_line))


def price_batches() -> Iterator[Batch]:
    return _batches(_crops(partial(random_line, phrase=corpus.phrase_or_price)))


def script_batches() -> Iterator[Batch]:
    return _batches(_script_crops())
