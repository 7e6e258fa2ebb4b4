"""The command line's help."""

GUIDE = (
    "Race your token along the path without growing your V until it is bust. Numbers within a move "
    "name cards: 'play N left' adds card N to the left branch, 'main' and 'bonus' use a card's "
    "actions, and 'take' refills your hand."
)
OPTION_HELP = {
    "geese": "the goose deck, as a CSV, TSV, xlsx, xls or ods file",
    "terrain": "the terrain deck, as a CSV, TSV, xlsx, xls or ods file",
    "track": "the path card that triggers the end",
    "display": "how many geese lie face up",
    "blind_draw": "a hand may also be refilled from the deck",
    "bust_loses": "a bust seat cannot win",
    "hand": "how many cards a hand holds",
    "bust_at": "a seat is bust with this many birds",
    "eagle": "forced, or optional to let a seat keep its juveniles",
    "tie_break": "none, or some of most_birds, fewest_birds, most_of_a_type and not_bust",
    "observation": "what a network is shown: cards, or features, which are easier to learn",
}
