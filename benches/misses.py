"""Floors that are not reached, by row: the ratio that must still hold, and why it is no higher.

The shares of time are from `perf` on an Ice Lake core. Take a row out once it meets its floor.
"""

FLAT = (
    "no part of a simulation takes over an eighth of its time: the walk down, keeping the legal "
    "logits, backing up, choosing an edge, the inputs, and proving the moves that end the game"
)
DEEPER = "a tree ten times as large is deeper, and its edges have left the cache by its next turn"
CROWDED = "so many trees outgrow the cache, and a callback needs them all to advance together"

MISSES = {
    "`Search` on Ducks, 512 rows of 32, gumbel": (2.5, FLAT),
    "`Search` on Ducks, 512 rows of 32, puct": (2, FLAT),
    "`Search` on Seeds, 5120 rows of 32": (0.4, CROWDED),
    "`Search` on Flockers, 5120 rows of 32": (0.5, CROWDED),
    "`Search` on Ducks, 512 rows of 320": (0.35, DEEPER),
    "`Search` on Seeds, 512 rows of 320": (0.25, DEEPER),
    "`Batch` of 4,096, Ducks": (
        7,
        "the rules take 42% of a row and writing its 365 bytes 33%; the floor needs a fifth less",
    ),
    "`Batch` of 4,096, Seeds": (12, "it stands at its floor, and falls on either side"),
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
