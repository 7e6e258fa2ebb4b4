"""A fixed ring gets a prefix in OpenSpiel, whose game strings would read its digits as a number."""

from wingbeat.adapters._openspiel_hooks import Hooks


def _encode(setup: str) -> str:
    return f"ring:{setup}" if setup.isdigit() else setup


HOOKS = Hooks(
    {
        "setup": (_encode, lambda text: text.removeprefix("ring:")),
        "goal": (lambda goal: goal or 0, lambda goal: goal or None),  # 0 is the published goal.
    }
)
