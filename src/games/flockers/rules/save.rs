//! Reading a saved position: first where the cards are, then whether the rules can go on from it.

use super::cards::Bird;
use super::options;
use super::piles::{Card, NONE, Pile, Row, Vee};
use super::position::{Activation, NAVIGATIONS_A_TURN, Phase, Position, TERRAIN_DISPLAY};
use super::table::{Flock, Table, Uses};
use crate::base::error::{Error, Result, in_range};
use crate::base::json::{read, require};
use crate::games::flockers::Flockers;
use serde_json::Value;

/// Deals a deck out to the places that a save names, each card once.
struct Dealer {
    size: usize,
    left: Pile,
}

impl Dealer {
    fn new(size: usize) -> Self {
        Self { size, left: Pile::first(size) }
    }

    fn card(&mut self, number: usize, place: &str) -> Result<Card> {
        let card = (in_range(&format!("{place}: a card"), number, 1..=self.size)? - 1) as Card;
        require!(self.left.contains(card), "{place}: card {number} is in two places");
        self.left.remove(card);
        Ok(card)
    }

    fn cards(&mut self, numbers: &[usize], most: usize, place: &str) -> Result<Vec<Card>> {
        require!(numbers.len() <= most, "{place}: {} cards, and the most is {most}", numbers.len());
        numbers.iter().map(|&number| self.card(number, place)).collect()
    }

    fn row(&mut self, numbers: &[usize], most: usize, place: &str) -> Result<Row> {
        Ok(self.cards(numbers, most, place)?.into_iter().collect())
    }
}

pub(crate) fn load(game: &Flockers, saved: &Value) -> Result<Position> {
    let table: Table = read(saved)?;
    let (options, mut position) = (&game.options, game.start);
    let (players, flocks) = (options.players, table.flocks.len());
    require!(flocks == players, "flocks: {flocks} flocks for {players} players");
    let seat = |name, seat: Option<usize>| {
        seat.map(|seat| in_range(name, seat, 0..=players - 1).map(|seat| seat as u8)).transpose()
    };
    position.phase = table.phase;
    position.turns = in_range("turns", table.turns, 0..=options.max_turns)?;
    position.mover = seat("active", table.active)?.unwrap_or(0);
    position.started = table.active.is_some() || table.phase == Phase::Over;
    position.triggered_by = seat("triggered_by", table.triggered_by)?;
    position.shedding = table.shedding;
    require!(position.active() == table.active, "active: no seat is once the game is over");

    let mut terrain = Dealer::new(options.terrain.0.len());
    let longest = options.track + NAVIGATIONS_A_TURN * players;
    for card in terrain.cards(&table.path, longest, "path")? {
        position.extend_path(card, game.lands(card));
    }
    position.terrain_display =
        terrain.row(&table.terrain_display, TERRAIN_DISPLAY, "terrain_display")?;
    position.terrain_deck = terrain.left.0[0];

    let mut geese = Dealer::new(options.geese.0.len());
    for (seat, flock) in table.flocks.iter().enumerate() {
        load_flock(game, &mut position, seat, flock, &mut geese)?;
    }
    position.display = geese.row(&table.display, options.display, "display")?;
    position.unplaced = geese.row(&table.unplaced, Vee::PLACES, "unplaced")?;
    for card in geese.cards(&table.discard, geese.size, "discard")? {
        position.discard.insert(card);
    }
    position.deck = geese.left;

    require!(table.activations.len() <= 2, "activations: at most two can be under way");
    for (index, uses) in table.activations.iter().enumerate() {
        let activation = load_activation(game, &position, uses);
        position.activations[index] =
            activation.map_err(|e| e.at(format!("activations[{index}]")))?;
        position.depth += 1;
    }
    if position.started {
        check_seats(game, &mut position)?;
        check_path(game, &position)?;
        check_phase(game, &mut position)?;
    } else {
        position = replay_setup(game, &position)?;
    }
    Ok(position)
}

fn load_flock(
    game: &Flockers,
    position: &mut Position,
    seat: usize,
    flock: &Flock,
    geese: &mut Dealer,
) -> Result<()> {
    let place = |part| format!("flocks[{seat}].{part}");
    position.tokens[seat] =
        in_range(&place("token"), flock.token, 0..=position.path().len())? as u8;
    position.bust.0 |= u8::from(flock.bust) << seat;
    position.hands[seat] = geese.row(&flock.hand, game.options.hand, &place("hand"))?;
    for number in &flock.public {
        require!(
            flock.hand.contains(number),
            "{}: card {number} is not in the hand",
            place("public")
        );
        position.public.insert((number - 1) as Card);
    }
    let phase = (position.active() == Some(seat)).then_some(position.phase);
    let shuffled = phase == Some(Phase::Decoy);
    let lead = if flock.lead.is_some() || shuffled { &[flock.lead][..] } else { &[] };
    let parts = [
        ("lead", 0, lead),
        ("left", Vee::root(0), &flock.left),
        ("right", Vee::root(1), &flock.right),
    ];
    for (part, first, birds) in parts {
        let place = place(part);
        require!(birds.len() <= 3, "{place}: {} birds, and the most is 3", birds.len());
        for (index, bird) in (first..).zip(birds) {
            match bird {
                Some(number) => {
                    require!(
                        !shuffled || position.unfilled == 0,
                        "{place}: a decoy fills the V in order"
                    );
                    position.vees[seat].set(index, geese.card(*number, &place)?);
                }
                None if shuffled => position.unfilled |= 1 << index,
                None => return Err(Error::format(format!("{place}: only a decoy leaves gaps"))),
            }
        }
    }
    let sound = match phase {
        Some(Phase::Promote) => {
            lead.is_empty() && !flock.left.is_empty() && !flock.right.is_empty()
        }
        _ => !lead.is_empty() || (flock.left.is_empty() && flock.right.is_empty()),
    };
    require!(
        sound,
        "{}: a V lacks its lead only while two branches wait for a promotion",
        place("lead")
    );
    Ok(())
}

fn load_activation(game: &Flockers, position: &Position, uses: &Uses) -> Result<Activation> {
    let number = in_range("card", uses.card, 1..=game.options.geese.0.len())?;
    let card = (number - 1) as Card;
    let played = position.vee().iter().chain(position.unplaced.iter()).any(|bird| bird == card);
    require!(
        played || position.discard.contains(card),
        "card {number} is not in the V or discarded"
    );
    let bird = game.bird(card);
    require!(!uses.main || bird.main != 0, "card {number} has no main action");
    require!(!uses.bonus || bird.bonus != 0, "card {number} has no action bonus");
    Ok(Activation {
        card,
        unused: [bird.main * u8::from(uses.main), bird.bonus * u8::from(uses.bonus)],
    })
}

/// Deals the saved cards by the rules, which must lead to the saved position.
fn replay_setup(game: &Flockers, saved: &Position) -> Result<Position> {
    let mut position = game.start;
    let cards = saved.path().iter().copied().chain(saved.terrain_display.iter());
    for card in
        cards.chain(saved.hands.iter().flat_map(|hand| hand.iter())).chain(saved.display.iter())
    {
        if position.started || !game.outcomes(&position).contains(card) {
            break;
        }
        game.step(&mut position, card.into());
    }
    let same = Position { mover: position.mover, ..*saved } == position;
    require!(same, "active: with no active seat the game is in setup, but no deal leads here");
    Ok(position)
}

/// Checks hands and Vs against whose turn it is, and works out whether the game was truncated.
fn check_seats(game: &Flockers, position: &mut Position) -> Result<()> {
    let (active, mut turns_owed) = (position.active(), false);
    for seat in 0..game.options.players {
        let (hand, birds) = (position.hands[seat].len(), position.vees[seat].len());
        let (bust, moving) = (position.bust.contains(seat), active == Some(seat));
        let (busy, most) = (moving && position.depth > 0, game.options.bust_at);
        let unplaced = if moving { position.unplaced.len() } else { 0 };
        require!(!(bust && moving), "flocks[{seat}].bust: the active seat is not bust");
        require!(
            birds + unplaced <= most && (busy || bust == (birds == most)),
            "flocks[{seat}].bust: a seat is bust exactly when it ends a turn with {most} birds"
        );
        let late = game.lateness(position, seat);
        let short = match active {
            _ if bust => true,
            _ if moving => !matches!(position.phase, Phase::Play | Phase::Display),
            Some(active) => late < game.lateness(position, active),
            None => late.is_some_and(|late| {
                late == 0 || (hand < game.options.hand && !turns_owed_before(game, position, late))
            }),
        };
        let expected = game.options.hand - usize::from(short);
        require!(
            hand == expected,
            "flocks[{seat}].hand: {hand} cards, but {expected} at this point"
        );
        turns_owed |= !short;
    }
    position.truncated = active.is_none() && turns_owed;
    let out_of_turns = position.turns == game.options.max_turns;
    require!(active.is_none() || !out_of_turns, "phase: the game is over after max_turns");
    require!(
        !position.truncated || out_of_turns,
        "phase: the game is not over; a seat has a turn to take"
    );
    Ok(())
}

/// Whether a seat earlier than `late` in the last round still holds a full hand.
fn turns_owed_before(game: &Flockers, position: &Position, late: usize) -> bool {
    (0..game.options.players).any(|seat| {
        game.lateness(position, seat) < Some(late)
            && position.hands[seat].len() == game.options.hand
    })
}

fn check_path(game: &Flockers, position: &Position) -> Result<()> {
    let (track, length) = (game.options.track, position.path().len());
    require!(length > 0, "path: it has a card once play has begun");
    let finished = |seat: usize| usize::from(position.tokens[seat]) >= track;
    let sound = match position.triggered_by {
        Some(seat) => finished(seat.into()),
        None => !(0..game.options.players).any(finished),
    };
    require!(sound, "triggered_by: it names a seat on card {track} or beyond, if there is one");
    // Room must be left for every navigation that the rest of the last round could make.
    let unused = |index: usize| {
        position.activations[index].unused.iter().filter(|&&verbs| verbs != 0).count()
    };
    let to_come =
        if position.phase == Phase::Play { NAVIGATIONS_A_TURN } else { 2 * unused(0) + unused(1) };
    let most = match (position.active(), game.lateness(position, position.seat())) {
        (_, None) => track,
        (Some(_), Some(late)) => (track + NAVIGATIONS_A_TURN * (late + 1)).saturating_sub(to_come),
        (None, Some(_)) => length,
    };
    require!(length <= most, "path: {length} cards, but at most {most} at this point");
    let due = usize::from(position.phase == Phase::Terrain);
    let (face_up, left) =
        (position.terrain_display.len(), position.terrain_deck.count_ones() as usize);
    let expected = (face_up + left).min(TERRAIN_DISPLAY);
    require!(face_up + due == expected, "terrain_display: {face_up} cards do not fit this phase");
    Ok(())
}

/// Checks that the phase has what it needs, and works out the effects on offer.
fn check_phase(game: &Flockers, position: &mut Position) -> Result<()> {
    use Phase::{
        Activate, Deal, Decoy, Display, Drift, Eagle, Fox, Over, Play, Promote, Shed, Start, Take,
        Terrain,
    };
    let (phase, vee) = (position.phase, position.vee());
    let activating =
        matches!(phase, Terrain | Decoy | Activate | Promote | Shed | Fox | Eagle | Drift);
    require!(activating == (position.depth > 0), "activations: they do not fit this phase");
    let spent = position.activations[0].unused.contains(&0);
    require!(position.depth < 2 || spent, "activations: an inner one needs a spent lead");
    require!(
        phase == Promote || position.shedding == (phase == Shed),
        "shedding: it does not fit this phase"
    );
    let gaps = position.unfilled.count_ones() as usize;
    require!(
        position.unplaced.len() == gaps,
        "unplaced: it needs one bird for each of the V's {gaps} gaps"
    );
    let expected = game.options.display - usize::from(phase == Display);
    require!(position.display.len() == expected, "display: it has {expected} cards in this phase");
    if phase == Activate {
        position.offers = game.offers(position);
    }
    let refilling = position.triggered_by.is_none();
    let (sound, need) = match phase {
        Start => (false, "a game in setup"),
        Take => (refilling, "the end not to have been triggered"),
        Display => {
            (refilling && !position.deck.is_empty(), "a card in the deck, before the last round")
        }
        Deal => (
            refilling && !position.deck.is_empty() && game.options.blind_draw,
            "blind_draw and a card in the deck, before the last round",
        ),
        Decoy => (gaps > 0, "a gap in the V"),
        Activate => (position.offers != [0; 2], "a legal effect"),
        Shed => (game.places_where(vee, Bird::shows_graze) != 0, "a bird that shows a graze icon"),
        Fox => (vee.len() > 0, "a bird in the V"),
        Eagle => (
            game.options.eagle == options::Eagle::Optional
                && game.places_where(vee, Bird::is_juvenile) != 0,
            "an optional eagle, and a juvenile in the V",
        ),
        Drift => (position.ahead(0) != NONE, "a card ahead of the token"),
        Play => {
            (position.triggered_by != Some(position.mover), "a seat that has not had its last turn")
        }
        Terrain | Promote | Over => (true, ""),
    };
    require!(sound, "phase: it needs {need}");
    Ok(())
}
