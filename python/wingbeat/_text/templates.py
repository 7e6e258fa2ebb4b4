"""Filling the HTML templates that are kept in the package."""

from functools import cache
from typing import TYPE_CHECKING

from wingbeat._text.wording import printable

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _environment() -> "Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.PackageLoader("wingbeat", ""),
        autoescape=True,
        finalize=lambda value: value if hasattr(value, "__html__") else printable(str(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render_template(path: str, **values: object) -> str:
    """Fill a template. Every value is escaped, and its control characters are spelt out."""
    return _environment().get_template(path).render(values)
