"""OpenSpiel takes the options of Seeds as they are, and no draw is hidden."""

from wingbeat.adapters._openspiel_hooks import Hooks

HOOKS = Hooks()
