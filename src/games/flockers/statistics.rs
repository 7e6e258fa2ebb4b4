//! Flockers: busts, distance, and the luck of being dealt each card.

use super::rules::decks::Card;
use super::rules::moves::VERB_OF_ACTION;
use super::rules::piles::Row;
use super::trials::{Usage, play_deal};
use super::{Flockers, Phase, Position};
use crate::base::bitset::{Action, Seats};
use crate::base::error::Result;
use crate::game::rules::{Game, WIN};
use crate::game::series::Streams;
use crate::game::study::{Outcome, Study, Summary, Tables, table};
use serde_json::{Value, json};

const SEATS: usize = 5;
const CARDS: usize = 128;
/// Any token's place is below this.
const PLACES: usize = 64;

/// Cards are rated in groups: by their whole face, and then by each of these columns alone.
const TRAITS: [&str; 2] = ["action", "goose"];

/// Sums over the games in which a group was in an opening hand. In one such game `n` of its cards
/// were dealt, and `y` adds up each one's holder's share of the win less an even share, in parts of
/// `players × WIN`. Summing by game first makes games, and not seats, the independent unit. In an
/// experiment all the games of one deal are summed first, and count as one.
#[derive(Clone, Copy, Default)]
struct Luck {
    games: u64,
    n: u64,
    nn: u64,
    y: i128,
    ny: i128,
    yy: i128,
}

/// One way to group the cards.
struct Grouping {
    /// By card.
    groups: [u8; CARDS],
    /// By group: the cells that its cards share.
    cells: Vec<Value>,
    luck: [Luck; CARDS],
    /// By group, `n` and `y` for the game being added; zeros otherwise.
    dealt: [(i32, i32); CARDS],
}

pub(crate) struct FlockersStudy {
    groupings: Vec<Grouping>,
    busts: [u64; SEATS],
    /// By seat: games by where its token stopped.
    distances: [[u64; PLACES]; SEATS],
    /// Only experiments count this, as it would slow random games.
    usage: Box<Usage>,
}

impl Study<Flockers> for FlockersStudy {
    /// The opening hands.
    type Notes = [Row; SEATS];

    const ENDINGS: &[&str] = &["all_bust", "track"];
    const MEASURES: &[&str] = &["busts", "distance", "furthest", "level", "tie_breaks"];
    const KINDS: &[&str] = &["fly", "navigate", "graze", "swap", "lead"];

    fn new(game: &Flockers) -> Self {
        let rows = || game.options().geese.0.iter().map(Card::write);
        let by_trait = |name: &str| Grouping::new(rows().map(|row| json!({ name: row[name] })));
        let groupings = [Grouping::new(rows())].into_iter().chain(TRAITS.map(by_trait)).collect();
        let usage = Box::new(Usage::new());
        Self { groupings, busts: [0; _], distances: [[0; _]; _], usage }
    }

    fn kind_of(action: Action) -> Option<usize> {
        Some(usize::from(VERB_OF_ACTION[action])).filter(|&verb| verb < Self::KINDS.len())
    }

    #[inline(always)]
    fn decision(hands: &mut Self::Notes, before: &Position, _: Action) {
        if before.turns == 0 && before.phase == Phase::Play {
            *hands = before.hands;
        }
    }

    fn finish(
        &mut self,
        game: &Flockers,
        hands: Self::Notes,
        end: &Position,
        outcome: Outcome,
    ) -> Summary {
        let players = game.num_players();
        let edges = edges(outcome.winners, players);
        for grouping in &mut self.groupings {
            grouping.add(&hands[..players], edges);
            grouping.close_deal(&hands[..players]);
        }
        let tokens = &end.tokens[..players];
        for (seat, &token) in tokens.iter().enumerate() {
            self.busts[seat] += u64::from(end.bust.contains(seat));
            self.distances[seat][usize::from(token)] += 1;
        }
        let furthest = tokens.iter().copied().fold(0, u8::max);
        let level = tokens.iter().filter(|&&token| token == furthest).count() > 1;
        // It took a tie-break if the seats that could win did not have one alone at the front.
        let tied = outcome.winners.iter().next().is_some_and(|winner| {
            let may_win = |seat| !game.is_out(end, seat);
            let front =
                (0..players).filter(|&seat| tokens[seat] == tokens[winner] && may_win(seat));
            front.count() > 1
        });
        let (busts, distance) = (end.bust.len() as u8, tokens.iter().sum());
        Summary {
            length: end.turns.into(),
            ending: end.triggered_by.is_some().into(),
            measures: [busts, distance, furthest, level.into(), tied.into(), 0, 0, 0],
        }
    }

    /// Plays the deal once for each seat, with the opening hands passed round the table.
    fn experiment(
        &mut self,
        game: &Flockers,
        streams: Streams,
        decide: &mut impl FnMut(&Position, usize, u64) -> Result<Action>,
    ) -> Result<()> {
        let players = game.num_players();
        for shift in 0..players {
            let [start, end] = play_deal(game, streams, shift, &mut self.usage, decide)?;
            let (hands, edges) = (start.hands, edges(game.winners(&end), players));
            for grouping in &mut self.groupings {
                grouping.add(&hands[..players], edges);
                if shift + 1 == players {
                    grouping.close_deal(&hands[..players]);
                }
            }
        }
        Ok(())
    }

    fn about(game: &Flockers) -> Value {
        let (cards, mut all) = (game.options().geese.0.len(), Vec::new());
        for (index, grouping) in Self::new(game).groupings.into_iter().enumerate() {
            for (group, cells) in (0..).zip(grouping.cells) {
                let numbers: Value =
                    (1..=cards).filter(|n| grouping.groups[n - 1] == group).collect();
                all.push(json!({ "trait": index > 0, "numbers": numbers, "cells": cells }));
            }
        }
        json!({ "groups": all, "places": PLACES })
    }

    fn tables(self) -> Tables {
        let luck =
            self.groupings.iter().flat_map(|grouping| &grouping.luck[..grouping.cells.len()]);
        let by_group = |name, sum: fn(&Luck) -> i128| (name, luck.clone().map(sum).collect());
        let mut tables = vec![
            table("busts_by_seat", &self.busts),
            table("distances_by_seat", self.distances.as_flattened()),
            by_group("card_games", |luck| luck.games.into()),
            by_group("card_n", |luck| luck.n.into()),
            by_group("card_nn", |luck| luck.nn.into()),
            by_group("card_y", |luck| luck.y),
            by_group("card_ny", |luck| luck.ny),
            by_group("card_yy", |luck| luck.yy),
        ];
        tables.extend(self.usage.tables());
        tables
    }
}

/// Each seat's share of the win less an even share, in parts of `players × WIN`.
fn edges(winners: Seats, players: usize) -> [i32; SEATS] {
    let prize = if winners.is_empty() { 0 } else { WIN as i32 };
    let won = players as i32 * prize / winners.len().max(1) as i32;
    std::array::from_fn(|seat| won * i32::from(winners.contains(seat)) - prize)
}

impl Grouping {
    /// Groups the cards whose cells are equal, in the order of each group's first card.
    fn new(cards: impl Iterator<Item = Value>) -> Self {
        let (mut groups, mut cells) = ([0; CARDS], Vec::new());
        for (group, card) in groups.iter_mut().zip(cards) {
            *group = cells.iter().take_while(|&other| *other != card).count() as u8;
            if usize::from(*group) == cells.len() {
                cells.push(card);
            }
        }
        Self { groups, cells, luck: [Luck::default(); _], dealt: [(0, 0); _] }
    }

    fn add(&mut self, hands: &[Row], edges: [i32; SEATS]) {
        let group = |card: u8| usize::from(self.groups[usize::from(card)]);
        for (hand, edge) in hands.iter().zip(edges) {
            for card in hand.iter() {
                let (n, y) = &mut self.dealt[group(card)];
                (*n, *y) = (*n + 1, *y + edge);
            }
        }
    }

    fn close_deal(&mut self, hands: &[Row]) {
        let group = |card: u8| usize::from(self.groups[usize::from(card)]);
        // A group's first card in the hands takes its sums, so that the others add nothing.
        for card in hands.iter().flat_map(|hand| hand.iter()) {
            let (n, y) = std::mem::take(&mut self.dealt[group(card)]);
            let (n, y, luck) = (i64::from(n), i64::from(y), &mut self.luck[group(card)]);
            luck.games += u64::from(n > 0);
            luck.n += n as u64;
            luck.nn += (n * n) as u64;
            luck.y += i128::from(y);
            luck.ny += i128::from(n * y);
            luck.yy += i128::from(y * y);
        }
    }
}
