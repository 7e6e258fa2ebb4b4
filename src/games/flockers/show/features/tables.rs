//! Small tables of weights, laid out as the rows of a network.

/// Some rows of a network, indexed by `N` small numbers.
#[derive(Clone, Copy)]
pub(crate) struct Table<const N: usize> {
    pub(crate) first: usize,
    pub(crate) shape: [usize; N],
}

impl<const N: usize> Table<N> {
    pub(crate) const fn end(self) -> usize {
        let (mut rows, mut axis) = (1, 0);
        while axis < N {
            rows *= self.shape[axis];
            axis += 1;
        }
        self.first + rows
    }

    /// The row for these numbers. One that is too large counts as the largest.
    #[inline(always)]
    pub(crate) fn row(self, numbers: [usize; N]) -> usize {
        let size = self.shape;
        self.first
            + (0..N).fold(0, |row, axis| row * size[axis] + numbers[axis].min(size[axis] - 1))
    }
}

/// Lays tables out one after another, counts their `ROWS`, and lists their names and shapes.
macro_rules! tables {
    (@from $first:expr;) => { pub(crate) const ROWS: usize = $first; };
    (@from $first:expr; $name:ident $shape:tt $($rest:tt)*) => {
        const $name: Table<{ $shape.len() }> = Table { first: $first, shape: $shape };
        tables!(@from $name.end(); $($rest)*);
    };
    ($first:expr; $($name:ident $shape:tt)*) => {
        #[allow(dead_code, reason = "only an observation's tables are listed")]
        pub(crate) const TABLES: &[(&str, &[usize])] = &[$((stringify!($name), &$shape)),*];
        tables!(@from $first; $($name $shape)*);
    };
}

/// The row that a table has for these numbers or truths.
macro_rules! row {
    ($table:ident: $($number:expr),*) => { $table.row([$(usize::from($number)),*]) };
}

pub(crate) use {row, tables};
