"""The command line's help."""

GUIDE = (
    "Land alone on good soil, further out than anyone else but short of the road. 'catch' flies "
    "furthest and keeps its height, 'normal' falls one row, and 'avoid' falls two and drifts "
    "least."
)
OPTION_HELP = {
    "ground": "the bottom row: d dry, r gravel, a asphalt, g good",
    "height": "the rows, the ground included",
    "simultaneous": "picks stay sealed until the die is rolled",
    "wind_shadow": "a seed directly upwind halves your wind",
    "no_repeat": "a seed may not keep last round's orientation",
    "double_catch": "catching the wind doubles it instead of adding 2",
}
