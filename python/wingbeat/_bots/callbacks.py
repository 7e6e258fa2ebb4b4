"""What a network returns, as arrays of the right shape. The core checks their numbers."""

from __future__ import annotations

from wingbeat._errors import IllegalActionError, OptionError

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import NDArray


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


def _array(name: str, value: object, shapes: list[tuple[int, ...]]) -> NDArray[Any]:
    if hasattr(value, "detach"):  # PyTorch's tensors may need a gradient, or be of bfloat16.
        tensor = value.detach().cpu()
        value = tensor.float() if tensor.is_floating_point() else tensor
    array: NDArray[Any] = _numpy().asarray(value)
    # JAX's short floats are of a kind that NumPy calls void.
    if array.dtype.kind not in "biuf" and "float" not in array.dtype.name:
        kind = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be an array of numbers, not {kind}")
    if array.shape not in shapes:
        allowed = " or ".join(dict.fromkeys(map(str, shapes[:2])))
        raise OptionError(f"{name} must have shape {allowed}, a row a game, not {array.shape}")
    return array


def _numpy() -> Any:
    import numpy

    return numpy
