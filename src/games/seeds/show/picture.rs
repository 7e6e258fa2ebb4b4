//! The sky as a picture.

use crate::games::seeds::Seeds;
use crate::render::sheet::{self, Common, HEADING, Heading, MARGIN, SEAT_COLOURS};
use crate::render::svg::{GOLD, INK, MUTED, RUST, Short, Svg, WHITE};
use crate::render::svg::{all, circle, label, line, path, rect};
use serde::Deserialize;
use serde_json::Value;

// The room left of the first column, right of the last, and above the first row.
const TREE: f64 = 92.0;
const ROAD: f64 = 52.0;
const CROWN: f64 = 22.0;
const ROW: f64 = 52.0;
const PANEL: f64 = 46.0;
/// Each ground's letter, its name, its colour, the colour of its texture, and that texture.
const SOILS: [[&str; 5]; 4] = [
    ["d", "dry", "#e3c58e", "#bf9a5a", "M-7-14h7M2-5h5M-8 4h5M-1 13h7"],
    [
        "r",
        "gravel",
        "#bdb9b1",
        "#8a867f",
        "M-7-12l2-2l2 2ZM4-6l2-2l2 3ZM-6 4l2-3l2 3ZM3 13l1-3l3 2Z",
    ],
    ["a", "asphalt", "#5d636d", "#8b919b", "M-6-10h0M5-4h0M-3 5h0M6 12h0"],
    ["g", "good", "#7a5536", "#9b7450", "M-6-6h4M2 2h5M-5 11h4"],
];
/// Where one to four seeds sit within a square, and their scale.
const HUDDLES: [(&[(f64, f64)], f64); 4] = [
    (&[(0.0, 0.0)], 1.15),
    (&[(0.0, -12.0), (0.0, 12.0)], 1.0),
    (&[(-5.0, -16.0), (5.0, 0.0), (-5.0, 16.0)], 0.88),
    (&[(-6.0, -18.0), (6.0, -6.0), (-6.0, 6.0), (6.0, 18.0)], 0.82),
];
/// How many degrees each orientation raises the wing: it lies flat, points up or points down.
const POSES: [(&str, f64); 3] = [("normal", 0.0), ("catch", 55.0), ("avoid", -55.0)];

#[derive(Deserialize)]
struct Seed {
    status: String,
    row: Option<usize>,
    column: Option<usize>,
    orientation: Option<String>,
    pick: Option<String>,
}

/// The measures of one game's sky.
struct Sky<'a> {
    ground: &'a str,
    rows: usize,
    /// The width of a column.
    pitch: f64,
    width: f64,
    horizon: f64,
}

pub(super) fn picture(game: &Seeds, view: &Value, narrow: bool) -> Svg {
    let common = Common::deserialize(view).expect("it is a view");
    let seeds = Vec::<Seed>::deserialize(&view["seeds"]).expect("it is this game's view");
    let options = &game.options;
    let sky = Sky::new(&options.ground, options.height, narrow);
    let (players, width) = (seeds.len(), sky.width + 2.0 * MARGIN);
    let (panels, height) = sheet::panels(
        (players, if sky.width >= 290.0 * players as f64 { players } else { 2 }),
        (width, HEADING + sky.horizon + ROW + 50.0, PANEL),
        |seat, width| sky.panel(&common, &seeds[seat], seat, width),
    );
    let mut facts = Vec::from_iter((!options.simultaneous).then(|| "open picks".into()));
    facts.extend(sheet::variants(options, &["players", "ground", "height", "simultaneous"]));
    let rolling = common.phase == "roll";
    let task = if rolling { "roll the die" } else { "pick normal, catch or avoid" };
    let heading = Heading { title: "Seeds", facts, task, seat_name: sheet::seat_name };
    let board = all([sky.scenery(), sky.seeds(&common, &seeds)]).at(MARGIN, HEADING);
    common.sheet(&heading, width, height, all([board, panels]))
}

impl<'a> Sky<'a> {
    fn new(ground: &'a str, rows: usize, narrow: bool) -> Self {
        let columns = ground.len();
        let least = match columns {
            _ if narrow => 14,
            ..=40 => 28,
            _ => 24,
        };
        let pitch = 448_usize.div_ceil(columns).max(least) as f64;
        let width = TREE + columns as f64 * pitch + ROAD;
        Self { ground, rows, pitch, width, horizon: CROWN + (rows - 1) as f64 * ROW }
    }

    /// The left edge of a column.
    fn edge(&self, column: usize) -> f64 {
        TREE + column as f64 * self.pitch
    }

    /// The middle of a seed's square, or of the highway.
    fn centre(&self, seed: &Seed) -> (f64, f64) {
        let Some((row, column)) = seed.row.zip(seed.column) else {
            return (self.width - ROAD / 2.0, self.horizon + ROW / 2.0);
        };
        (self.edge(column) + self.pitch / 2.0, CROWN + (row as f64 + 0.5) * ROW)
    }

    fn soil(&self, column: usize) -> [&'static str; 5] {
        let letter = &self.ground[column..=column];
        SOILS.into_iter().find(|soil| soil[0] == letter).expect("the ground was checked")
    }

    fn place(&self, seed: &Seed) -> String {
        match seed.row.zip(seed.column) {
            None => "lost on the highway".into(),
            Some((row, column)) if seed.status == "air" => format!("row {row}, column {column}"),
            Some((_, at)) => format!("{} on {} ground, column {at}", seed.status, self.soil(at)[1]),
        }
    }

    fn panel(&self, common: &Common, seed: &Seed, seat: usize, width: f64) -> Svg {
        let standing = common.standing(seat, None);
        let first = if seed.column == Some(0) { "at the tree" } else { "at its start" };
        let last = seed.orientation.as_ref().map_or(first.into(), |o| format!("last {o}"));
        let notes = match seed.pick.as_deref() {
            _ if seed.status != "air" => format!("score {}", common.scores[seat]),
            Some("?") => format!("{last}, pick sealed"),
            Some(pick) => format!("{last}, picked {pick}"),
            None => last,
        };
        all([
            sheet::panel(width, PANEL, standing),
            sheet::token(seat).scaled(24, 23, 1.3),
            label(46, 19, sheet::capitalised(&self.place(seed)), 13, INK).bold(),
            label(46, 36, notes, 12, MUTED),
            sheet::badge(standing).at(width - 7.0, 32),
        ])
    }

    fn seeds(&self, common: &Common, seeds: &[Seed]) -> Svg {
        // All wings go under all nuts, so that none covers a number.
        let (mut under, mut nuts) = (Vec::new(), Vec::new());
        for (seat, seed) in seeds.iter().enumerate() {
            let (x, y) = self.centre(seed);
            let beside = |other: &&Seed| self.centre(other) == (x, y);
            let (offsets, scale) = HUDDLES[seeds.iter().filter(beside).count() - 1];
            let (dx, dy) = offsets[seeds[..seat].iter().filter(beside).count()];
            let pose = POSES.iter().find(|pose| Some(pose.0) == seed.orientation.as_deref());
            under.push(match &*seed.status {
                "air" => wing(seat)
                    .placed(x + dx, y + dy, scale, pose.map_or(0.0, |pose| pose.1))
                    .group()
                    .set("data-wing", seat),
                "seedling" => sprout(common.winners.contains(&seat)).at(x, self.horizon),
                "barren" => Svg::default(),
                _ => all([circle(0, 0, 9, WHITE), line("M-4-4l8 8m0-8l-8 8", RUST, 2.4)])
                    .at(x, self.horizon - 16.0),
            });
            let nut = sheet::token(seat).scaled(x + dx, y + dy, scale);
            let title = format!("Seat {seat}: {}", self.place(seed));
            nuts.push(nut.titled(title).set("data-seed", seat));
        }
        all(under.into_iter().chain(nuts))
    }

    fn scenery(&self) -> Svg {
        let Self { width, horizon, pitch, .. } = *self;
        let (columns, right, below) = (0..self.ground.len(), width - ROAD, horizon + ROW);
        let rows = (0..self.rows - 1).map(|row| (row, CROWN + row as f64 * ROW));
        let uprights = (0..=columns.end).map(|n| format!("M{} {CROWN}V{horizon}", self.edge(n)));
        let levels = rows.clone().map(|(_, y)| format!("M{TREE} {y}H{right}"));
        let verge = [
            path(&format!("M0 0H{TREE}V{ROW}H10q-10 0-10-10Z"), "#a98a62"),
            rect(0, 0, TREE, 6, "#9dba72"),
        ];
        let highway = [
            path(&format!("M0 0H{ROAD}V{}q0 10-10 10H0Z", ROW - 10.0), "#2f343c"),
            line(&format!("M{} 5v9m0 8v9m0 8v9", ROAD / 2.0), GOLD, 2.5),
            line(&format!("M5 1V{}", ROW - 1.0), WHITE, 1.5),
        ];
        let tile = |n| soil(self.soil(n), pitch).at(self.edge(n), horizon).set("data-column", n);
        let number = |n| label(self.edge(n) + pitch / 2.0, below + 15.0, n, 11, MUTED).middle();
        all([
            self.air(),
            line(&uprights.chain(levels).collect::<String>(), "#5d9bc0", 1).opacity(0.22),
            all(rows.map(|(row, y)| {
                label(width - 10.0, y + 30.0, row, 11, "#47728f").end().set("data-row", row)
            })),
            all(verge).at(0, horizon),
            all(highway).at(right, horizon).set("data-highway", ""),
            tree(horizon),
            all(columns.clone().map(tile)),
            all(columns.step_by(if pitch < 20.0 { 2 } else { 1 }).map(number)),
            label(width - ROAD / 2.0, below + 15.0, "highway", 11, MUTED).middle(),
            self.key().at(0, below + 34.0),
        ])
        .group()
    }

    fn air(&self) -> Svg {
        let Self { width, horizon, .. } = *self;
        // Thin washes of white, each starting lower, pale the sky toward the horizon.
        let washes = (1..8).map(|n| horizon * f64::from(n) / 8.0);
        let waves = (width / 300.0).round().max(2.0);
        let (half, rise) = (width / waves / 2.0, (horizon / 3.0).min(54.0));
        let hill = format!("q{} -{} {2} 0t{2} 0", Short(half / 2.0), Short(rise), Short(half));
        let hills = format!("M0 {horizon}v-{}{}", Short(rise * 0.6), hill.repeat(waves as usize));
        let cloud = "M-30 9a9 9 0 0 1 1-18a14 14 0 0 1 25-8a12 12 0 0 1 20 7a9.5 9.5 0 0 1 4 19Z";
        let gust = "M-34 0H14a7 7 0 1 0-7-8M-20 7H28a6 6 0 1 1-6 7";
        // Steps of the golden ratio scatter the heights evenly.
        let scatter = |first: i32, margin: i32, step| {
            let places = (first..width as i32 - margin).step_by(step).zip(0..);
            places.map(|(x, n)| (x, f64::from(n) * 0.62))
        };
        let corners = format!("M0 {horizon}V10q0-10 10-10H{}q10 0 10 10V{horizon}Z", width - 10.0);
        all([
            path(&corners, "#b5def2"),
            all(washes.map(|y| rect(0, y, width, horizon - y, WHITE).opacity(0.12))),
            path(&format!("{hills}V{horizon}Z"), "#cfe6d2"),
            all(scatter(220, 70, 190).map(|(x, n)| {
                path(cloud, WHITE).opacity(0.75).at(x, 36.0 + n.fract() * horizon * 0.35)
            })),
            all(scatter(140, 90, 368).map(|(x, n)| {
                line(gust, WHITE, 2).opacity(0.8).at(x, horizon * (0.36 + (n + 0.5).fract() * 0.3))
            })),
        ])
    }

    fn key(&self) -> Svg {
        let soils = SOILS.into_iter().filter(|soil| self.ground.contains(soil[0])).zip(0..);
        let soils = soils.map(|(kind, n)| {
            let swatch = soil(kind, 48.0).scaled(2, -9, 0.34);
            all([swatch, label(24, 4, kind[1], 12, INK)]).at(n * 76, 0)
        });
        let poses = POSES.into_iter().zip(0..).map(|((name, turn), n)| {
            let seed = all([wing(0), circle(0, 0, 8, SEAT_COLOURS[0])]);
            let seed = seed.placed(0, turn / 14.0, 0.4, turn).set("data-pose", name);
            all([seed, label(9, 4, name, 12, INK)]).at(350 + n * 80, 0)
        });
        all(soils.chain(poses))
    }
}

/// A maple seed's wing, trailing to the left.
fn wing(seat: usize) -> Svg {
    let outline = "M-3-7C-14-10-30-11-38-7C-44-3-40 8-29 9C-20 10-13 3-4 6Z";
    let colour = SEAT_COLOURS[seat];
    all([
        path(outline, "#fff8e6"),
        path(outline, colour).set("fill-opacity", 0.35).stroke(colour, 1.4),
        line("M-8-4Q-24-7-36-3M-8-3Q-22-3-32 5M-8-1Q-17 0-23 6", colour, 0.9),
    ])
}

fn sprout(winner: bool) -> Svg {
    let leaves = "M0-15C-2-26-11-27-15-25C-14-17-7-13 0-15ZM0-21C1-33 10-36 16-34C15-25 8-20 0-21Z";
    all([
        circle(0, -24, 21, "#fdeeb5").stroke(GOLD, 2).when(winner),
        line("M0 18V-21", "#4c9a3f", 3),
        path(leaves, "#67b84f").stroke("#387a2e", 1),
    ])
}

/// A maple in autumn, with as many tiers of leaves as the sky has room for.
fn tree(horizon: f64) -> Svg {
    const AUTUMN: [&str; 4] = ["#f9c96b", "#f09a3a", "#df6f31", "#c54a2c"];
    const LEAVES: [[f64; 3]; 4] =
        [[-1.1, 14.0, 0.0], [-0.3, 3.0, 70.0], [0.3, 15.0, -30.0], [1.1, 10.0, 50.0]];
    let tiers = ((horizon * 0.55 / 30.0).round() as usize).max(2) - 1;
    let (fork, foot, ankle) = (30 * tiers + 10, horizon + 3.0, horizon - 13.0);
    let trunk = format!("M29 {foot}q9-5 9-16L41 {fork}h10L54 {ankle}q0 11 9 16Z");
    let boughs = format!("M45 {}q-16-12-20-40M47 {}q16-8 20-30", fork + 52, fork + 40);
    let crown = (0..tiers).rev().map(|tier| {
        // The crown widens from the top and darkens toward the bottom.
        let spread = if tiers > 1 { (13 + 8 * tier).min(25) as f64 } else { 22.0 };
        let (light, shade) = (AUTUMN[tier * 3 / tiers], AUTUMN[tier * 3 / tiers + 1]);
        let leaf = path("M-4 2Q-3-4 4-3Q4 3-4 2Z", light);
        all([
            circle(-spread, 10, 17, shade),
            circle(spread, 7, 17, shade),
            circle(if tier % 2 == 1 { 4 } else { -3 }, if tier > 0 { 3 } else { 0 }, 22, shade),
            all(LEAVES.map(|[x, y, turn]| leaf.clone().placed(x * spread, y, 1.0, turn))),
        ])
        .at(46, (28 + 30 * tier) as f64)
    });
    let boughs = line(&boughs, "#7a5236", 5).when(horizon > (fork + 70) as f64);
    all([path(&trunk, "#7a5236"), boughs, all(crown)])
}

fn soil([_, name, fill, ink, texture]: [&str; 5], width: f64) -> Svg {
    let (repeats, scale) = ((width / 24.0).floor().max(1.0), (width / 20.0).min(1.0));
    let middles = (0..repeats as i32).map(|n| (f64::from(n) + 0.5) * width / repeats);
    let blades = |x| line("M-7 2l-2-6M0 2v-8M7 2l2-6", "#5fae45", 2).scaled(x, 0, scale);
    all([
        rect(0, 0, width, ROW, fill),
        all(middles.clone().map(|x| line(texture, ink, 2).scaled(x, ROW / 2.0 + 3.0, scale))),
        all([rect(0, 0, width, 9, "#5fae45"), all(middles.map(blades))]).when(name == "good"),
        line(&format!("M0 .5V{}", ROW - 0.5), INK, 1).opacity(0.18),
    ])
    .titled(format_args!("{name} ground"))
}
