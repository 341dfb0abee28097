//! Writes routines as Rust.
//!
//! The text is the same for every instruction set. It calls a function for each operation, such as `mul` and
//! `select`, which the module that includes it must define, along with the types `Lanes`, `Plane` and `Rows`.

mod alone;
mod blocks;

use crate::graph::{Graph, Id, Program, Routine};
use crate::op::Op;

/// How routines are to run.
#[derive(Clone, Copy)]
pub enum Form {
    /// On a frame that holds a block of items, in stages of about so many cycles.
    Blocks { cycles: usize },
    /// On one item, as straight code with real `if`s.
    Alone,
}

/// Routines that are linked together, or not at all.
pub struct Group {
    pub name: &'static str,
    /// A key of the caller's choice for each, and its number.
    pub members: Vec<(usize, usize)>,
}

impl Program {
    /// Rust for some `groups` of routines and all that they call, with `attributes` on each function.
    ///
    /// Each group gets a function of its name, which takes a member's key. For blocks it gives an `Entry`, and
    /// for one item it runs the member.
    pub fn print(&self, groups: &[Group], form: Form, attributes: &str) -> String {
        let mut is_needed = vec![false; self.routines.len()];
        groups
            .iter()
            .flat_map(|group| &group.members)
            .for_each(|&(_, routine)| is_needed[routine] = true);
        for (at, routine) in self.routines.iter().enumerate().rev() {
            for (node, uses) in routine.graph.nodes.iter().zip(routine.uses()) {
                if let (Op::Call(callee) | Op::Repeat(callee), 1.., true) =
                    (node.op, uses, is_needed[at])
                {
                    is_needed[callee] = true;
                }
            }
        }
        let (mut text, mut frames) = (String::new(), vec![0; self.routines.len()]);
        for (at, routine) in self.routines.iter().enumerate().filter(|(at, _)| is_needed[*at]) {
            match form {
                Form::Blocks { cycles } => {
                    frames[at] =
                        blocks::print(self, routine, cycles, &frames, attributes, &mut text)
                }
                Form::Alone => alone::print(self, routine, attributes, &mut text),
            }
        }
        let signature = match form {
            Form::Blocks { .. } => "(key: usize) -> Entry",
            Form::Alone => "(key: usize, inputs: &[Lanes], outputs: &mut [Lanes])",
        };
        for Group { name, members } in groups {
            text +=
                &format!("{attributes}\n#[inline]\npub fn {name}{signature} {{\nmatch key {{\n");
            for &(key, at) in members {
                let (Routine { name, inputs, .. }, outputs, planes) =
                    (&self.routines[at], self.routines[at].outputs(), frames[at]);
                text += &match form {
                    Form::Blocks { .. } => format!(
                        "{key} => Entry {{ inputs: {inputs}, outputs: {outputs}, planes: {planes}, \
                         run: |frame, rows, ahead| {name}(cast_slice_mut(frame), rows, ahead) }},\n"
                    ),
                    Form::Alone => format!("{key} => {name}(inputs, outputs),\n"),
                };
            }
            text += "_ => unreachable!(\"every key is generated\"),\n}\n}\n";
        }
        text
    }
}

/// How an operand is written. What is free is written out, and all else has a name.
fn term(graph: &Graph, id: Id) -> String {
    match (graph.op(id), graph.operands(id)) {
        (Op::Constant(bits), _) => format!("splat({bits:#x})"),
        (Op::Flag(holds), _) => format!("flag({holds})"),
        (op, _) if op.is_free() => expression(graph, id),
        _ => format!("v{id}"),
    }
}

fn expression(graph: &Graph, id: Id) -> String {
    let call = |name: &str, operands: &[Id]| {
        format!("{name}({})", Vec::from_iter(operands.iter().map(|&it| term(graph, it))).join(", "))
    };
    let is_negated = |id| graph.op(id) == Op::Neg;
    match (graph.op(id), graph.operands(id)) {
        (Op::Add, &[a, b]) if is_negated(b) => call("sub", &[a, graph.operands(b)[0]]),
        (Op::Add, &[a, b]) if is_negated(a) => call("sub", &[b, graph.operands(a)[0]]),
        (Op::Fma(negates), all) => call(if negates { "fnma" } else { "fma" }, all),
        (Op::Gate(_), all) => call("select", all),
        (Op::NanBits, &[mask]) => {
            format!("select({}, splat({:#x}), splat(0))", term(graph, mask), graph.width.nan_bits())
        }
        (op, all) => call(&snake_case(&format!("{op:?}")), all),
    }
}

fn snake_case(name: &str) -> String {
    let words =
        name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_lowercase())]);
    words.flatten().skip(1).collect()
}
