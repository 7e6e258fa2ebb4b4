"""Stored pickles look for these names here."""

from wingbeat.games.seeds.reference import Seed, Seeds, SeedsState  # noqa: F401
