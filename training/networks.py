"""The line finder, the recogniser and the script finder, each with its loss."""

import alphabet
import script_labels
import torch
from samples import Batch
from torch import Tensor, nn
from torch.nn import functional

Pair = int | tuple[int, int]


def _block(
    inputs: int, outputs: int, kernel: Pair = 3, stride: Pair = 1, padding: Pair = 1, gaps: Pair = 1
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, gaps, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _double(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Model(nn.Module):
    def loss(self, batch: Batch) -> Tensor:
        raise NotImplementedError


class LineFinder(Model):
    """Grey pixels from 0 to 255 in; for each 4x4 cell, the first three maps of `samples._finder_targets` out."""

    def __init__(self) -> None:
        super().__init__()
        self.edges = nn.Parameter(torch.randn(24, 1, 6, 6) * 0.1)
        # The ceiling makes faint text look much like strong text.
        self.saturate = nn.Sequential(nn.BatchNorm2d(24), nn.Hardtanh(0, 2))
        self.eighth = nn.Sequential(_block(24, 32, stride=2), _block(32, 32))
        self.sixteenth = _block(32, 48, stride=2)
        self.context = nn.ModuleList([_block(48, 48), _block(48, 48, padding=(1, 2), gaps=(1, 2))])
        self.to_eighth = _block(48, 32, 1, padding=0)
        self.merge_eighth = _block(32, 32)
        self.to_quarter = _block(32, 16, 1, padding=0)
        self.detail = _block(24, 16, 1, padding=0)
        self.merge_quarter = _block(16, 16)
        self.head = nn.Conv2d(16, 3, 1)

    def maps(self, pixels: Tensor) -> Tensor:
        # Kernels that sum to zero are blind to the background's shade.
        kernels = (self.edges - self.edges.mean((2, 3), keepdim=True)) / 255
        quarter = self.saturate(functional.conv2d(pixels, kernels, stride=4, padding=1))
        eighth = self.eighth(quarter.contiguous(memory_format=torch.channels_last) if self.training else quarter)
        sixteenth = self.sixteenth(eighth)
        for block in self.context:
            sixteenth = sixteenth + block(sixteenth)
        eighth = self.merge_eighth(eighth + _double(self.to_eighth(sixteenth)))
        maps: Tensor = self.head(self.merge_quarter(self.detail(quarter) + _double(self.to_quarter(eighth))))
        return maps

    def forward(self, pixels: Tensor) -> Tensor:
        maps = self.maps(pixels)
        return torch.cat([maps[:, :1].sigmoid(), maps[:, 1:]], 1)

    def loss(self, batch: Batch) -> Tensor:
        pixels, targets = batch
        maps, band, weight = self.maps(pixels), targets[:, 0], targets[:, 3]
        presence = functional.binary_cross_entropy_with_logits(maps[:, 0], band, weight)
        errors = functional.smooth_l1_loss(maps[:, 1:], targets[:, 1:3], reduction="none", beta=0.03).sum(1)
        return 5 * presence + (errors * band * weight).sum() / ((band * weight).sum() + 1)


class Recogniser(Model):
    """A normalised line, 24 pixels high, in; each label's probability for every fourth column out."""

    parts: Tensor

    def __init__(self, width: int = 160) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _block(1, 24, kernel=(4, 6), stride=2, padding=(1, 2)),
            _block(24, 48, stride=2),
            _block(48, 64, stride=(2, 1)),
            _block(64, width, kernel=(3, 1), padding=0),
        )
        self.context = nn.ModuleList(_block(width, width, (1, 3), 1, (0, gap), (1, gap)) for gap in (1, 2, 4, 1))
        parts = [alphabet.parts_of(label) for label in alphabet.LABELS]
        names = sorted(set().union(*parts))
        self.register_buffer("parts", torch.tensor([[float(name in own) for name in names] for own in parts]))
        self.part_weights = nn.Parameter(torch.randn(len(names), width) * 0.01)
        self.bias = nn.Parameter(torch.tensor([4.0] + [0.0] * (len(parts) - 1)))

    def scores(self, pixels: Tensor) -> Tensor:
        features = self.shapes(pixels)
        for block in self.context:
            features = features + block(features)
        return functional.linear(features.squeeze(2).transpose(1, 2), self.parts @ self.part_weights, self.bias)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.scores(pixels).softmax(2)

    def loss(self, batch: Batch) -> Tensor:
        pixels, labels, lengths = batch
        scores = self.scores(pixels).log_softmax(2).transpose(0, 1)
        frames = torch.full_like(lengths, scores.shape[0])
        total = functional.ctc_loss(scores, labels, frames, lengths, reduction="sum", zero_infinity=True)
        # About three frames go to a character.
        return total / (frames.sum() / 3)


class ScriptFinder(Model):
    """The recogniser's input in; each script's probability for every fourth column out."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _block(1, 16, kernel=(4, 6), stride=2, padding=(1, 2)),
            _block(16, 32, stride=2),
            _block(32, 48, stride=(2, 1)),
            _block(48, width, kernel=(3, 1), padding=0),
        )
        self.context = nn.ModuleList(_block(width, width, (1, 3), 1, (0, gap), (1, gap)) for gap in (1, 2, 4, 8))
        self.head = nn.Linear(width, len(script_labels.LABELS))

    def scores(self, pixels: Tensor) -> Tensor:
        features = self.shapes(pixels)
        for block in self.context:
            features = features + block(features)
        scores: Tensor = self.head(features.squeeze(2).transpose(1, 2))
        return scores

    def forward(self, pixels: Tensor) -> Tensor:
        return self.scores(pixels).softmax(2)

    def loss(self, batch: Batch) -> Tensor:
        pixels, labels, lengths = batch
        scores = self.scores(pixels)
        labelled = torch.arange(scores.shape[1]) < lengths[:, None]
        return functional.cross_entropy(scores[labelled], labels, ignore_index=script_labels.EITHER)
