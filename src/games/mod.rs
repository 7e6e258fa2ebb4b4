//! The built-in games, and the one list of them.

mod any;
pub(crate) mod ducks;
pub(crate) mod flockers;
pub(crate) mod seeds;

pub use any::{AnyGame, AnyPosition};
#[cfg(feature = "python")]
pub(crate) use any::{Member, with_game};

/// Calls a macro with every built-in game. A new game needs its folder and a line here.
macro_rules! each_game {
    ($then:ident $($first:tt)*) => {
        $then! {
            $($first)*
            ducks::Ducks,
            seeds::Seeds,
            flockers::Flockers,
        }
    };
}
pub(crate) use each_game;
