//! The icons of Flockers, each about 20 units across and centred on the origin.

use crate::render::svg::{INK, Svg, WHITE, all, circle, line, path};

/// By land: its strong colour, its pale one, and its outline.
pub(super) const LANDSCAPES: [[&str; 3]; 4] = [
    ["#2e7d46", "#b7dba8", "M0-9L5-2H2.8L7 4H1.4V8H-1.4V4H-7L-2.8-2H-5Z"],
    [
        "#2178b8",
        "#addaf0",
        "M-8-4q2-3 4-1.5t4 0t4 0t4-1.5v3q-2 3-4 1.5t-4 0t-4 0t-4 1.5Z\
         M-8 3q2-3 4-1.5t4 0t4 0t4-1.5v3q-2 3-4 1.5t-4 0t-4 0t-4 1.5Z",
    ],
    ["#6d6490", "#d3cee3", "M-9 6L-2.5-8L2 0L4-3L9 6Z"],
    [
        "#b9800f",
        "#f6e09a",
        "M0-10Q3.5-6 0-3Q-3.5-6 0-10ZM0 1Q-6 0-6-5Q-1-4.5 0 0Q1-4.5 6-5Q6 0 0 1Z\
         M-.8 9V6Q-6 5-6 0Q-1 .5 0 5Q1 .5 6 0Q6 5 .8 6V9Z",
    ],
];

/// The icon of an action, a land or an encounter, or the eye that marks a public card.
pub(super) fn icon(name: &str) -> Svg {
    let land = |[colour, _, outline]: [&str; 3]| {
        all([circle(0, 0, 10, colour), path(outline, WHITE).set("transform", "scale(.78)")])
    };
    match name {
        "fly" => path("M-9 7C-7-3 0-8 10-8C9-5 7-3 4-2H7C6 1 3 2 0 2.5H3C1 6-4 6-9 7Z", INK),
        "navigate" => all([
            circle(0, 0, 8.2, "none").stroke(INK, 1.7),
            path("M4.8-4.8L2 2L-4.8 4.8L-2-2Z", INK),
        ]),
        "graze" => path("M-6 8Q-6 0-10-4Q-4-2-2.5 3Q-3-4 0-10Q1-3 2.5 3Q4-3 10-5Q6 0 6 8Z", INK),
        "swap" => line("M-7-4H7M3.5-7.5L7-4L3.5-.5M7 4H-7M-3.5.5L-7 4L-3.5 7.5", INK, 2),
        "lead" => path(
            "M0-9.5L2.8-3.3L9.5-2.6L4.5 2L5.9 8.6L0 5.2L-5.9 8.6L-4.5 2L-9.5-2.6L-2.8-3.3Z",
            INK,
        ),
        "forest" => land(LANDSCAPES[0]),
        "lake" => land(LANDSCAPES[1]),
        "mountain" => land(LANDSCAPES[2]),
        "field" => land(LANDSCAPES[3]),
        "fox" => all([
            path("M-8-9L-3-4.5H3L8-9L9 1L0 9L-9 1Z", "#dd6420"),
            path("M-9 1Q-3 1 0 8Q3 1 9 1L0 9Z", "#fde9d3"),
            line("M-3.5-.5h0M3.5-.5h0M0 7.5h0", INK, 2.4),
        ]),
        "eagle" => all([
            path("M-9 9C-9-2-6-8 1-8Q5-8 6.5-4L3 2L5 9L1 6.5L-2 9L-5 6.5Z", "#6b4527"),
            path("M4-4.5Q11-4.5 10 3Q8 0 2.5 1Z", "#eeab1c"),
            path("M-2.5-5L3-3.5Q0 0-2.5-5Z", WHITE),
        ]),
        "wind" => line("M-9-3H2a3 3 0 1 0-3-3.5M-9 1H6a3 3 0 1 1-3 3.5M-6 5H-2", "#23809c", 1.9),
        "decoy" => all([
            path(
                "M-10-3Q-5 0 1-1.5C-2-5 0-9 3.5-9Q7-9 7-6.5L10.5-5L6.5-4Q10 4 3 4H-4Q-9 4-10-3Z",
                "#a8703a",
            ),
            line("M-1 4V8.5M-5 8.5H3", "#5d3d1e", 1.8),
            circle(4, -6.2, 0.9, INK),
        ]),
        "public" => {
            all([path("M-8 0Q0-9 8 0Q0 9-8 0Z", WHITE).stroke(INK, 1.2), circle(0, 0, 2.5, INK)])
        }
        _ => unreachable!("{name} has no icon"),
    }
}

/// A goose flying to the right, about 54 units long.
pub(super) fn goose(body: &str, wing: &str, outline: &str) -> Svg {
    let trunk = "M-24 2L-15 0C-8-4 2-3 8-2C12-2 15-4 18-5.5C21-7 24-6 24.5-4L24-1.5\
                 C21-1 18-.5 15 1.5C11 4 8 9-2 9C-9 9-14 6-24 2Z";
    let near_wing = "M4 1C5-8 1-12-3-15C-7-18-13-20-19-20L-15-16.5L-16.5-15L-12.5-12.5\
                     L-13.5-10.5L-10-8Q-10-3-8 2";
    all([
        path("M7-2C10-8 9-15 4-21C2-16-2-10-2-3Z", wing).set("stroke", outline),
        path("M24-4.8L30.5-2.3L23.5-1.2Z", "#ef8a24"),
        path(trunk, body).set("stroke", outline),
        path(near_wing, wing).set("stroke", outline),
        circle(21.3, -4, 0.85, INK),
    ])
}
