//! The games that training plays: random decks, seats and variants.

use crate::base::rng::Rng;
use crate::games::flockers::rules::cards::{Goose, Terrain};
use crate::games::flockers::{Flockers, FlockersOptions, GooseDeck, TerrainDeck};

/// Odds for each of a few choices.
struct Odds<const N: usize>([u64; N]);

impl<const N: usize> Odds<N> {
    /// Odds that are each from a third to five thirds of the usual ones.
    fn near(usual: [u64; N], rng: &mut Rng) -> Self {
        Self(usual.map(|odds| odds * (2 + rng.below(9))))
    }

    fn draw(&self, rng: &mut Rng) -> u8 {
        let (ticket, mut total) = (rng.below(self.0.iter().sum()), 0);
        let passed = self.0.iter().take_while(|&odds| {
            total += odds;
            total <= ticket
        });
        passed.count() as u8
    }
}

fn geese(rng: &mut Rng) -> GooseDeck {
    let (kinds, verbs) = (Odds::near([1; 4], rng), Odds::near([6, 5, 4, 2, 2, 1], rng));
    let (lands, spots) = (Odds::near([4, 4, 4, 4, 3], rng), Odds::near([2, 12, 8, 2, 1], rng));
    // No bonus; one verb or a choice of two; one, two or three icons.
    let bonuses = Odds::near([16, 10, 10, 2, 2, 1], rng);
    let count = 40 + rng.below(89);
    let goose = |_| {
        let bonus = bonuses.draw(rng);
        let mut goose = Goose {
            kind: kinds.draw(rng),
            verb: Some(verbs.draw(rng)).filter(|&verb| verb < 5),
            land: Some(lands.draw(rng)).filter(|&land| land < 4),
            spot: if bonus == 0 { 0 } else { 1 + spots.draw(rng) },
            bonus_verbs: Default::default(),
            bonus_lands: (2..bonus).map(|_| lands.draw(rng) % 4).collect(),
        };
        while bonus <= 2 && goose.bonus_verbs.len() < bonus.into() {
            let verb = verbs.draw(rng) % 5;
            goose.bonus_verbs.extend(Some(verb).filter(|verb| !goose.bonus_verbs.contains(verb)));
        }
        goose
    };
    GooseDeck((0..count).map(goose).collect())
}

fn terrain(rng: &mut Rng) -> TerrainDeck {
    let (sizes, lands) = (Odds::near([12, 20, 5, 1], rng), Odds::near([1; 4], rng));
    let areas = Odds::near([10, 3, 1, 2, 1], rng);
    let count = 20 + rng.below(45);
    let card = |_| {
        let (mut card, size) = (Terrain::default(), 1 + u32::from(sizes.draw(rng)));
        while card.lands().count_ones() < size {
            card.0[usize::from(lands.draw(rng))] = Some(areas.draw(rng));
        }
        card
    };
    TerrainDeck((0..count).map(card).collect())
}

/// A game with random options. One in three has the default decks.
pub(super) fn random_game(usual: &FlockersOptions, rng: &mut Rng) -> Flockers {
    loop {
        let mut options = usual.clone();
        if rng.below(3) > 0 {
            (options.geese, options.terrain) = (geese(rng), terrain(rng));
        }
        options.players = 2 + usize::from(Odds([7, 2, 1, 1]).draw(rng));
        if rng.below(2) == 0 {
            options.track = 2 + rng.below(19) as usize;
            options.display = 1 + rng.below(5) as usize;
            options.blind_draw = rng.below(2) == 0;
            options.bust_loses = rng.below(2) == 0;
        }
        options.max_turns = (options.players * (20 + 4 * options.track)) as u32;
        // A deck may be too small for its seats.
        if let Ok(game) = Flockers::new(options) {
            return game;
        }
    }
}
