"""Stored pickles look for these names here."""

from wingbeat.games.flockers.reference_decks import Goose, Terrain  # noqa: F401
