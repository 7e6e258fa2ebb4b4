"""What a network is made of, takes and returns, as arrays. The core checks their numbers."""

from __future__ import annotations

from wingbeat._errors import IllegalActionError, OptionError

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import NDArray

_MOST_SEATS = 8


def checked_actions(answer: object, rows: int) -> NDArray[Any]:
    """A policy's actions."""
    actions = _array("the policy's actions", answer, [(rows,)])
    if actions.dtype.kind not in "iu":
        with _numpy().errstate(invalid="ignore"):
            wrong = (actions != actions.astype("int64")) | (actions.dtype.kind == "b")
        if wrong.any():
            row = wrong.argmax()
            raise IllegalActionError(
                f"row {row}: the policy gave {actions[row]}, not an action's id"
            )
    return actions


def checked_evaluation(
    answer: object, shape: tuple[int, ...], players: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """An evaluator's logits and values, given the mask's shape."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        kind = f"{len(answer)} items" if isinstance(answer, tuple | list) else type(answer).__name__
        raise TypeError(f"the evaluator must return (logits, values), not {kind}")
    own = [shape[:1], (shape[0], 1)] if players <= 2 else []
    logits = _array("the evaluator's logits", answer[0], [shape])
    values = _array("the evaluator's values", answer[1], [(shape[0], players), *own])
    return logits, values


def checked_layers(layers: Any) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """A network's weights and biases."""
    wanted = "layers must be a list of (weight, bias)"
    if isinstance(layers, str | dict) or not hasattr(layers, "__iter__"):
        raise TypeError(f"{wanted}, not {type(layers).__name__}; Network.load opens a file")
    pairs = []
    for index, layer in enumerate(layers):
        if not isinstance(layer, tuple | list) or len(layer) != 2:
            raise TypeError(f"{wanted}, but item {index} is no such pair")
        weight, bias = (_numbers(f"layer {index}: a weight or a bias", part) for part in layer)
        if weight.ndim != 2 or weight.shape[:1] != bias.shape:
            raise OptionError(
                f"layer {index}: a weight and its bias must have the shapes (outputs, inputs) and "
                f"(outputs,), not {weight.shape} and {bias.shape}"
            )
        pairs.append((weight, bias))
    return pairs


def checked_inputs(
    observation: object, mask: object, inputs: int, outputs: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """What a network is called with, as bytes."""
    seen, legal = _numbers("observation", observation), _numbers("mask", mask)
    fits = legal.ndim > 0 and seen.shape == (*legal.shape[:-1], inputs)
    if not (fits and 0 < outputs - legal.shape[-1] <= _MOST_SEATS):
        raise OptionError(
            f"the network takes {inputs} inputs a row, and its {outputs} outputs are one for each "
            f"action and seat, but the shapes given are {seen.shape} and {legal.shape}"
        )
    with _numpy().errstate(invalid="ignore"):
        if seen.dtype != "uint8" and (seen != seen.astype("uint8")).any():
            raise OptionError("an observation holds whole numbers from 0 to 255, with no scaling")
    return seen.astype("uint8", "C", copy=False), legal.astype(bool, "C", copy=False).view("uint8")


def _numbers(name: str, value: object) -> NDArray[Any]:
    if hasattr(value, "detach"):  # PyTorch's tensors may need a gradient, or be of bfloat16.
        tensor = value.detach().cpu()
        value = tensor.float() if tensor.is_floating_point() else tensor
    array: NDArray[Any] = _numpy().asarray(value)
    # JAX's short floats are of a kind that NumPy calls void.
    if array.dtype.kind not in "biuf" and "float" not in array.dtype.name:
        kind = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be an array of numbers, not {kind}")
    return array


def _array(name: str, value: object, shapes: list[tuple[int, ...]]) -> NDArray[Any]:
    array = _numbers(name, value)
    if array.shape not in shapes:
        allowed = " or ".join(dict.fromkeys(map(str, shapes[:2])))
        raise OptionError(f"{name} must have shape {allowed}, a row a game, not {array.shape}")
    return array


def _numpy() -> Any:
    import numpy

    return numpy
