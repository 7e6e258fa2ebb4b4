//! A small dense network that runs here, with no runtime.

mod dense;
mod file;
mod kernel;
mod sparse;

use crate::base::bitset::{ActionSet, MAX_PLAYERS};
use crate::base::cpu::simd_level;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::game::show::Show;
use fearless_simd::{dispatch, prelude::*, u8x64};
use kernel::Rounded;
pub(crate) use kernel::Workspace;
use std::fmt;
use std::sync::Arc;

const MOST_LAYERS: usize = 32;
/// The most inputs or outputs of a layer.
const WIDEST: usize = 1 << 14;
const MOST_WEIGHTS: usize = 1 << 23;
/// No weight may be larger, so that no sum can overflow.
const LARGEST_WEIGHT: f32 = 1e6;
/// So many rows go through a layer before the next layer starts on them.
const GROUP: usize = 32;
/// The logit of an action that is not legal.
const MASKED: f32 = -1e9;

/// One dense layer of a [`Network`].
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A row for each output and a column for each input, as in PyTorch.
    pub weight: Vec<f32>,
    /// One for each output.
    pub bias: Vec<f32>,
}

impl Layer {
    /// How many inputs it has.
    pub fn inputs(&self) -> usize {
        self.weight.len().checked_div(self.bias.len()).unwrap_or(0)
    }

    fn check(&self, before: Option<&Self>) -> Result<()> {
        let (inputs, outputs) = (self.inputs(), self.bias.len());
        let mut numbers = self.weight.iter().chain(&self.bias);
        let fault = if inputs == 0 || inputs * outputs != self.weight.len() {
            format!("{} weights do not make a row for each of {outputs} biases", self.weight.len())
        } else if inputs.max(outputs) > WIDEST {
            format!("it is too large: {outputs} by {inputs}, where the most is {WIDEST} either way")
        } else if let Some(given) = before.map(|layer| layer.bias.len()).filter(|&n| n != inputs) {
            format!(
                "it takes {inputs} inputs, but the layer before gives {given}; a weight's shape is \
                 (outputs, inputs)"
            )
        } else if let Some(number) = numbers.clone().find(|number| !number.is_finite()) {
            format!("it holds {number}, which is not finite")
        } else if let Some(number) = numbers.find(|number| number.abs() > LARGEST_WEIGHT) {
            format!("it holds {number:e}, which is too large; the most is {LARGEST_WEIGHT:e}")
        } else {
            return Ok(());
        };
        Err(Error::option(fault))
    }
}

/// Dense layers with ReLU between them. Cloning one is cheap.
///
/// Its input is an observation's bytes as they are. Its last layer gives a logit for each action,
/// and then a value for each seat, counted from the observer, through tanh. The outputs are the
/// same on every machine. [`AnyBot`](crate::AnyBot) makes a bot of it.
///
/// ```
/// use wingbeat::{Layer, Network};
///
/// let network = Network::new(vec![Layer { weight: vec![1.0, 2.0, 0.0], bias: vec![0.0; 3] }])?;
/// let (logits, values) = network.outputs(&[3], &[true, true])?;
/// assert!((logits[1] - 6.0).abs() < 0.001 && values == [0.0]);
/// assert_eq!(Network::from_bytes(&network.to_bytes())?, network);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone)]
pub struct Network(Arc<(Vec<Layer>, Rounded)>);

impl Network {
    /// The network of up to 32 layers, 16,384 units a layer, and 2²³ weights in all.
    pub fn new(layers: Vec<Layer>) -> Result<Self> {
        check_size(layers.len(), layers.iter().map(|layer| layer.weight.len()).sum())?;
        for (index, layer) in layers.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &layers[index]);
            layer.check(before).map_err(|error| error.at(format!("layer {index}")))?;
        }
        let rounded = Rounded::new(&layers);
        Ok(Self(Arc::new((layers, rounded))))
    }

    /// The layers as they were given.
    pub fn layers(&self) -> &[Layer] {
        &self.0.0
    }

    /// The number of inputs, and of each layer's outputs.
    pub(crate) fn sizes(&self) -> Vec<usize> {
        let outputs = self.layers().iter().map(|layer| layer.bias.len());
        [self.layers()[0].inputs()].into_iter().chain(outputs).collect()
    }

    /// The number of inputs, and of outputs.
    fn ends(&self) -> (usize, usize) {
        let layers = self.layers();
        (layers[0].inputs(), layers[layers.len() - 1].bias.len())
    }

    /// Refuses a game that it does not fit.
    pub(crate) fn check(&self, game: &impl Show) -> Result<()> {
        let (size, actions) = (game.layout().size, game.num_distinct_actions());
        let ((inputs, outputs), players) = (self.ends(), game.num_players());
        if (inputs, outputs) == (size, actions + players) {
            return Ok(());
        }
        let hint = match game.options_json()["observation"].as_str() {
            Some(given) => format!(", and its observation, which here is '{given}'"),
            None => String::new(),
        };
        Err(Error::option(format!(
            "the network has {inputs} inputs and {outputs} outputs, but this game of {} needs {size} \
             and {}, for {actions} actions and {players} seats; check the game, its options{hint}",
            game.name(),
            actions + players,
        )))
    }

    /// The logits and the values for row-major observations and masks, of booleans or bytes. A masked logit is −10⁹.
    pub fn outputs(
        &self,
        observation: &[u8],
        mask: &[impl Copy + Into<u8>],
    ) -> Result<(Vec<f32>, Vec<f32>)> {
        let (inputs, outputs) = self.ends();
        let rows = observation.len() / inputs;
        let actions = mask.len().checked_div(rows).unwrap_or(0);
        let players = outputs.saturating_sub(actions);
        if observation.is_empty() && mask.is_empty() {
            return Ok(Default::default());
        } else if (rows * inputs, rows * actions) != (observation.len(), mask.len())
            || !(1..=ActionSet::CAPACITY).contains(&actions)
            || !(1..=MAX_PLAYERS).contains(&players)
        {
            return Err(Error::option(format!(
                "the network takes {inputs} inputs a row, and its {outputs} outputs are one for \
                 each action and seat, but it got {} inputs and a mask of {} in all",
                observation.len(),
                mask.len()
            )));
        }
        memory::ensure(rows as u64, 4 * outputs, "a network's outputs")?;
        let (mut logits, mut values) = (vec![MASKED; mask.len()], vec![0.0; rows * players]);
        let given = observation.chunks(GROUP * inputs).zip(values.chunks_mut(GROUP * players));
        let mut wanted = mask.chunks(actions).zip(logits.chunks_mut(actions));
        let workspace = &mut Workspace::default();
        for (observations, values) in given {
            workspace.forget();
            self.values(workspace, observations, values);
            for (number, (mask, logits)) in wanted.by_ref().take(GROUP).enumerate() {
                self.logits(workspace, number, &set_of(mask), logits);
            }
        }
        Ok((logits, values))
    }

    /// Writes a value for each seat, for one observation or more. The sizes must fit. The workspace
    /// remembers the observations, and numbers them from 0, so that logits are found only if wanted.
    pub(crate) fn values(
        &self,
        workspace: &mut Workspace,
        observations: &[u8],
        values: &mut [f32],
    ) {
        self.0.1.values(workspace, observations, values);
    }

    /// Writes the logits of the legal actions, by id, for an observation that is remembered.
    pub(crate) fn logits(
        &self,
        workspace: &Workspace,
        number: usize,
        legal: &ActionSet,
        logits: &mut [f32],
    ) {
        self.0.1.logits(workspace, number, legal, logits);
    }

    /// The bytes that a workspace keeps of each observation.
    pub(crate) fn bytes_remembered(&self) -> usize {
        self.0.1.bytes_remembered()
    }
}

fn check_size(layers: usize, weights: usize) -> Result<()> {
    if !(1..=MOST_LAYERS).contains(&layers) {
        Err(Error::option(format!("a network has from 1 to {MOST_LAYERS} layers, not {layers}")))
    } else if weights > MOST_WEIGHTS {
        Err(Error::option(format!(
            "the network is too large: it has {weights} weights, and the most is {MOST_WEIGHTS}; \
             give Search a function that runs it"
        )))
    } else {
        Ok(())
    }
}

/// The actions that a mask allows.
fn set_of(mask: &[impl Copy + Into<u8>]) -> ActionSet {
    let (mut flags, mut set) = ([0; ActionSet::CAPACITY], ActionSet::default());
    flags.iter_mut().zip(mask).for_each(|(flag, &allowed)| *flag = allowed.into());
    dispatch!(simd_level(), simd => for (word, &flags) in set.0.iter_mut().zip(flags.as_chunks().0) {
        *word = u8x64::load_array(simd, flags).simd_ne(0).to_bitmask();
    });
    set
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.layers() == other.layers()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.sizes().iter().map(usize::to_string).collect();
        write!(f, "<Network {}>", sizes.join("-"))
    }
}
