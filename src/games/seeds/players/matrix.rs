//! Zero-sum matrix games of up to three rows and columns.
//!
//! Only addition, subtraction, multiplication and division are used, in a fixed order, so results
//! are the same to the bit on every platform.

use arrayvec::ArrayVec;

/// The most rows, and the most columns.
pub(crate) const SIZE: usize = 3;
/// Payoffs closer than this differ only by rounding.
const TIE: f64 = 1e-13;

/// A probability for each row.
pub(crate) type Mix = [f64; SIZE];
/// Room for 3 pure mixes, 9 of two rows and 3 of all three.
pub(crate) type Mixes = ArrayVec<Mix, 15>;

/// What the row player wins, and the column player loses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix {
    rows: usize,
    columns: usize,
    /// By column, then by row. Unused entries are 0.
    payoffs: [[f64; SIZE]; SIZE],
}

pub(crate) fn dot(a: &[f64; SIZE], b: &[f64; SIZE]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn pure(row: usize) -> Mix {
    std::array::from_fn(|other| f64::from(u8::from(other == row)))
}

// `f64::min` and `max` may give either of two zeros, depending on the platform.
fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, |least, value| if value < least { value } else { least })
}

fn most(values: impl Iterator<Item = f64>) -> f64 {
    -least(values.map(|value| -value))
}

/// Drops every mix whose score is not the best.
pub(crate) fn keep_best(mixes: &mut Mixes, score: impl Fn(&Mix) -> f64) {
    if mixes.len() > 1 {
        let best = most(mixes.iter().map(&score));
        mixes.retain(|mix| score(mix) >= best - TIE);
    }
}

/// For each two of `ends` at which `gap` has opposite signs, the mix between them where it is 0.
/// Interpolating stays accurate where a matrix is nearly singular, as determinants would not.
fn add_crossings(ends: &[Mix], gap: &[f64; SIZE], out: &mut Mixes) {
    for (index, p) in ends.iter().enumerate() {
        for q in &ends[..index] {
            let (at_p, at_q) = (dot(p, gap), dot(q, gap));
            if (at_p < 0.0 && at_q > 0.0) || (at_p > 0.0 && at_q < 0.0) {
                let share = at_q / (at_q - at_p);
                out.push(std::array::from_fn(|row| share * p[row] + (1.0 - share) * q[row]));
            }
        }
    }
}

impl Matrix {
    pub(crate) fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, payoffs: Default::default() }
    }

    pub(crate) fn set(&mut self, row: usize, column: usize, payoff: f64) {
        self.payoffs[column][row] = payoff;
    }

    /// The same game as the column player sees it.
    pub(crate) fn flipped(&self) -> Self {
        let payoffs = std::array::from_fn(|row| self.payoffs.map(|column| -column[row]));
        Self { rows: self.columns, columns: self.rows, payoffs }
    }

    /// Each row, played for certain.
    pub(crate) fn pure_mixes(&self) -> Mixes {
        (0..self.rows).map(pure).collect()
    }

    /// What each row wins against a mix of the columns.
    pub(crate) fn against(&self, columns: &Mix) -> [f64; SIZE] {
        std::array::from_fn(|row| dot(&self.payoffs.map(|column| column[row]), columns))
    }

    /// What each row wins against its worst column.
    pub(crate) fn floors(&self) -> [f64; SIZE] {
        std::array::from_fn(|row| least(self.used().map(|column| column[row])))
    }

    /// The value when the column player sees the row before choosing.
    pub(crate) fn open_value(&self) -> f64 {
        most(self.floors().into_iter().take(self.rows))
    }

    /// The value when both choose at once. That of the flipped game is exactly its negative.
    pub(crate) fn sealed_value(&self) -> f64 {
        let flipped = self.flipped();
        let floor = self.open_value();
        if floor == -flipped.open_value() {
            return floor;
        }
        let best = |game: &Self| most(game.vertices().iter().map(|mix| game.guarantee(mix)));
        (best(self) - best(&flipped)) / 2.0
    }

    /// The corners of the set of equilibrium mixes, the pure ones first.
    pub(crate) fn equilibria(&self) -> Mixes {
        self.pure_equilibria().unwrap_or_else(|| {
            let mut mixes = self.vertices();
            keep_best(&mut mixes, |mix| self.guarantee(mix));
            mixes
        })
    }

    /// The usual case, quickly: the safest rows, if some column punishes each of the others and
    /// concedes no more than those rows are sure of.
    fn pure_equilibria(&self) -> Option<Mixes> {
        let (floors, value) = (self.floors(), self.open_value());
        let is_safe = |row: usize| floors[row] >= value - TIE;
        let proves = |column: &[f64; SIZE]| {
            (0..self.rows).all(|row| column[row] <= if is_safe(row) { value } else { value - TIE })
        };
        self.used()
            .any(proves)
            .then(|| (0..self.rows).filter(|&row| is_safe(row)).map(pure).collect())
    }

    fn used(&self) -> impl Iterator<Item = &[f64; SIZE]> {
        self.payoffs[..self.columns].iter()
    }

    /// What a mix wins against the best reply.
    fn guarantee(&self, mix: &Mix) -> f64 {
        least(self.used().map(|column| dot(mix, column)))
    }

    /// The guarantee is concave, and linear except where two columns tie. So it peaks at a pure
    /// mix, at a mix of two rows where two columns tie, or where all three columns do.
    fn vertices(&self) -> Mixes {
        let pure = self.pure_mixes();
        let mut mixes = pure.clone();
        let gap = |a: usize, b: usize| {
            std::array::from_fn(|row| self.payoffs[a][row] - self.payoffs[b][row])
        };
        if self.columns >= 2 {
            add_crossings(&pure, &gap(0, 1), &mut mixes);
        }
        if self.columns == 3 {
            let first = gap(0, 1);
            let tied = pure.iter().filter(|mix| dot(mix, &first) == 0.0);
            let ends: Mixes = tied.chain(&mixes[pure.len()..]).copied().collect();
            add_crossings(&pure, &gap(0, 2), &mut mixes);
            add_crossings(&pure, &gap(1, 2), &mut mixes);
            add_crossings(&ends, &gap(0, 2), &mut mixes);
        }
        mixes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    fn matrix(rows: usize, columns: usize, mut payoff: impl FnMut(usize, usize) -> f64) -> Matrix {
        let mut game = Matrix::new(rows, columns);
        for cell in 0..rows * columns {
            let (row, column) = (cell / columns, cell % columns);
            game.set(row, column, payoff(row, column));
        }
        game
    }

    /// Two mixes whose guarantees meet prove each other optimal.
    fn assert_solved(game: &Matrix) {
        let value = game.sealed_value();
        assert_eq!(game.flipped().sealed_value(), -value);
        for (side, value) in [(*game, value), (game.flipped(), -value)] {
            assert!(!side.equilibria().is_empty());
            for mix in side.equilibria() {
                assert!(mix.iter().all(|&share| share >= 0.0), "{game:?}");
                assert!((mix[..side.rows].iter().sum::<f64>() - 1.0).abs() < 1e-15, "{game:?}");
                assert!((side.guarantee(&mix) - value).abs() < 2.0 * TIE, "{game:?}");
            }
        }
    }

    #[test]
    fn uneven_rock_paper_scissors() {
        let payoffs = [[0.0, -1.0, 2.0], [1.0, 0.0, -1.0], [-2.0, 1.0, 0.0]];
        let game = matrix(3, 3, |row, column| payoffs[row][column]);
        assert_eq!(game.sealed_value(), 0.0);
        assert_eq!(game.open_value(), -1.0);
        let mix = game.equilibria()[0];
        assert!(mix.iter().zip([0.25, 0.5, 0.25]).all(|(a, b)| (a - b).abs() < 1e-15));
    }

    #[test]
    fn every_matrix_of_wins_draws_and_losses() {
        for (rows, columns) in (1..=3).flat_map(|rows| (1..=3).map(move |columns| (rows, columns)))
        {
            for mut code in 0..3_u32.pow((rows * columns) as u32) {
                assert_solved(&matrix(rows, columns, |_, _| {
                    let digit = code % 3;
                    code /= 3;
                    f64::from(digit) - 1.0
                }));
            }
        }
    }

    #[test]
    fn nearly_degenerate_matrices() {
        let mut rng = Rng::new(0);
        for noise in [1.0, 1e-4, 1e-8, 1e-12, 1e-16] {
            for _ in 0..5000 {
                assert_solved(&matrix(3, 3, |_, _| {
                    (rng.below(3) as f64 - 1.0 + noise * rng.below(1000) as f64 / 1000.0) / 3.0
                }));
            }
        }
    }
}
