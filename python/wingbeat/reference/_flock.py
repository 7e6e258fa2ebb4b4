"""Stored pickles look for these names here."""

from wingbeat.games.flockers.reference_flock import Flock  # noqa: F401
