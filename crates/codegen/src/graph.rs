//! Functions as graphs, in which equal operations on equal operands are one node.

use std::collections::HashMap;

use crate::op::{Op, Width};

/// A node's place in its graph. Its operands come before it.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub operands: Vec<Id>,
}

/// What may be done to the arithmetic that the WGSL asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Nothing, so that an interpreter can do to it whatever a GPU may.
    Literal,
    /// Nothing that changes a finite result, but for the sign of a zero. `fma` is fused, or is not.
    Exact { fuses: bool },
    /// That, and if it `fuses`, so is each product that has one use.
    Fast { fuses: bool },
}

#[derive(Clone)]
pub struct Graph {
    pub width: Width,
    pub rules: Rules,
    pub nodes: Vec<Node>,
    /// The first node that each made, by the number in its gates.
    pub starts_of_ifs: Vec<Id>,
    known: HashMap<Node, Id>,
}

/// A function from numbers to numbers.
#[derive(Clone)]
pub struct Routine {
    pub(crate) name: String,
    pub(crate) graph: Graph,
    pub inputs: usize,
    pub(crate) outputs: Vec<Id>,
    /// Each a mask, and the outputs that become NaN where it holds.
    pub(crate) poisons: Vec<(Id, Vec<usize>)>,
}

/// Routines that may call each other. Each comes after those that it calls.
#[derive(Default)]
pub struct Program {
    pub routines: Vec<Routine>,
    /// The WGSL functions that are compiled once, and called. All others run in place.
    pub shared: Vec<&'static str>,
    /// Each of those that has been compiled, by its name and its constant arguments.
    pub(crate) compiled: HashMap<String, (usize, crate::lower::Value)>,
}

impl Graph {
    pub fn new(width: Width, rules: Rules) -> Self {
        Self { width, rules, nodes: Vec::new(), starts_of_ifs: Vec::new(), known: HashMap::new() }
    }

    /// Just as it is asked for. `make` simplifies.
    pub fn insert(&mut self, op: Op, operands: &[Id]) -> Id {
        let node = Node { op, operands: operands.into() };
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    pub fn bits(&mut self, bits: u64) -> Id {
        self.insert(Op::Constant(self.width.of_integer(bits)), &[])
    }

    pub fn float(&mut self, value: f64) -> Id {
        self.bits(self.width.of_float(value))
    }

    pub fn flag(&mut self, holds: bool) -> Id {
        self.insert(Op::Flag(holds), &[])
    }

    #[inline]
    pub fn op(&self, id: Id) -> Op {
        self.nodes[id].op
    }

    #[inline]
    pub fn operands(&self, id: Id) -> &[Id] {
        &self.nodes[id].operands
    }

    /// The bits of a constant, or 1 or 0 for a flag.
    pub fn value(&self, id: Id) -> Option<u64> {
        match self.op(id) {
            Op::Constant(bits) => Some(bits),
            Op::Flag(holds) => Some(holds.into()),
            _ => None,
        }
    }

    /// The node that must be at hand for `id`, which is none for a constant.
    pub fn source(&self, id: Id) -> Option<Id> {
        match self.op(id).is_free() {
            true => self.source(*self.operands(id).first()?),
            false => Some(id),
        }
    }
}

impl Routine {
    /// Of its results.
    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// What it must compute: its outputs, and then its masks.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Id> {
        self.outputs.iter().copied().chain(self.poisons.iter().map(|(mask, _)| *mask))
    }

    /// How many times each node is read. Those that no root reaches count for nothing.
    pub(crate) fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.graph.nodes.len()];
        self.roots().for_each(|root| uses[root] += 1);
        for id in (0..uses.len()).rev() {
            if uses[id] > 0 {
                self.graph.operands(id).iter().for_each(|&operand| uses[operand] += 1);
            }
        }
        uses
    }
}
