//! The random setup: every ring with no three neighbours of one colour, numbered in order.

use super::bitboard::RING;
use std::sync::OnceLock;

/// The rings that continue some first few cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node {
    /// Those that continue with colour `c` are numbered from `starts[c]` up to `starts[c + 1]`.
    starts: [u64; 5],
    next: [u32; 4],
}

impl Node {
    pub(crate) fn count(&self) -> u64 {
        self.starts[4]
    }

    pub(crate) fn weight(&self, colour: usize) -> u64 {
        self.starts[colour + 1] - self.starts[colour]
    }
}

/// A run of one colour, one or two cells long.
#[derive(Clone, Copy, Default)]
struct Run {
    colour: usize,
    double: bool,
}

/// All that matters about a ring's first few cells.
#[derive(Clone, Copy, Default)]
struct Prefix {
    used: [usize; 4],
    head: Run,
    tail: Run,
}

/// A graph in which each path from the root is a valid ring.
#[derive(Debug)]
pub(crate) struct Rings {
    nodes: Vec<Node>,
    root: u32,
    /// With two players there are few enough rings to list: white's cells in each, in order.
    pub(crate) listed: Vec<u64>,
}

impl Rings {
    /// Node 0 has no ring below it, and node 1 is a complete one.
    const DEAD_END: u32 = 0;
    const COMPLETE: u32 = 1;

    pub(crate) fn get(players: usize) -> &'static Self {
        static BUILT: [OnceLock<Rings>; 3] = [const { OnceLock::new() }; 3];
        BUILT[players - 2].get_or_init(|| {
            let complete = Node { starts: [1; 5], next: [Self::DEAD_END; 4] };
            let mut rings =
                Self { nodes: vec![Node::default(), complete], root: 0, listed: Vec::new() };
            let mut known = vec![None; (RING.len() / players + 1).pow(players as u32) * 64];
            rings.root = rings.build(players, Prefix::default(), &mut known);
            if players == 2 {
                rings.list(rings.root, 0, 0);
            }
            rings
        })
    }

    fn list(&mut self, node: u32, placed: usize, white: u64) {
        match node {
            Self::DEAD_END => {}
            Self::COMPLETE => self.listed.push(white),
            _ => {
                let next = self.node(node).next;
                self.list(next[0], placed + 1, white | (1 << RING[placed]));
                self.list(next[1], placed + 1, white);
            }
        }
    }

    fn build(&mut self, players: usize, prefix: Prefix, known: &mut [Option<u32>]) -> u32 {
        let Prefix { used, head, tail } = prefix;
        let (each, placed) = (RING.len() / players, used.iter().sum::<usize>());
        if placed == RING.len() {
            let three = head.colour == tail.colour && (head.double || tail.double);
            return if three { Self::DEAD_END } else { Self::COMPLETE };
        }
        let counts = used[..players].iter().fold(0, |key, count| key * (each + 1) + count);
        let key = [head, tail]
            .iter()
            .fold(counts, |key, run| key * 8 + run.colour * 2 + usize::from(run.double));
        if let Some(index) = known[key] {
            return index;
        }
        let mut node = Node::default();
        for (colour, count) in used.into_iter().enumerate() {
            let double = placed > 0 && colour == tail.colour;
            if colour < players && count < each && !(double && tail.double) {
                let mut longer = Prefix { tail: Run { colour, double }, ..prefix };
                longer.used[colour] += 1;
                if placed == 0 || (placed == 1 && double) {
                    longer.head = longer.tail;
                }
                node.next[colour] = self.build(players, longer, known);
            }
            node.starts[colour + 1] = node.starts[colour] + self.node(node.next[colour]).count();
        }
        self.nodes.push(node);
        *known[key].insert(self.nodes.len() as u32 - 1)
    }

    #[inline(always)]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    /// The node for the ducks on the ring's first cells, up to the first free one.
    #[inline(always)]
    pub(crate) fn after(&self, ducks: &[u64; 4]) -> &Node {
        let colours =
            RING.iter().map_while(|cell| ducks.iter().position(|set| (set >> cell) & 1 != 0));
        colours.fold(self.node(self.root), |node, colour| self.node(node.next[colour]))
    }

    /// The next colour of ring `number` under `node`. Moves both on by one cell.
    #[inline(always)]
    pub(crate) fn descend<'a, const P: usize>(
        &'a self,
        node: &mut &'a Node,
        number: &mut u64,
    ) -> usize {
        let colour = (1..P).filter(|&colour| node.starts[colour] <= *number).count();
        *number -= node.starts[colour];
        *node = self.node(node.next[colour]);
        colour
    }
}
