//! Runs a WGSL function on symbols. Each number is then a node, and vectors, matrices and structs are lists.

mod builtins;
mod expressions;
mod statements;

use naga::{Function, Handle, ScalarKind, Type, TypeInner};

use crate::graph::{Graph, Id, Program, Routine, Rules};
use crate::op::{Op, Width};
use crate::source::{Layer, Source};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Id, ScalarKind),
    List(Vec<Value>),
    /// A variable's place in memory, and the way to a part of it.
    Pointer(usize, Vec<usize>),
}

/// A routine as it is being made.
struct Lowering<'a> {
    source: &'a Source,
    program: &'a mut Program,
    graph: Graph,
    /// The variables of every function that is running.
    memory: Vec<Value>,
}

/// One call of a function.
#[derive(Clone)]
struct Frame<'a> {
    layer: &'a Layer,
    function: &'a Function,
    arguments: Vec<Value>,
    /// The place of its first variable.
    base: usize,
    /// Of the expressions that have been evaluated.
    values: Vec<Option<Value>>,
}

impl Program {
    /// Adds a WGSL function, and gives its routine's number. The numbers of its arguments are the inputs, in order,
    /// and those of its result are the outputs.
    ///
    /// # Errors
    /// If it uses WGSL that has no form here.
    pub fn add(
        &mut self,
        source: &Source,
        name: &str,
        width: Width,
        rules: Rules,
    ) -> Result<usize> {
        let (layer, function) =
            source.function(name).ok_or_else(|| Error(format!("there is no function {name}")))?;
        let mut lowering = Lowering::new(source, self, Graph::new(width, rules));
        let zeros = function.arguments.iter().map(|argument| lowering.zero(layer, argument.ty));
        let zeros = zeros
            .collect::<Option<_>>()
            .ok_or_else(|| Error(format!("{name} takes more than numbers")))?;
        let mut inputs = Vec::new();
        let arguments = Value::List(zeros).map(&mut |zero| lowering.input_for(zero, &mut inputs));
        let result = lowering.run(layer, function, arguments.items().into())?;
        Ok(lowering.finish(name, inputs.len(), &result.numbers()))
    }
}

impl<'a> Lowering<'a> {
    fn new(source: &'a Source, program: &'a mut Program, graph: Graph) -> Self {
        Self { source, program, graph, memory: Vec::new() }
    }

    /// For a routine that this one is to call.
    fn inner(&mut self) -> Lowering<'_> {
        Lowering::new(self.source, self.program, Graph::new(self.graph.width, self.graph.rules))
    }

    /// The next input, which the caller will fill with `outer`.
    fn input_for(&mut self, outer: Id, inputs: &mut Vec<Id>) -> Id {
        inputs.push(outer);
        self.graph.insert(Op::Input(inputs.len() - 1), &[])
    }

    /// A value of the `outer` graph, with an input for each of its numbers that is no constant.
    fn import(&mut self, outer: &Graph, value: &Value, inputs: &mut Vec<Id>) -> Value {
        value.map(&mut |id| match outer.value(id) {
            Some(_) => self.graph.insert(outer.op(id), &[]),
            None if outer.op(id).gives_a_mask() => {
                let operands = [self.graph.bits(0), self.input_for(id, inputs)];
                self.graph.make(Op::Below, &operands)
            }
            None => self.input_for(id, inputs),
        })
    }

    /// Masks pass between routines as 1 or 0.
    fn as_number(&mut self, id: Id) -> Id {
        if !self.graph.op(id).gives_a_mask() {
            return self.graph.unpoisoned(id).0;
        }
        let operands = [id, self.graph.bits(1), self.graph.bits(0)];
        self.graph.make(Op::Select, &operands)
    }

    fn call_node(&mut self, op: Op, arguments: &[Id]) -> Id {
        let operands = Vec::from_iter(arguments.iter().map(|&id| self.as_number(id)));
        self.graph.insert(op, &operands)
    }

    /// Result number `at` of a call, as a value of this `kind`.
    fn result(&mut self, call: Id, at: usize, kind: ScalarKind) -> Id {
        let operands = [self.graph.bits(0), self.graph.insert(Op::Result(at), &[call])];
        if kind == ScalarKind::Bool { self.graph.make(Op::Below, &operands) } else { operands[1] }
    }

    fn finish(mut self, name: &str, inputs: usize, results: &[Id]) -> usize {
        // A function that only calls another is that one.
        if let Some(&[call]) = results.first().map(|&id| self.graph.operands(id))
            && let Op::Call(callee) = self.graph.op(call)
            && self
                .graph
                .operands(call)
                .iter()
                .map(|&id| self.graph.op(id))
                .eq((0..inputs).map(Op::Input))
            && results.iter().all(|&id| self.graph.operands(id) == [call])
            && results
                .iter()
                .map(|&id| self.graph.op(id))
                .eq((0..self.program.routines[callee].outputs()).map(Op::Result))
        {
            return callee;
        }
        let mut poisons: Vec<(Id, Vec<usize>)> = Vec::new();
        for (at, mask) in results
            .iter()
            .enumerate()
            .filter_map(|(at, &id)| Some((at, self.graph.unpoisoned(id).1?)))
        {
            match poisons.iter_mut().find(|(known, _)| *known == mask) {
                Some((_, outputs)) => outputs.push(at),
                None => poisons.push((mask, vec![at])),
            }
        }
        let outputs = results.iter().map(|&id| self.as_number(id)).collect();
        let name = format!("{}_{}", name.trim_start_matches("sp_"), self.program.routines.len());
        let mut routine = Routine { name, graph: self.graph, inputs, outputs, poisons };
        if routine.graph.rules == (Rules::Fast { fuses: true }) {
            crate::fuse::fuse(&mut routine);
        }
        self.program.routines.push(routine);
        self.program.routines.len() - 1
    }

    fn call(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        let (layer, function) = self.source.function(name).expect("naga found it");
        if !self.program.shared.contains(&name) {
            return self.run(layer, function, arguments);
        }
        let (arguments, mut inputs) = (Value::List(arguments), Vec::new());
        let constants =
            Vec::from_iter(arguments.numbers().into_iter().map(|id| self.graph.value(id)));
        let key = format!("{name} {:?} {:?} {constants:?}", self.graph.width, self.graph.rules);
        let mut callee = Lowering::new(
            self.source,
            self.program,
            Graph::new(self.graph.width, self.graph.rules),
        );
        let imported = callee.import(&self.graph, &arguments, &mut inputs);
        let (routine, like) = match callee.program.compiled.get(&key) {
            Some(known) => known.clone(),
            None => {
                let result = callee.run(layer, function, imported.items().into())?;
                (callee.finish(name, inputs.len(), &result.numbers()), result)
            }
        };
        self.program.compiled.insert(key, (routine, like.clone()));
        let (call, mut places) = (self.call_node(Op::Call(routine), &inputs), 0..);
        Ok(like.map_with_kind(&mut |_, kind| self.result(call, places.next().unwrap_or(0), kind)))
    }

    /// None for a type that is not made of numbers.
    fn zero(&mut self, layer: &Layer, ty: Handle<Type>) -> Option<Value> {
        let mut number = |scalar: naga::Scalar| {
            let id = if scalar.kind == ScalarKind::Bool {
                self.graph.flag(false)
            } else {
                self.graph.bits(0)
            };
            Value::Number(id, scalar.kind)
        };
        Some(match layer.module.types[ty].inner {
            TypeInner::Scalar(scalar) => number(scalar),
            TypeInner::Vector { size, scalar } => number(scalar).repeated(size as usize),
            TypeInner::Matrix { columns, rows, scalar } => {
                number(scalar).repeated(rows as usize).repeated(columns as usize)
            }
            TypeInner::Struct { ref members, .. } => Value::List(
                members.iter().map(|member| self.zero(layer, member.ty)).collect::<Option<_>>()?,
            ),
            _ => return None,
        })
    }
}

impl Value {
    fn repeated(self, times: usize) -> Self {
        Self::List(vec![self; times])
    }

    /// A number is its own one item.
    fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// 0 for a number, 1 for a vector and 2 for a matrix.
    fn rank(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.first().map_or(0, Self::rank),
            _ => 0,
        }
    }

    /// That of its first number.
    fn kind(&self) -> Option<ScalarKind> {
        match self {
            Self::Number(_, kind) => Some(*kind),
            Self::List(items) => items.first()?.kind(),
            Self::Pointer(..) => None,
        }
    }

    fn numbers(&self) -> Vec<Id> {
        match self {
            Self::Number(id, _) => vec![*id],
            Self::List(items) => items.iter().flat_map(Self::numbers).collect(),
            Self::Pointer(..) => Vec::new(),
        }
    }

    fn map(&self, change: &mut impl FnMut(Id) -> Id) -> Self {
        self.map_with_kind(&mut |id, _| change(id))
    }

    fn map_with_kind(&self, change: &mut dyn FnMut(Id, ScalarKind) -> Id) -> Self {
        match self {
            &Self::Number(id, kind) => Self::Number(change(id, kind), kind),
            Self::List(items) => {
                Self::List(items.iter().map(|item| item.map_with_kind(change)).collect())
            }
            Self::Pointer(..) => self.clone(),
        }
    }

    /// Applies `step` to the like numbers of each. A single number goes with all of a list's.
    fn zip(all: &[&Self], step: &mut dyn FnMut(&[Id]) -> Self) -> Self {
        if let Some(pointer) = all.iter().find(|value| matches!(value, Self::Pointer(..))) {
            return (*pointer).clone();
        }
        let Some(list) = all.iter().find(|value| value.rank() > 0) else {
            return step(&Vec::from_iter(all.iter().flat_map(|value| value.numbers())));
        };
        let part = |at: usize| {
            Vec::from_iter(all.iter().map(|value| &value.items()[at % value.items().len()]))
        };
        Self::List((0..list.items().len()).map(|at| Self::zip(&part(at), step)).collect())
    }
}
