"""The command line's help."""

GUIDE = (
    "Gather the ducks of your colour in one group. 'white a1' puts a white duck on the ring, and "
    "'e5' drops the breadcrumb there: ducks of every colour swim to it."
)
OPTION_HELP = {
    "setup": "how the ducks get onto the ring: place, random, or 24 seat digits",
    "advanced": "with three players, all 8 ducks must join, not just 7",
    "goal": "the size of group that finishes, in place of the published one",
    "at_limit": "at max_turns: truncate, or largest to let the largest group win",
}
