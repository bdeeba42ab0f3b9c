"""Rebuilds models/ on one thread: `python training/train.py`. A run that was stopped goes on from its checkpoint."""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import alphabet
import letter_model
import numpy as np
import resume
import samples
import script_labels
import sources
import torch
from networks import LineFinder, Model, Recogniser, ScriptFinder
from optimiser import Optimiser

PEAK_RATE, TUNING_RATE = 4e-3, 6e-4
WARM_UP_STEPS = 100
DECAY_SHARE = 0.6
CHECKPOINT_STEPS = 500


@dataclass(frozen=True)
class Recipe:
    build: Callable[[], Model]
    batches: Callable[[], Iterator[samples.Batch]]
    steps: int
    free_axes: dict[str, dict[int, str]]
    # The finished model that it goes on from.
    parent: str | None = None


RECIPES = {
    "line-finder": Recipe(
        LineFinder, samples.finder_batches, 9500, {"x": {2: "height", 3: "width"}, "y": {2: "rows", 3: "columns"}}
    ),
    "recogniser": Recipe(Recogniser, samples.recogniser_batches, 12500, {"x": {3: "width"}, "y": {1: "frames"}}),
    "price-reader": Recipe(
        Recogniser, samples.price_batches, 5000, {"x": {3: "width"}, "y": {1: "frames"}}, parent="recogniser"
    ),
    "script-finder": Recipe(ScriptFinder, samples.script_batches, 18500, {"x": {3: "width"}, "y": {1: "frames"}}),
}


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


def export(model: Model, recipe: Recipe, file: Path) -> None:
    height = 64 if isinstance(model, LineFinder) else samples.CROP_HEIGHT
    example = (torch.zeros(1, 1, height, 64),)
    torch.onnx.export(
        model,
        example,
        file,
        input_names=["x"],
        output_names=["y"],
        dynamic_axes=recipe.free_axes,
        opset_version=13,
        dynamo=False,
    )


def train(name: str, steps: int, seed: int, output: Path) -> None:
    recipe, checkpoint = RECIPES[name], sources.WORK / f"{name}-{seed}.pt"
    seed_everything(seed)
    model = recipe.build().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    done, rate = 0, TUNING_RATE if recipe.parent else PEAK_RATE
    if recipe.parent:
        resume.load(model, output / f"{recipe.parent}.onnx")
    if checkpoint.exists():
        done, weights = torch.load(checkpoint)
        model.load_state_dict(weights)
        seed_everything(seed + done)
    optimiser, losses = Optimiser(model), []
    for step, batch in zip(range(done + 1, steps + 1), recipe.batches(), strict=False):
        loss = model.loss(batch)
        loss.backward()
        losses.append(loss.item())
        optimiser.step(rate * min(1, (step - done) / WARM_UP_STEPS, (1 - step / steps) / DECAY_SHARE + 0.01))
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, model.state_dict()), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            export(model, recipe, checkpoint.with_suffix(".onnx"))
            print(f"{name} step {step} loss {np.mean(losses):.4f} CPU {time.process_time():.0f} s", flush=True)
            losses.clear()
    export(model, recipe, output / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=[*RECIPES, "letters"], help="make only this one")
    parser.add_argument("--steps", type=int, help="instead of the number that the shipped model had")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=sources.ROOT / "models")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    sources.fetch()
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "alphabet.txt").write_text("".join(alphabet.LABELS) + "\n", encoding="utf-8")
    (options.output / "scripts.txt").write_text("\n".join(script_labels.LABELS) + "\n", encoding="utf-8")
    if options.model in (None, "letters"):
        seed_everything(options.seed)
        letter_model.build(options.output / "letters.bin")
    for name, recipe in RECIPES.items():
        if options.model in (None, name):
            train(name, options.steps or recipe.steps, options.seed, options.output)


if __name__ == "__main__":
    main()
