//! The faces and backs of the cards, each drawn from its top left corner.

use super::icons::{self, LANDSCAPES, icon};
use crate::games::flockers::rules::cards::{AREAS, Goose, KINDS, LANDS, Terrain, VERBS};
use crate::render::svg::{INK, MUTED, Svg, WHITE, all, circle, label, line, path, rect};

// The widths of the two kinds of card, and the height of both.
pub(super) const GOOSE: f64 = 66.0;
pub(super) const TERRAIN: f64 = 86.0;
pub(super) const HEIGHT: f64 = 96.0;

/// By kind of goose: the sky behind it, its body, its wing and its outline.
const PLUMAGE: [[&str; 4]; 4] = [
    ["#e9f1ea", "#ffffff", "#ffffff", "#59626d"],
    ["#c3dcf7", "#6b9be0", "#3f6fc0", "#223f75"],
    ["#d3d5d8", "#a0a5ac", "#757b84", "#3e434b"],
    ["#fdeca6", "#f9d34a", "#eab424", "#80600c"],
];

fn blank(width: f64) -> Svg {
    all([
        rect(0.5, 2, width, HEIGHT, INK).rounded(6).opacity(0.16),
        rect(0, 0, width, HEIGHT, WHITE).rounded(6).stroke("#a9a38f", 0.8),
    ])
}

/// Where a card could lie.
pub(super) fn slot(width: f64) -> Svg {
    rect(0, 0, width, HEIGHT, "none").rounded(6).stroke("#cdc3a8", 1).set("stroke-dasharray", "3 4")
}

// The colours of the cards' backs, and the marks on them.
pub(super) const GOOSE_BACK: &str = "#3d6b80";
pub(super) const TERRAIN_BACK: &str = "#5b7f52";

pub(super) fn geese_mark() -> Svg {
    line("M14 46l5-4l5 4M28 34l5-4l5 4M42 46l5-4l5 4M8 59l5-4l5 4M48 59l5-4l5 4", "#dcebf0", 2)
}

pub(super) fn hills_mark() -> Svg {
    line("M18 52l16-26l11 17l7-9l16 18ZM26 60h34", "#e3efd5", 2)
}

pub(super) fn goose_back() -> Svg {
    all([blank(GOOSE), rect(3, 3, 60, 90, GOOSE_BACK).rounded(4), geese_mark()])
}

pub(super) fn terrain_back() -> Svg {
    all([blank(TERRAIN), rect(3, 3, 80, 90, TERRAIN_BACK).rounded(4), hills_mark()])
}

/// The names in a goose's bonus, and the sign that joins them.
pub(super) fn bonus(card: &Goose) -> (Vec<&'static str>, &'static str) {
    let verbs = card.bonus_verbs.iter().map(|&verb| VERBS[usize::from(verb)]);
    let lands = card.bonus_lands.iter().map(|&land| LANDS[usize::from(land)]);
    (verbs.chain(lands).collect(), if card.bonus_verbs.len() > 1 { "/" } else { "+" })
}

/// The number and the land at the top, then the kind, the main action and the bonus.
pub(super) fn goose(card: &Goose, number: usize) -> Svg {
    let (kind, [sky, body, wing, outline]) =
        (KINDS[usize::from(card.kind)], PLUMAGE[usize::from(card.kind)]);
    let verb = card.verb.map(|verb| VERBS[usize::from(verb)]);
    let land = card.land.map(|land| LANDS[usize::from(land)]);
    let (names, sign) = bonus(card);
    let extra =
        (!names.is_empty()).then(|| format!("bonus at {}: {}", card.spot, names.join(sign)));
    let features: Vec<_> =
        [Some(kind), verb, land, extra.as_deref()].into_iter().flatten().collect();
    all([
        blank(GOOSE),
        rect(2.5, 2.5, 61, 54, sky).rounded(4),
        icons::goose(body, wing, outline).scaled(31, 37.5, 0.86),
        label(61, 53.5, kind, 9, INK).end(),
        label(6, 15, number, 13, INK).bold(),
        all(land.map(|land| icon(land).scaled(52.5, 13, 0.9))),
        all(verb.map(main_action)),
        bonus_strip(card.spot, &names, sign == "/").when(!names.is_empty()),
    ])
    .titled(format_args!("Goose {number}: {}", features.join(", ")))
    .set("data-card", number)
}

fn main_action(name: &str) -> Svg {
    // A letter is taken to be as wide as in the widest common fonts, and a long word shrinks to fit.
    let ems = 0.62 * name.len() as f64;
    let size = (45.0 / ems).min(10.5);
    let left = (GOOSE - 13.0 - ems * size) / 2.0;
    all([icon(name).scaled(left + 5.5, 66, 0.6), label(left + 13.0, 69.5, name, size, INK).bold()])
}

fn bonus_strip(spot: u8, names: &[&str], either: bool) -> Svg {
    let step = if either { 21.0 } else { 14.5 };
    let first = 40.5 - (names.len() as f64 - 1.0) / 2.0 * step;
    let icons = names.iter().zip(0..);
    all([
        rect(2.5, 75.5, 61, 18, "#f1e8d0").rounded(4),
        circle(11, 84.5, 6.5, INK),
        label(11, 88, spot, 10, WHITE).middle().bold(),
        line("M42 79.5l-3 10", MUTED, 1).when(either),
        all(icons.map(|(name, n)| icon(name).scaled(first + f64::from(n) * step, 84.5, 0.66))),
    ])
}

/// The number, then a band for each area.
pub(super) fn terrain(card: Terrain, number: usize) -> Svg {
    let encounter = |area: u8| (area > 0).then_some(AREAS[usize::from(area)]);
    let areas: Vec<_> = (0..4).filter_map(|land| Some((land, encounter(card.0[land]?)))).collect();
    let height = 80.0 / areas.len() as f64;
    let bands = areas.iter().zip(0..).map(|(&(land, encounter), n)| {
        let band = area(land, encounter, height - 1.5).at(3, 14.5 + f64::from(n) * height);
        band.set("data-area", LANDS[land])
    });
    let names = areas.iter().map(|&(land, encounter)| match encounter {
        Some(encounter) => format!("{} ({encounter})", LANDS[land]),
        None => LANDS[land].into(),
    });
    let name = label(43, 11.5, format_args!("#{number}"), 10.5, INK).middle().bold();
    all([blank(TERRAIN), name, all(bands)])
        .titled(format_args!("Terrain {number}: {}", names.collect::<Vec<_>>().join(", ")))
        .set("data-terrain", number)
}

fn area(land: usize, encounter: Option<&str>, height: f64) -> Svg {
    let [strong, pale, outline] = LANDSCAPES[land];
    let (middle, scale, tall) = (height / 2.0, (height / 23.0).min(1.2), height > 60.0);
    let scenery = match encounter {
        _ if tall => {
            let y = middle - if encounter.is_some() { 12.0 } else { 0.0 };
            vec![(18, y + 14.0, 1.15), (62, y + 14.0, 1.15), (40, y - 8.0, 1.7)]
        }
        Some(_) => vec![(12, middle, scale.min(1.0))],
        None => [17, 40, 63].map(|x| (x, middle, scale)).into(),
    };
    let (x, y) = if tall { (13, height - 15.0) } else { (24, middle) };
    let sign = |name| {
        let pill = rect(0, -8.5, 54, 17, WHITE).rounded(8.5);
        let word = label(35, 3.5, name, 9.5, INK).middle().bold();
        all([pill, icon(name).scaled(10, 0, 0.72), word]).at(x, y)
    };
    all([
        rect(0, 0, 80, height, pale).rounded(3.5),
        all(scenery.into_iter().map(|(x, y, scale)| path(outline, strong).scaled(x, y, scale))),
        all(encounter.map(sign)),
    ])
}
