"""One bot among copies of a rival, in each seat in turn on the same seeds."""

import wingbeat as wb


def tables(game, bot, rival):
    """The bots by seat, with `bot` in each seat in turn."""
    seats = range(game.num_players())
    return [[bot if other == seat else rival for other in seats] for seat in seats]


def runs(game, bot, rival, games):
    """The recorded results of each of those tables, which share the games evenly."""
    each = games // game.num_players()
    return [wb.simulate(game, each, table, record=True) for table in tables(game, bot, rival)]
