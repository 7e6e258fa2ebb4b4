//! The pond as a picture.

use crate::games::ducks::Ducks;
use crate::games::ducks::rules::bitboard::{self, CELLS, RING, ROW_STARTS};
use crate::render::sheet::{self, Common, HEADING, Heading, MARGIN, SEAT_SHAPES};
use crate::render::svg::{
    GOLD, INK, MUTED, Short, Svg, WHITE, all, circle, label, line, path, rect,
};
use serde::Deserialize;
use serde_json::Value;
use std::sync::LazyLock;

const WIDTH: f64 = 580.0;
/// The height of the grass round the pond.
const BANK: f64 = 476.0;
/// From one cell to the next.
const PITCH: f64 = 54.0;
const PANEL: f64 = 44.0;
const SINE_60: f64 = 0.866_025_4;
/// By seat: the colour's name, the body, the outline and the mark on the wing.
const PLUMAGE: [[&str; 4]; 4] = [
    ["white", "#ffffff", "#4b5c6b", "#4b5c6b"],
    ["black", "#2a2f38", "#0e1116", "#ffffff"],
    ["red", "#dd4433", "#7c1d13", "#ffffff"],
    ["blue", "#2b56cf", "#142a6e", "#ffffff"],
];

#[derive(Deserialize)]
struct Pond {
    turns: usize,
    ducks: Vec<Vec<String>>,
    breadcrumb: Option<String>,
    barred: Vec<String>,
    finishers: Vec<usize>,
}

pub(super) fn picture(game: &Ducks, view: &Value, _narrow: bool) -> Svg {
    static SCENERY: LazyLock<[Svg; 2]> = LazyLock::new(|| [scenery(), cell_names()]);
    let common = Common::deserialize(view).expect("it is a view");
    let pond = Pond::deserialize(view).expect("it is this game's view");
    // Ducks look at the breadcrumb, or at the middle of the pond until there is one.
    let looked_at = pond.breadcrumb.as_deref().map_or(0.0, |cell| centre(cell).0);
    let ducks = pond.ducks.iter().enumerate().map(|(seat, cells)| {
        let finished = pond.finishers.contains(&seat);
        all(cells.iter().map(|cell| swimmer(seat, cell, looked_at, finished))).group()
    });
    let water = all([
        SCENERY[0].clone(),
        all(pond.barred.iter().map(|cell| barred(cell))).group(),
        SCENERY[1].clone(),
        all(pond.breadcrumb.as_deref().map(breadcrumb)),
        all(ducks),
    ]);
    let players = game.options.players;
    let (panels, height) = sheet::panels(
        (players, if players == 3 { 3 } else { 2 }),
        (WIDTH, HEADING + BANK + 10.0, PANEL),
        |seat, width| game.panel(&common, &pond, seat, width),
    );
    let finishers = sheet::listing(pond.finishers.iter().map(|&seat| PLUMAGE[seat][0]));
    let mut facts = vec![format!("{} dropped", sheet::count(pond.turns, "breadcrumb"))];
    facts.extend(sheet::variants(&game.options, &["players", "setup", "max_turns", "goal"]));
    let task = match &*common.phase {
        "winner" => &format!("choose the winner among {finishers}"),
        "breadcrumb" => "drop the breadcrumb",
        _ if common.player < 0 => "place the next duck",
        _ => "place a duck of any colour on the ring",
    };
    let heading = Heading { title: "Feed the Ducks", facts, task, seat_name };
    let body = all([water.at(WIDTH / 2.0, HEADING + BANK / 2.0), panels]);
    common.sheet(&heading, WIDTH, height, body)
}

impl Ducks {
    fn panel(&self, common: &Common, pond: &Pond, seat: usize, width: f64) -> Svg {
        let standing = common.standing(seat, pond.finishers.contains(&seat).then_some("finished"));
        let progress = if common.phase == "setup" {
            format!("{} of {} placed", pond.ducks[seat].len(), RING.len() / self.options.players)
        } else {
            format!("group of {}, goal {}", common.scores[seat], self.goal)
        };
        all([
            sheet::panel(width, PANEL, standing),
            duck(seat).scaled(26, 24, 0.85).set("data-colour", seat),
            label(52, 19, seat_name(seat), 14, INK).bold(),
            label(52, 36, progress, 11.5, MUTED),
            sheet::badge(standing).at(width - 7.0, 15),
        ])
    }
}

fn seat_name(seat: usize) -> String {
    sheet::capitalised(PLUMAGE[seat][0])
}

/// The middle of a cell, from the middle of the pond.
fn centre(name: &str) -> (f64, f64) {
    let cell = bitboard::parse_cell(name).expect("it is a cell");
    let row = bitboard::row_of(cell);
    let middle = (ROW_STARTS[row] + ROW_STARTS[row + 1] - 1) as f64 / 2.0;
    ((cell as f64 - middle) * PITCH, (row as f64 - 4.0) * PITCH * SINE_60)
}

fn on(cell: &str, drawing: Svg) -> Svg {
    let (x, y) = centre(cell);
    drawing.at(x, y)
}

/// A hexagon with a corner at the top.
fn hexagon(radius: f64) -> String {
    let (x, y, half) = (Short(radius * SINE_60), Short(radius), Short(radius / 2.0));
    format!("M0-{y}L{x}-{half}V{half}L0 {y}L-{x} {half}V-{half}Z")
}

fn swimmer(seat: usize, cell: &str, looked_at: f64, finished: bool) -> Svg {
    let mut duck = duck(seat);
    if centre(cell).0 > looked_at {
        duck = duck.group().set("transform", "scale(-1 1)");
    }
    let ring = all([
        path(&hexagon(28.0), "#fbe7a6").stroke(GOLD, 2.5),
        label(0, 20.5, cell, 10, "#6d5410").middle(),
    ]);
    let ripple = line("M-20 9q5 3 10 2.5M20 9q-5 3-10 2.5", WHITE, 1.4).opacity(0.8);
    on(cell, all([ring.when(finished), all([ripple, duck]).scaled(0, -1.5, 0.95)]))
        .titled(format_args!("{} duck on {cell}", PLUMAGE[seat][0]))
        .set("data-duck", cell)
        .set("data-seat", seat)
}

fn duck(seat: usize) -> Svg {
    let [_, body, outline, mark] = PLUMAGE[seat];
    let shape = "M-19-7Q-14-3-9-4.5Q-3-6.5 2.5-4.5C-1.5-9-.5-19 7.5-19C15.5-19 16.5-10 12-5.5\
                 C18-1 17 11 6 11H-6C-15 11-19 3-19-7Z";
    all([
        path("M13-14.5q4 2 8 1.5q-1 4.5-8.5 4Z", "#f59b23").stroke("#9a5a08", 0.8),
        path(shape, body).stroke(outline, 1.2),
        circle(9.5, -13.5, 1.4, if seat == 0 { INK } else { WHITE }),
        path(SEAT_SHAPES[seat], mark).scaled(-2, 3.2, 0.42),
    ])
}

fn breadcrumb(cell: &str) -> Svg {
    let slice = all([
        path("M-9 10V-2C-15-5-12-12 0-12S15-5 9-2V10Z", "#fbe3ad").stroke("#b9772a", 2.6),
        line("M-3-4h0M4 0h0M-2 4h0", "#d9ab5c", 2.2),
    ]);
    let splash = all([
        path(&hexagon(29.5), "#e9f7fa"),
        line("M-17-14q-5 9 0 18M17-14q5 9 0 18", "#8ccadd", 1.6),
        slice.placed(0, -5, 1.0, -12.0),
        label(0, 20.5, cell, 10, INK).middle().bold(),
    ]);
    on(cell, splash).titled(format_args!("breadcrumb on {cell}")).set("data-breadcrumb", cell)
}

fn barred(cell: &str) -> Svg {
    let cross = line("M-4-8l8 8m0-8l-8 8", "#3f8aa8", 2);
    let drawn = on(cell, all([path(&hexagon(29.5), "#6fb4cd"), cross]));
    drawn.titled(format_args!("{cell} is barred")).set("data-barred", cell)
}

fn cell_names() -> Svg {
    let names = (0..CELLS).map(bitboard::cell_name).map(|cell| {
        let (x, y) = centre(&cell);
        label(x, y + 20.5, cell, 10, "#17506a")
    });
    all(names).group().middle()
}

fn scenery() -> Svg {
    let (width, shore) = (WIDTH - 2.0 * MARGIN, hexagon(4.0 * PITCH + 4.0));
    let shores =
        [path(&shore, "none").stroke("#e9dfb4", 84), path(&shore, "#8ccadd").stroke("#8ccadd", 70)];
    let cells = (0..CELLS).map(bitboard::cell_name);
    let water = path(&hexagon(29.5), "#a9dcea");
    let tuft = line("M-5 0l-2-6M0 0v-9M5 0l2-6", "#86b066", 1.8);
    let tufts = [(-250, -96), (-176, -214), (246, -118), (188, -206), (-186, 214), (252, 104)];
    let petals = line("M0-3.5h0M3.3-1h0M2 2.8h0M-2 2.8h0M-3.3-1h0", WHITE, 4);
    let flower = all([petals, circle(0, 0, 1.9, GOLD)]);
    let flowers = [(-252, -214), (-200, -172), (214, -216), (254, -84), (-256, 110), (180, 216)];
    let reeds = all([
        path("M-4 0Q-8-24-24-36Q-12-18-9 0ZM4 0Q10-22 25-30Q14-16 9 0Z", "#6f9f52"),
        line("M-3 0Q-4-30-11-56M1 0V-68M4 0Q6-26 13-48", "#567f3e", 1.8),
        line("M-7.5-41L-10-52M1-50V-63M9.5-35L12-45", "#80522e", 6),
    ]);
    let clumps = [(-236, -140, 1.0), (238, -150, 0.8), (-234, 218, 0.9), (234, 220, 1.0)];
    all([
        rect(-width / 2.0, -BANK / 2.0, width, BANK, "#b9d698").rounded(10),
        all(shores).placed(0, 0, 1.0, 30.0),
        all(cells.map(|cell| on(&cell, water.clone()).set("data-cell", cell))),
        all(tufts.map(|(x, y)| tuft.clone().at(x, y))),
        all(flowers.map(|(x, y)| flower.clone().at(x, y))),
        all(clumps.map(|(x, y, scale)| reeds.clone().scaled(x, y, scale))),
    ])
    .group()
}
