"""Stored pickles look for these names here."""

from wingbeat.games.flockers.reference import Activation, Flockers, FlockersState  # noqa: F401
