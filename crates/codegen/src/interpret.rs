//! Runs a graph on one item, in any arithmetic.

use crate::arms::{Item, Region, nest};
use crate::graph::{Id, Program};
use crate::op::{Op, Width};

/// A number, which may carry more than its bits. A mask is 1 or 0.
pub trait Arithmetic: Copy {
    fn of_bits(bits: u64) -> Self;
    fn bits(self) -> u64;

    /// Operands that `op` does not have are zero. By default it is the plain result.
    fn apply(op: Op, width: Width, operands: [Self; 3]) -> Self {
        Self::of_bits(op.apply(width, operands.map(Self::bits)).unwrap_or_default())
    }
}

/// IEEE's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plain(pub u64);

impl Arithmetic for Plain {
    fn of_bits(bits: u64) -> Self {
        Self(bits)
    }

    fn bits(self) -> u64 {
        self.0
    }
}

impl Program {
    /// A function that gives the outputs of a routine.
    pub fn interpreter<T: Arithmetic>(&self, number: usize) -> impl Fn(&[T]) -> Vec<T> + Sync + '_ {
        let (routine, region) = (&self.routines[number], nest(&self.routines[number]));
        move |inputs| {
            let mut state = State {
                program: self,
                number,
                values: vec![T::of_bits(0); routine.graph.nodes.len()],
                inputs,
                calls: Vec::new(),
            };
            state.run(&region);
            let mut outputs = Vec::from_iter(routine.outputs.iter().map(|&id| state.value(id)));
            for (mask, places) in &routine.poisons {
                for &at in places {
                    outputs[at] = T::apply(
                        Op::Poisoned,
                        routine.graph.width,
                        [outputs[at], state.value(*mask), T::of_bits(0)],
                    );
                }
            }
            outputs
        }
    }

    fn call<T: Arithmetic>(&self, op: Op, callee: usize, mut arguments: Vec<T>) -> Vec<T> {
        let run: &dyn Fn(&[T]) -> Vec<T> = &self.interpreter(callee);
        if op == Op::Call(callee) {
            return run(&arguments);
        }
        for _ in 0..arguments.pop().map_or(0, T::bits) {
            let next = run(&arguments);
            arguments[..next.len()].copy_from_slice(&next);
        }
        arguments
    }
}

/// One run of a routine.
struct State<'a, T> {
    program: &'a Program,
    number: usize,
    inputs: &'a [T],
    values: Vec<T>,
    /// The results of each call so far.
    calls: Vec<(Id, Vec<T>)>,
}

impl<T: Arithmetic> State<'_, T> {
    fn run(&mut self, region: &Region) {
        let graph = &self.program.routines[self.number].graph;
        for item in region {
            match *item {
                Item::Arm(ref arm) if self.value(arm.condition).bits() == u64::from(arm.holds) => {
                    self.run(&arm.region)
                }
                Item::Arm(ref arm) => arm
                    .defaults
                    .iter()
                    .for_each(|&(gate, default)| self.values[gate] = self.value(default)),
                Item::Node(id) => match (graph.op(id), graph.operands(id)) {
                    (op @ (Op::Call(callee) | Op::Repeat(callee)), operands) => {
                        let arguments = operands.iter().map(|&id| self.value(id)).collect();
                        self.calls.push((id, self.program.call(op, callee, arguments)));
                    }
                    (Op::Result(at), operands) => {
                        let found = self.calls.iter().find(|(call, _)| *call == operands[0]);
                        self.values[id] = found.expect("a call comes before its results").1[at];
                    }
                    _ => self.values[id] = self.compute(id),
                },
            }
        }
    }

    #[inline]
    fn value(&self, id: Id) -> T {
        match self.program.routines[self.number].graph.op(id) {
            Op::Constant(bits) => T::of_bits(bits),
            Op::Flag(holds) => T::of_bits(holds.into()),
            Op::Input(at) => self.inputs[at],
            op if op.is_free() => self.compute(id),
            _ => self.values[id],
        }
    }

    fn compute(&self, id: Id) -> T {
        let graph = &self.program.routines[self.number].graph;
        let operand =
            |at: usize| graph.operands(id).get(at).map_or(T::of_bits(0), |&id| self.value(id));
        T::apply(graph.op(id), graph.width, [operand(0), operand(1), operand(2)])
    }
}
