"""The command line's help."""

GUIDE = (
    "Gather the ducks of your colour in one group. 'e5' drops the breadcrumb there, and ducks of "
    "every colour swim to it. First you take turns to put 24 ducks, of any colour, on the ring, as "
    "in 'white a1', unless --setup random has dealt them."
)
OPTION_HELP = {
    "setup": "how the ducks get onto the ring: place, random, or 24 seat digits",
    "advanced": "with three players, all 8 ducks must join, not just 7",
    "goal": "the size of group that finishes, in place of the published one",
    "at_limit": "at max_turns: truncate, or largest to let the largest group win",
}
