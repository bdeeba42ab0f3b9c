"""Turns an exported recogniser back into a network that can learn more."""

from pathlib import Path

import onnx
import torch
from networks import Model


def load(model: Model, file: Path) -> None:
    """The export folded each batch norm into its convolution, so the norms are frozen, and only hold the biases."""
    graph = onnx.load(file).graph
    weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    state = model.state_dict()
    # They lost their names, but come in the order in which the network declares its blocks.
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv"]
    blocks = [name.removesuffix("0.weight") for name in state if name.endswith(".0.weight")]
    for block, (kernels, bias) in zip(blocks, folded, strict=True):
        weights |= {f"{block}0.weight": weights[kernels], f"{block}1.bias": weights[bias]}
    model.load_state_dict({name: weights.get(name, fresh) for name, fresh in state.items()})
    model.eval()
