//! The pond's twelve symmetries: six turns, each with and without a mirror.

use crate::game::observation::Symmetry;
use crate::game::show::Show;
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::WINNER;
use crate::games::ducks::rules::bitboard::{CELLS, RING, ROW_STARTS, coordinates, indent};

/// The cell that is reached by mirroring, or not, and then turning so many sixths.
fn image(cell: usize, mirrored: bool, sixths: usize) -> usize {
    let (mut x, mut y) = coordinates(cell);
    if mirrored {
        (x, y) = (y, x);
    }
    for _ in 0..sixths {
        (x, y) = (x - y, x);
    }
    let row = (y + 4) as usize;
    ROW_STARTS[row] + (x + 4 - indent(row)) as usize
}

pub(crate) fn symmetries(game: &Ducks) -> Vec<Symmetry> {
    let each = (0..12).map(|index| {
        let image = |cell| image(cell, index >= 6, index % 6);
        let mut symmetry = Symmetry::identity(game.layout.size, game.num_distinct_actions());
        for field in game.layout.fields.iter().filter(|field| field.shape.last() == Some(&CELLS)) {
            let order =
                &mut symmetry.observation_order[field.offset..][..field.shape.iter().product()];
            order.chunks_mut(CELLS).for_each(|plane| permute(plane, image));
        }
        let (crumbs, rest) = symmetry.action_order.split_at_mut(WINNER);
        permute(crumbs, image);
        for colour in rest[game.options.players..].chunks_mut(RING.len()) {
            permute(colour, |place| {
                RING.iter()
                    .take_while(|&&cell| usize::from(cell) != image(RING[place].into()))
                    .count()
            });
        }
        symmetry
    });
    each.collect()
}

/// Reorders a run of consecutive indexes.
fn permute(indexes: &mut [usize], image: impl Fn(usize) -> usize) {
    let first = indexes[0];
    indexes.iter_mut().for_each(|index| *index = first + image(*index - first));
}
