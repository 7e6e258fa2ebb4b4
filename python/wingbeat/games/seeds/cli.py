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
    "double_catch": "catching the wind doubles it instead of adding to it",
    "die": "the die's faces, as d8, 2d6 or --die=-2,0,3,3",
    "catch": "what catching adds to the wind",
    "avoid": "what avoiding takes from the wind",
    "start": "each seat's first column, as 0,5",
    "choke": "which seeds on one square choke: all, late or none",
}
