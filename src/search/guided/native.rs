//! Deciding with a [`Network`]. It is as quick for one position as for many, so a tree is searched
//! from start to end while it is in the cache.

use super::choice::{Conclusion, Verdict, best_first};
use super::root::{Root, by_seat};
use super::tree::{Forest, Values, bytes_a_simulation};
use super::{Evaluation, Evaluator, Search};
use crate::base::bitset::ActionSet;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::monitor::{Monitor, Poller};
use crate::game::analysis::Analysis;
use crate::game::engine::Engine;
use crate::game::inputs::Inputs;
use crate::game::observation::Viewer;
use crate::game::rules::mover;
use crate::game::show::Show;
use crate::game::thinker::{Plan, Thinker};
use crate::search::floats::softmax;
use crate::search::network::{Network, Workspace};
use std::slice::from_mut;

impl Evaluator for Network {
    fn evaluate(&mut self, inputs: Inputs) -> Result<Evaluation> {
        let (logits, values) = self.outputs(&inputs.observation, &inputs.mask)?;
        Ok(Evaluation { logits, values })
    }
}

/// A network that fits the game, with room for its inputs and outputs.
struct Asker {
    network: Network,
    workspace: Workspace,
    observation: Vec<u8>,
    logits: [f32; ActionSet::CAPACITY],
}

impl Asker {
    fn new(game: &impl Show, network: &Network) -> Result<Self> {
        network.check(game)?;
        let observation = vec![0; game.layout().size];
        Ok(Self {
            network: network.clone(),
            workspace: Workspace::default(),
            observation,
            logits: [0.0; _],
        })
    }

    /// The values, counted from the mover.
    #[inline]
    fn values<G: Show>(&mut self, game: &G, position: &G::Position) -> Values {
        game.observe(std::slice::from_ref(position), Viewer::default(), &mut self.observation);
        let mut values = Values::default();
        self.network.values(
            &mut self.workspace,
            &self.observation,
            &mut values[..game.num_players()],
        );
        values
    }

    /// The logits by action id, of a position whose values were asked for. They are numbered in turn,
    /// as a tree's nodes are.
    fn logits(&mut self, number: usize, legal: &ActionSet) -> &[f32] {
        self.network.logits(&self.workspace, number, legal, &mut self.logits);
        &self.logits
    }
}

/// What a network makes of a position with no search. It plays its likeliest action.
pub(crate) fn by_policy<G: Show>(
    game: &G,
    network: &Network,
    position: &G::Position,
    word: u64,
) -> Result<Conclusion> {
    let (seat, legal, mut asker) =
        (mover(game, position)?, game.legal(position), Asker::new(game, network)?);
    let (values, logits) = (asker.values(game, position), asker.logits(0, &legal));
    let scores = || legal.iter().map(|action| (action, logits[action]));
    let best = scores().min_by(|&a, &b| best_first(word, a, b)).expect("a mover has an action");
    let mut shares: Vec<_> = scores().map(|(_, logit)| logit).collect();
    softmax(&mut shares);
    let verdict = |(action, share)| Verdict { action, share, visits: 0, value: None };
    let actions = legal.iter().zip(shares).map(verdict).collect();
    let values = by_seat(values, seat, game.num_players());
    Ok(Conclusion { action: best.0, seat, values, actions })
}

/// One decision's search.
pub(crate) struct Searching<P> {
    search: Search,
    asker: Asker,
    forest: Forest,
    root: Root<P>,
    leaf: P,
    /// The simulations that are left.
    left: u32,
}

impl<P: Copy + std::hash::Hash> Searching<P> {
    /// The search with its root evaluated.
    pub(crate) fn new<G: Show + Engine<Position = P>>(
        game: &G,
        (network, search): (&Network, Search),
        position: &P,
        word: u64,
    ) -> Result<Self> {
        let (seat, mut asker) = (mover(game, position)?, Asker::new(game, network)?);
        let bytes =
            bytes_a_simulation(game.num_distinct_actions()) + 2 * network.bytes_remembered();
        memory::ensure(search.simulations.into(), bytes, "a search's tree")?;
        let mut forest = Forest::new(search.simulations as usize + 1, game.legal(position).len());
        let mut root = Root::new(game, position, seat, word, 0);
        let (values, logits) =
            (asker.values(game, position), asker.logits(0, &game.legal(position)));
        root.expand(&mut forest, &search, game, position, (Some(logits), values))?;
        Ok(Self { search, asker, forest, root, leaf: *position, left: search.simulations })
    }

    /// Runs one simulation. True once there is no more to do.
    fn simulate<G: Show + Engine<Position = P>>(&mut self, game: &G) -> Result<bool> {
        let Self { search, asker, forest, root, leaf, left } = self;
        if *left == 0 || root.is_settled(forest) {
            return Ok(true);
        }
        *left -= 1;
        // Most nodes are never entered, and so never need their logits.
        let late = &mut |forest: &mut Forest, node, legal: &ActionSet| {
            forest.set_logits(node, legal, asker.logits(node, legal));
        };
        if Root::descend(from_mut(root), forest, search, game, from_mut(leaf), late) {
            root.expand(forest, search, game, leaf, (None, asker.values(game, leaf)))?;
        }
        Ok(false)
    }

    pub(crate) fn finish<G: Show + Engine<Position = P>>(
        mut self,
        game: &G,
        monitor: &dyn Monitor,
    ) -> Result<Conclusion> {
        let mut poller = Poller::new(monitor, 64);
        while !self.simulate(game)? {
            poller.tick()?;
        }
        Ok(self.root.conclude(&self.forest, &self.search, game))
    }
}

impl<G: Show + Engine> Thinker<G> for Searching<G::Position> {
    fn work(&mut self, game: &G) -> Result<bool> {
        self.simulate(game)
    }

    fn plan(&self, game: &G) -> Plan {
        self.root.conclude(&self.forest, &self.search, game).action.into()
    }

    fn analysis(&self, game: &G) -> Result<Analysis> {
        Ok(self.root.conclude(&self.forest, &self.search, game).analysis(game.num_players()))
    }
}
