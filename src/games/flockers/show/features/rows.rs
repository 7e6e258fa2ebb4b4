//! What the network is told about a position: a row from each of a few small tables.
//!
//! Rows say what cards can do here and now. None names a card, a kind, a land or a side, so the
//! same weights serve any deck. Only what the seat can see is read.
//!
//! The rows are also the observation `features`, on which users train, so they never change.

use super::flock::{Branch, Flock, Recruit};
use super::tables::{Table, row, tables};
use crate::base::bitset::bits;
use crate::games::flockers::rules::cards::{Bird, FLY, GRAZE, LEAD, NAVIGATE, Road, SWAP, WIND};
use crate::games::flockers::rules::piles::{Card, Row, Vee};
use crate::games::flockers::{Flockers, FlockersOptions, Phase, Position};

/// The first rows tell the [`Stage`], before or in the last round.
pub(crate) const STAGE_ROWS: usize = 6;

tables! { STAGE_ROWS;
    // The game and the race.
    SEATS [4, 2] SUPPLY [3, 4] TO_GO [15] UNLAID [5] RACE [5, 9]
    // Each rival.
    RIVAL_GAP [2, 13] RIVAL_THREAT [2, 8] RIVAL_FLIGHT [4, 4, 3] RIVAL_FLOCK [7, 3]
    RIVAL_HAND [3, 3, 2] RIVAL_ROAD [4, 3, 2] RIVAL_FINISH [5, 2]
    // The finish.
    OUTLOOK [4, 7] TIE [2, 3, 5] SETTLED [2, 3]
    // The turn under way.
    PHASE [8] PENDING [32] PENDING_FLIGHT [5, 4] DRIFT [4]
    // The V.
    CROWD [2, 8, 4] YOUNG [4, 4] KIN [5] LEADER [16] BIRD [3, 9] BRANCH [4, 4, 4] STOP [2, 5]
    OVERHANG [3, 2] ROAD [6, 4] ONWARD [3, 3, 2]
    // The hand and the display.
    CARD [16, 2, 2] CARD_FIT [2, 3, 5] CARD_BONUS [3, 5, 2] NEXT_FLIGHT [5, 2] NEXT_REACH [5, 3]
    GRAZERS [5, 3] FLIERS [4, 3] ON_OFFER [2, 8]
}

/// How far a seat's turn has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Acting,
    Taking,
    Waiting,
}

/// How common flying, navigating and grazing are in a goose deck, each from 0 up.
pub(crate) fn supply(options: &FlockersOptions) -> [usize; 3] {
    let birds = || options.geese.0.iter().map(Bird::new);
    [FLY, NAVIGATE, GRAZE].map(|verb| {
        let halves = |bird: Bird| 2 * (bird.main & verb) / verb + (bird.bonus & verb) / verb;
        birds().map(|bird| usize::from(halves(bird))).sum::<usize>() * 4 / birds().len()
    })
}

/// `ours - theirs`, counted from `-most`.
#[inline(always)]
fn margin(ours: usize, theirs: usize, most: usize) -> usize {
    (ours + most).saturating_sub(theirs)
}

/// What [`own_rows`] needs to know of the rivals.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rivals {
    /// The furthest that one stands or could fly to, and the birds that it would then have.
    threat: (usize, usize),
    /// The best standing of those that have no turn to come.
    settled: u32,
}

/// The rows that, within a turn, change only when the seat's token moves or the path grows.
#[inline(always)]
pub(crate) fn race_rows(
    game: &Flockers,
    position: &Position,
    seat: usize,
    mut add: impl FnMut(usize),
) -> Rivals {
    let FlockersOptions { players, track, bust_loses, .. } = game.options;
    let (token, last_round) = (usize::from(position.tokens[seat]), position.triggered_by.is_some());
    let (mut rivals, mut front) = (Rivals::default(), 0);
    for rival in (0..players).filter(|&rival| rival != seat) {
        if game.is_out(position, rival) {
            continue;
        }
        let (theirs, size) = (usize::from(position.tokens[rival]), position.vees[rival].len());
        let done = game.is_done(position, rival, seat);
        front = front.max(theirs);
        add(row!(RIVAL_GAP: done, margin(token, theirs, 6)));
        if done {
            rivals.threat = rivals.threat.max((theirs, size));
            rivals.settled = rivals.settled.max(game.standing(position, rival));
            continue;
        }
        let flock = Flock::of(game, position, rival);
        let known = position.known_hand(rival, None);
        let (promise, hidden) = (flock.promise(known, |_| {}), game.options.hand - known.len());
        let goal = theirs + promise.flight.max(flock.reach * usize::from(hidden > 0));
        let open = flock.branches.iter().filter(|branch| branch.spare == 0).count();
        rivals.threat = rivals.threat.max((goal, size + 1));
        add(row!(RIVAL_THREAT: last_round, margin(token, goal, 3)));
        add(row!(RIVAL_FLIGHT: promise.flight, flock.reach, hidden));
        add(row!(RIVAL_HAND: promise.fliers, promise.navigators, promise.mends));
        add(row!(RIVAL_FLOCK: game.crowding(flock.vee), promise.grazers));
        add(row!(RIVAL_ROAD: flock.road.len() - flock.reach, open, flock.extends));
        add(row!(RIVAL_FINISH: track.saturating_sub(goal), promise.fliers));
    }
    add(row!(SEATS: players - 2, bust_loses));
    (0..3).for_each(|verb| add(row!(SUPPLY: verb, game.supply[verb])));
    add(row!(TO_GO: track.saturating_sub(token)));
    add(row!(UNLAID: track.saturating_sub(position.path_len.into())));
    add(row!(RACE: track.saturating_sub(token.max(front)).div_ceil(2), margin(token, front, 4)));
    rivals
}

/// The verbs that the mover may still use in this turn.
#[inline(always)]
pub(crate) fn unused_verbs(position: &Position) -> u8 {
    let [outer, inner] = position.activations.map(|activation| activation.unused);
    outer[0] | outer[1] | ((inner[0] | inner[1]) & !LEAD)
}

/// The rest of the rows, for a seat that holds `hand`. Returns the row of the stage.
#[inline(always)]
pub(crate) fn own_rows(
    game: &Flockers,
    position: &Position,
    (seat, hand): (usize, Row),
    rivals: Rivals,
    mut add: impl FnMut(usize),
) -> usize {
    let phase = if position.seat() == seat { position.phase } else { Phase::Play };
    let (stage, step) = match phase {
        Phase::Activate | Phase::Eagle => (Stage::Acting, 0_u8),
        Phase::Promote => (Stage::Acting, 1),
        Phase::Shed => (Stage::Acting, 2),
        Phase::Fox => (Stage::Acting, 3),
        Phase::Drift => (Stage::Acting, 4),
        Phase::Take => (Stage::Taking, 5),
        Phase::Deal => (Stage::Waiting, 6),
        _ => (Stage::Waiting, 7),
    };
    let flock = Flock::of(game, position, seat);
    let (size, last_round) = (flock.vee.len(), position.triggered_by.is_some());
    let crowding = game.crowding(flock.vee);
    let mut token = usize::from(position.tokens[seat]);
    add(row!(PHASE: step));

    let (sheddable, coverage) = bird_rows(&flock, &mut add);
    branch_rows(&flock, &position.path[token..], &mut add);
    let mut thinning = false;
    if stage == Stage::Acting {
        let idle = NAVIGATE * u8::from(flock.face_up == 0);
        let verbs = flock.through_lead(unused_verbs(position)) & !idle;
        thinning = verbs & GRAZE != 0 || position.shedding;
        add(row!(PENDING: verbs));
        if phase == Phase::Drift {
            let areas = game.options.terrain.0[usize::from(position.ahead(0))].0;
            let has = |area| usize::from(areas.contains(&Some(area)));
            add(row!(DRIFT: has(0) + 2 * has(WIND)));
            token += 1;
        } else if verbs & FLY != 0 {
            let lays = verbs & NAVIGATE != 0 && flock.extends;
            let mends = (thinning || verbs & SWAP != 0) && coverage > flock.reach;
            add(row!(PENDING_FLIGHT: flock.reach, usize::from(lays) + 2 * usize::from(mends)));
            token += flock.reach + usize::from(lays);
        }
    }
    add(row!(CROWD: thinning, crowding - usize::from(phase == Phase::Fox), sheddable));

    let (threat, their_size) = rivals.threat;
    add(row!(OUTLOOK: game.options.track.saturating_sub(token), margin(token, threat, 3)));
    let finished = last_round || (crowding == Vee::PLACES && stage != Stage::Acting);
    if finished || token >= game.options.track {
        let acting = stage == Stage::Acting;
        let tie_break = match game.worth_of_birds() {
            1 => margin(size, their_size, 2),
            0 => margin(0, 0, 2),
            _ => margin(their_size, size, 2),
        };
        add(row!(TIE: acting, margin(token, threat, 1), tie_break));
        let (out, standing) = (game.is_out(position, seat), game.standing(position, seat));
        let rank = usize::from(!out) * margin(standing as usize, rivals.settled as usize, 1);
        add(row!(SETTLED: acting, rank));
    }
    if !finished {
        hand_rows(&flock, hand, coverage, &mut add);
        let on_offer = position.display.iter().fold(0, |verbs, card| verbs | flock.verbs(card));
        add(row!(ON_OFFER: stage == Stage::Waiting, on_offer % 8));
    }
    2 * stage as usize + usize::from(last_round)
}

/// Adds the rows of the V's birds. Returns how many could be shed, and how many of the next three
/// cards their icons could cross in a better order.
#[inline(always)]
fn bird_rows(flock: &Flock, add: &mut impl FnMut(usize)) -> (usize, usize) {
    let (mut sheddable, mut covered) = (0, 0);
    for place in bits(flock.vee.places().into()) {
        let bird = flock.game.bird(flock.vee.get(place));
        let fit = flock.fit(bird);
        add(row!(BIRD: [0_u8, 1, 2, 2, 1, 2, 2, 2][place % 8], fit));
        sheddable += usize::from(bird.shows_graze());
        covered |= fit % 8;
    }
    let [white, blue, grey, yellow] = flock.tally.to_le_bytes();
    add(row!(YOUNG: flock.vee.len().saturating_sub(3), grey + yellow));
    add(row!(KIN: white.max(blue).max(grey).max(yellow)));
    add(row!(LEADER: flock.lead_verbs));
    let coverage = covered.trailing_ones() as usize;
    add(row!(ROAD: flock.road.len(), coverage));
    (sheddable, coverage)
}

/// Adds the rows of the branches.
#[inline(always)]
fn branch_rows(flock: &Flock, ahead: &[Card], add: &mut impl FnMut(usize)) {
    for (side, Branch { icons, reach, spare }) in flock.branches.into_iter().enumerate() {
        let at_end = reach == flock.road.len();
        add(
            row!(BRANCH: flock.birds_on(side), reach, usize::from(spare == 0) + 2 * usize::from(at_end)),
        );
        if reach > 0 {
            let land = (icons >> (4 * (reach - 1))).trailing_zeros() as usize;
            let area = flock.game.area(ahead[reach - 1], land).unwrap_or(0);
            add(row!(STOP: reach == flock.reach, area));
        }
        if at_end && spare != 0 {
            add(row!(OVERHANG: spare.count_ones() as usize - 1, spare & flock.face_up != 0));
        }
    }
    // What the same V could do after its longest flight.
    let (rest, [left, right]) = (Road(flock.road.0 >> (4 * flock.reach)), flock.branches);
    let onward = rest.reach(left.icons).max(rest.reach(right.icons));
    add(row!(ONWARD: rest.len(), onward, (left.icons | right.icons) & flock.face_up != 0));
}

/// Adds the rows of each card in the hand, as if it joined the V next, and of the hand as a whole.
#[inline(always)]
fn hand_rows(flock: &Flock, hand: Row, coverage: usize, add: &mut impl FnMut(usize)) {
    let held: u32 = hand.iter().map(|card| flock.game.bird(card).tally).sum();
    let promise = flock.promise(
        hand,
        #[inline(always)]
        |Recruit { bird, verbs, icons, reach }| {
            let kin = |tally: u32| (tally >> (8 * bird.kind)) as u8;
            let fit = flock.matches(icons % 16) % 4 + 4 * usize::from(icons == 0);
            let bonus =
                usize::from(bird.spot > 0) + usize::from((bird.bonus & (FLY | GRAZE)).min(3));
            let missing = bird.spot.saturating_sub(kin(flock.tally) + 1);
            add(row!(CARD: verbs % 16, verbs & LEAD != 0, icons & flock.face_up != 0));
            add(row!(CARD_FIT: verbs & FLY != 0, reach - flock.reach, fit));
            add(row!(CARD_BONUS: missing, bonus, kin(held) > 1));
        },
    );
    add(row!(NEXT_FLIGHT: promise.flight, promise.mends && coverage > promise.flight));
    add(row!(NEXT_REACH: promise.reach, promise.fliers));
    add(row!(GRAZERS: flock.game.crowding(flock.vee).saturating_sub(2), promise.grazers));
    add(row!(FLIERS: promise.fliers, promise.navigators));
}
