//! The table as a picture.

mod faces;
mod icons;
#[cfg(feature = "python")]
mod print;

use crate::games::flockers::Flockers;
use crate::games::flockers::rules::cards::{AREAS, Goose, KINDS, LANDS, VERBS};
use crate::games::flockers::rules::table::Uses;
use crate::render::sheet::{self, Common, HEADING, Heading, MARGIN};
use crate::render::svg::{GOLD, INK, MUTED, RUST, Svg, WHITE, all, label, line, path, rect};
use faces::{GOOSE, HEIGHT, TERRAIN, slot};
use icons::icon;
use serde::Deserialize;
use serde_json::Value;

/// The room for tokens before the first card of the path.
const START: f64 = 82.0;
/// From one terrain card to the next.
const STEP: f64 = 92.0;
const PATH_ROW: f64 = 148.0;
const SUPPLY_ROW: f64 = 132.0;
const PANEL_HEIGHT: f64 = 270.0;
const GAP: f64 = 12.0;

#[derive(Deserialize)]
struct Seen {
    turns: usize,
    active: Option<usize>,
    triggered_by: Option<usize>,
    flocks: Vec<SeenFlock>,
    path: Vec<usize>,
    terrain_display: Vec<usize>,
    terrain_deck: usize,
    display: Vec<usize>,
    discard: Vec<usize>,
    deck: usize,
    activations: Vec<Uses>,
    unplaced: Vec<usize>,
}

#[derive(Deserialize)]
struct SeenFlock {
    token: usize,
    bust: bool,
    lead: Option<usize>,
    left: Vec<Option<usize>>,
    right: Vec<Option<usize>>,
    hand: Vec<usize>,
    hand_size: usize,
    public: Vec<usize>,
}

impl SeenFlock {
    fn place(&self) -> String {
        if self.token == 0 { "at the start".into() } else { format!("on path card {}", self.token) }
    }
}

/// A view, with the game whose cards it names.
struct Table<'a> {
    game: &'a Flockers,
    common: Common,
    seen: Seen,
    narrow: bool,
}

pub(super) fn picture(game: &Flockers, view: &Value, narrow: bool) -> Svg {
    let common = Common::deserialize(view).expect("it is a view");
    let seen = Seen::deserialize(view).expect("it is this game's view");
    Table { game, common, seen, narrow }.draw()
}

fn task(phase: &str) -> &'static str {
    match phase {
        "start" => "turn up the path's first card",
        "terrain" => "turn up a terrain card",
        "deal" => "deal a goose",
        "display" => "turn up a goose",
        "decoy" => "place a bird in the shuffled V",
        "play" => "play a card",
        "activate" => "use an action, or be done",
        "promote" => "promote the left or the right branch",
        "shed" => "shed a grazing bird, or be done",
        "fox" => "give a bird to the fox",
        "eagle" => "give the juveniles to the eagle, or keep them",
        "drift" => "drift with the wind to the next card",
        _ => "take a goose",
    }
}

fn numbers(cards: &[usize]) -> String {
    cards.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")
}

impl Table<'_> {
    /// The path's cards to a row, and the width inside the margins.
    fn measures(&self) -> (usize, f64) {
        if self.narrow { (5, 548.0) } else { (10, 1008.0) }
    }

    fn draw(&self) -> Svg {
        let (options, seen, (across, width)) = (&self.game.options, &self.seen, self.measures());
        let (players, columns) = (options.players, if self.narrow { 1 } else { 2 });
        let places = options.track.max(seen.path.len());
        let route = HEADING + if self.narrow { 16.0 } else { 0.0 };
        let supply = route + places.div_ceil(across) as f64 * PATH_ROW + 4.0;
        let top = supply + SUPPLY_ROW * if self.narrow { 2.0 } else { 1.0 };
        let step = (width + GAP) / columns as f64;
        // In one column, the viewer's flock comes first, next to the supply.
        let first = self.common.seat.filter(|_| self.narrow).unwrap_or(0);
        let flocks = (0..players).map(|n| {
            let alone = columns == 2 && n == players - 1 && n % 2 == 0;
            let x = MARGIN + step * if alone { 0.5 } else { (n % columns) as f64 };
            let (seat, y) = ((first + n) % players, (n / columns) as f64 * (PANEL_HEIGHT + GAP));
            self.flock(seat, step - GAP).at(x, top + y).set("data-panel", seat)
        });
        let bottom = top + players.div_ceil(columns) as f64 * (PANEL_HEIGHT + GAP) + 9.0;
        let (key, key_height) = key(width);
        let ending = seen.triggered_by.map(|seat| format!("Seat {seat} triggered the end."));
        let body = if self.narrow {
            [
                all(ending.map(|words| label(MARGIN + width, 54, words, 11, RUST).bold().end())),
                label(MARGIN + 2.0, 73, self.activations(), 11, RUST).group(),
            ]
        } else {
            [
                all(ending.map(|words| label(MARGIN + 130.0, 32, words, 13, RUST).bold())),
                label(MARGIN + width - 2.0, 54, self.activations(), 12, RUST).end().group(),
            ]
        };
        let body = all([
            all(body),
            self.path(places).at(MARGIN, route),
            self.supply().at(MARGIN, supply + 22.0),
            all(flocks),
            key.at(MARGIN, bottom),
        ]);
        let mut facts = vec![format!("{} played", sheet::count(seen.turns, "turn"))];
        facts.extend(sheet::variants(options, &["players", "track", "display", "max_turns"]));
        let task = task(&self.common.phase);
        let heading = Heading { title: "Flockers", facts, task, seat_name: sheet::seat_name };
        self.common.sheet(&heading, width + 2.0 * MARGIN, bottom + key_height, body)
    }

    fn card(&self, number: usize) -> &Goose {
        &self.game.options.geese.0[number - 1]
    }

    fn goose(&self, number: usize) -> Svg {
        faces::goose(self.card(number), number)
    }

    fn terrain(&self, number: usize) -> Svg {
        faces::terrain(self.game.options.terrain.0[number - 1], number)
    }

    /// A sentence for each activation under way, the played card's first.
    fn activations(&self) -> String {
        let sentences = self.seen.activations.iter().enumerate().map(|(depth, uses)| {
            let card = self.card(uses.card);
            let (names, sign) = faces::bonus(card);
            let verb = card.verb.filter(|_| uses.main).map(|verb| VERBS[usize::from(verb)]);
            let main = verb.map(|verb| format!("main {verb}"));
            let bonus = uses.bonus.then(|| format!("bonus {}", names.join(sign)));
            let unused = main.into_iter().chain(bonus).reduce(|a, b| format!("{a}, {b}"));
            let what = if depth > 0 { "Within it, lead bird" } else { "Activating" };
            format!("{what} {}. Unused: {}.", uses.card, unused.as_deref().unwrap_or("nothing"))
        });
        let sentences: Vec<_> = sentences.collect();
        // A phone has room for the innermost one alone.
        sentences[if self.narrow { sentences.len().saturating_sub(1) } else { 0 }..].join(" ")
    }

    /// The top left corner of a card of the path, or of the start for 0.
    fn corner(&self, place: usize) -> (f64, f64) {
        let across = self.measures().0;
        let Some(n) = place.checked_sub(1) else { return (-2.0, 32.0) };
        (START + (n % across) as f64 * STEP, 32.0 + (n / across) as f64 * PATH_ROW)
    }

    fn path(&self, places: usize) -> Svg {
        let flocks = &self.seen.flocks;
        let cards = self.seen.path.iter().zip(1..).map(|(&card, place)| {
            let (x, y) = self.corner(place);
            self.terrain(card).at(x, y)
        });
        let tokens = flocks.iter().enumerate().map(|(seat, flock)| {
            let beside = |other: &&SeenFlock| other.token == flock.token;
            let sharing = flocks.iter().filter(beside).count() as f64;
            let nth = flocks[..seat].iter().filter(beside).count() as f64;
            let (step, scale) = if sharing < 4.0 { (25.0, 1.15) } else { (15.5, 0.85) };
            let (x, y) = self.corner(flock.token);
            let x = x + TERRAIN / 2.0 + (nth - (sharing - 1.0) / 2.0) * step;
            let token = sheet::token(seat).scaled(x, y - 15.0, scale);
            token.titled(format_args!("Seat {seat}: {}", flock.place())).set("data-token", seat)
        });
        all([self.route(places), all(cards).group(), all(tokens).group()])
    }

    /// What lies under the path: the sky, the line of flight, and a numbered slot for each card.
    fn route(&self, places: usize) -> Svg {
        let (across, width) = self.measures();
        let flights = (1..=places).step_by(across).map(|first| {
            let (x, y) = self.corner(places.min(first + across - 1));
            let flight = line(&format!("M41 {}H{}", y - 15.0, x + 43.0), "#86abb8", 2);
            flight.set("stroke-dasharray", "0.1 7")
        });
        let start = all([
            rect(0, 0, TERRAIN - 6.0, HEIGHT, "none"),
            icons::goose(WHITE, WHITE, "#6d93a1").scaled(39, 46, 1.05),
            label(41, 110, "start", 11, MUTED).middle(),
        ]);
        let slots = (1..=places).map(|place| {
            let caption = if place == self.game.options.track {
                let words = label(43, 110, format_args!("{place}: the end"), 11, RUST);
                let flag = [line("M34 66V30", RUST, 2), path("M34 30l22 8l-22 8Z", RUST)];
                all([all(flag), words.middle().bold()])
            } else {
                label(43, 110, place, 11, MUTED).middle()
            };
            let (x, y) = self.corner(place);
            all([slot(TERRAIN), caption]).at(x, y).set("data-place", place)
        });
        let sky = rect(0, 0, width, places.div_ceil(across) as f64 * PATH_ROW, "#e3eff1");
        all([sky.rounded(10), all(flights), start.at(0, 32).set("data-place", 0), all(slots)])
            .group()
    }

    fn supply(&self) -> Svg {
        let (seen, display) = (&self.seen, self.game.options.display);
        let caption = |words| label(1, -7, words, 11.5, MUTED);
        let pile = |name, cards: usize, back: Svg, width: f64| {
            let (top, ink) = if cards > 0 { (back, WHITE) } else { (slot(width), MUTED) };
            let pile = all([top, label(width / 2.0, 83, cards, 15, ink).middle().bold()]);
            pile.group().set("data-pile", name)
        };
        let row = |cards: Vec<Svg>, slots, width| {
            let filled = cards.into_iter().chain(std::iter::repeat(slot(width))).take(slots);
            let cards = filled.zip(0..).map(|(card, n)| card.at(f64::from(n) * (width + 6.0), 0));
            all([caption("Face up"), all(cards)])
        };
        // The discard pile has no order, so it shows a count, and its cards in a tooltip.
        let (heap, discarded) = match &seen.discard[..] {
            [] => (slot(GOOSE), "none".into()),
            cards => (
                rect(0, 0, GOOSE, HEIGHT, "#efe8d4").rounded(6).stroke("#cdc3a8", 1),
                numbers(cards),
            ),
        };
        let discard = all([heap, label(33, 54, seen.discard.len(), 15, MUTED).middle().bold()]);
        let discard = discard.titled(format_args!("Discarded: {discarded}"));
        let geese = seen.display.iter().map(|&card| self.goose(card)).collect();
        let lands = seen.terrain_display.iter().map(|&card| self.terrain(card)).collect();
        let terrain = all([
            caption("Terrain"),
            pile("terrain_deck", seen.terrain_deck, faces::terrain_back(), TERRAIN),
            row(lands, 3, TERRAIN).at(STEP, 0),
        ]);
        let (x, down) = if self.narrow { (6.0, SUPPLY_ROW) } else { (START + 6.0 * STEP, 0.0) };
        let geese = all([
            all([caption("Geese"), pile("deck", seen.deck, faces::goose_back(), GOOSE)]).at(6, 0),
            row(geese, display, GOOSE).at(START, 0),
            all([caption("Discarded"), discard.set("data-pile", "discard")])
                .at(START + display as f64 * (GOOSE + 6.0) + 14.0, 0),
        ]);
        all([geese.at(0, down), terrain.at(x, 0)])
    }

    fn flock(&self, seat: usize, width: f64) -> Svg {
        let (seen, flock) = (&self.seen, &self.seen.flocks[seat]);
        let standing = self.common.standing(seat, flock.bust.then_some("bust"));
        let about = if !seen.unplaced.is_empty() && seen.active == Some(seat) {
            format!("to place: {}", numbers(&seen.unplaced))
        } else {
            self.tally(flock)
        };
        let name = all([
            sheet::token(seat).scaled(26, 26, 1.35),
            label(48, 24, sheet::seat_name(seat), 15, INK).bold(),
            label(48, 40, flock.place(), 12, MUTED),
        ]);
        all([
            sheet::panel(width, PANEL_HEIGHT, standing),
            name.group(),
            label(width - 12.0, 22, about, 11.5, MUTED).end(),
            sheet::badge(standing).at(width - 12.0, PANEL_HEIGHT - 21.0),
            self.vee(flock).at((width - GOOSE) / 2.0, 12),
            self.hand(flock).at(width / 2.0 - 164.0, 162).set("data-hand", seat),
        ])
    }

    /// How many birds of each kind a V holds, most first.
    fn tally(&self, flock: &SeenFlock) -> String {
        let mut counts = KINDS.map(|kind| (0, kind));
        for &bird in [&flock.lead].into_iter().chain(&flock.left).chain(&flock.right).flatten() {
            counts[usize::from(self.card(bird).kind)].0 += 1;
        }
        let held =
            (1..=7).rev().flat_map(|count| counts.into_iter().filter(move |kind| kind.0 == count));
        held.map(|(count, kind)| format!("{count} {kind}")).collect::<Vec<_>>().join(", ")
    }

    /// The lead at the top, as if the V flew up the page. Places left of it are negative.
    fn vee(&self, flock: &SeenFlock) -> Svg {
        all((-3..=3).map(|place: i32| {
            let depth = place.unsigned_abs() as usize;
            let (name, bird) = match place {
                0 => ("lead", flock.lead.map(Some)),
                ..0 => ("left", flock.left.get(depth - 1).copied()),
                _ => ("right", flock.right.get(depth - 1).copied()),
            };
            let card = if let Some(Some(bird)) = bird {
                let glow = rect(-4, -4, 74, 104, GOLD).rounded(9).titled("Being activated");
                let active = self.seen.activations.iter().any(|uses| uses.card == bird);
                all([glow.when(active), self.goose(bird)])
            } else {
                // A place that is there but empty waits for a decoy's shuffle.
                let words = if bird.is_some() { "?" } else { name };
                all([slot(GOOSE), label(33, 52, words, 11, "#b3a98e").middle()])
            };
            let placed = card.at(place * 69, 22 * place.abs());
            placed.set("data-branch", name).set("data-depth", depth)
        }))
    }

    fn hand(&self, flock: &SeenFlock) -> Svg {
        let known = flock.hand.iter().map(|card| {
            let eye = icon("public").at(33, 0).titled("Taken face up");
            all([self.goose(*card), eye.when(flock.public.contains(card))])
        });
        let cards = known.chain(std::iter::repeat(faces::goose_back())).take(flock.hand_size);
        // More than five cards are drawn smaller.
        let scale = 5.0 / self.game.options.hand.max(5) as f64;
        let place = |n: i32| (7.0 + f64::from(n) * 63.5 * scale, 51.0 - 43.0 * scale);
        all([
            rect(0, 0, 328, 102, "#ece4cf").rounded(8),
            label(-8, 91, "hand", 11.5, MUTED).end(),
            all(cards.zip(0..).map(|(card, n)| card.scaled(place(n).0, place(n).1, 0.91 * scale))),
        ])
    }
}

/// Every icon with its name, in as many lines as the width needs, and the height that they take.
fn key(width: f64) -> (Svg, f64) {
    let (mut parts, mut x, mut y) = (Vec::new(), 18.0, 0.0);
    for family in [&VERBS[..], &LANDS, &AREAS[1..], &["public"]] {
        for name in family {
            let room = 43.0 + 4.8 * name.len() as f64;
            if x + room > width + 22.0 {
                (x, y) = (18.0, y + 22.0);
            }
            parts.extend([icon(name).scaled(x, y, 0.8), label(x + 13.0, y + 4.0, name, 12, MUTED)]);
            x += room;
        }
        x += 22.0;
    }
    (all(parts), y + 22.0)
}
