"""Stored pickles look for these names here."""

from wingbeat.games.ducks.reference import Ducks, DucksState  # noqa: F401
