"""The games in other frameworks: the modules `gymnasium`, `openspiel` and `pettingzoo`.

Each needs the extra of its own name, and only importing it imports its framework.
"""

__all__: list[str] = []
