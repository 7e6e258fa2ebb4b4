"""Floors that are not reached, by row: the ratio that must still hold, and why it is no higher.

The shares of time are from `perf`, on Ice Lake and Zen 5 cores. Take a row out once it meets its
floor.
"""

FLAT = (
    "no part of a simulation takes over an eighth of its time: the walk down, keeping the legal "
    "logits, backing up, choosing an edge, the inputs, and proving the moves that end the game"
)
DEEPER = "with three actions, a tree ten times as large is deeper, and each level takes a look-up"
NEAR = "it stands at its floor, and falls on either side"
PLAIN = "the plain path plays one game at a time, and Zen 5 plays the default 64 at a time"

MISSES = {
    "`Search` on Ducks, 512 rows of 32, gumbel": (1.8, FLAT),
    "`Search` on Ducks, 512 rows of 32, puct": (1.5, FLAT),
    "`Search` on Ducks, 5120 rows of 32": (0.55, NEAR),
    "`Search` on Seeds, 5120 rows of 32": (0.55, NEAR),
    "`Search` on Flockers, 5120 rows of 32": (0.5, NEAR),
    "`Search` on Seeds, 512 rows of 320": (0.4, DEEPER),
    "`simulate` with a `Policy`, Seeds": (0.6, NEAR),
    "Seeds, `{'choke': 'late'}`": (0.06, PLAIN),
    "Seeds, `{'die': [-1, 0, 2, 6]}`": (0.06, PLAIN),
    "`Batch` of 4,096, Ducks": (
        7,
        "the rules take 42% of a row and writing its 365 bytes 33%; the floor needs a fifth less",
    ),
    "`Batch` of 4,096, Seeds": (12, NEAR),
    "`Batch` of 4,096, Flockers": (
        1.7,
        "writing a row's 1,679 bytes takes two thirds of the time, and more than the floor allows",
    ),
    "a Python loop on Ducks": (
        1.8,
        "the stable ABI takes two calls into Python for each id in a list, a sixth of the loop",
    ),
    "`vector_env` with a `Policy`, Flockers": (
        0.4,
        "a policy is shown a row for each of its decisions, where `random` needs none",
    ),
}
