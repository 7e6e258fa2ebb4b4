//! The built-in games, and the one list of them.

pub(crate) mod any;
pub(crate) mod ducks;
pub(crate) mod flockers;
pub(crate) mod seeds;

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
