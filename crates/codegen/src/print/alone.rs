//! A routine for one item, whose values stay in registers. It gives the bits that a block does.

use std::collections::HashSet;

use super::{expression, term};
use crate::arms::{Item, Region, nest};
use crate::graph::{Graph, Id, Program, Routine};
use crate::op::Op;

pub fn print(program: &Program, routine: &Routine, attributes: &str, text: &mut String) {
    let (graph, Routine { name, inputs, .. }, outputs) =
        (&routine.graph, routine, routine.outputs());
    *text += &format!(
        "{attributes}\n#[inline(never)]\nfn {name}(inputs: &[Lanes], outputs: &mut [Lanes]) {{\n\
         let inputs: &[Lanes; {inputs}] = inputs.first_chunk().unwrap();\n\
         let outputs: &mut [Lanes; {outputs}] = outputs.first_chunk_mut().unwrap();\n"
    );
    for (id, uses) in routine.uses().into_iter().enumerate() {
        if let (Op::Input(at), 1..) = (graph.op(id), uses) {
            *text += &format!("let v{id} = inputs[{at}];\n");
        }
    }
    region(program, routine, &nest(routine), text);
    *text += &format!("*outputs = [{}];\n", list(graph, &routine.outputs));
    for (mask, places) in &routine.poisons {
        let (mask, bits) = (term(graph, *mask), graph.width.nan_bits());
        *text += &format!(
            "if {mask} {{\nfor at in {places:?} {{\noutputs[at] = or(outputs[at], splat({bits:#x}));\n}}\n}}\n"
        );
    }
    *text += "}\n";
}

fn list(graph: &Graph, ids: &[Id]) -> String {
    Vec::from_iter(ids.iter().map(|&id| term(graph, id))).join(", ")
}

fn region(program: &Program, routine: &Routine, items: &Region, text: &mut String) {
    let graph = &routine.graph;
    for item in items {
        match *item {
            Item::Node(id) => *text += &node(program, graph, id),
            Item::Arm(ref arm) => {
                // Some of its gates may lie within a later arm.
                let own: HashSet<_> = item.nodes().into_iter().collect();
                let outside = routine
                    .uses()
                    .into_iter()
                    .enumerate()
                    .filter(|(id, uses)| *uses > 0 && !own.contains(id));
                let read = outside.flat_map(|(id, _)| {
                    graph.operands(id).iter().filter(move |_| !graph.op(id).is_free())
                });
                let mut results = Vec::from_iter(
                    read.copied()
                        .chain(routine.roots())
                        .filter_map(|id| graph.source(id))
                        .filter(|id| own.contains(id)),
                );
                results.sort_unstable();
                results.dedup();
                let default = |id: &Id| {
                    arm.defaults
                        .iter()
                        .find(|(gate, _)| gate == id)
                        .map_or("splat(0)".into(), |it| term(graph, it.1))
                };
                let (names, others) =
                    (list(graph, &results), Vec::from_iter(results.iter().map(default)).join(", "));
                *text += &format!(
                    "let [{names}] = if {} == {} {{\n",
                    term(graph, arm.condition),
                    arm.holds
                );
                region(program, routine, &arm.region, text);
                *text += &format!("[{names}]\n}} else {{\n[{others}]\n}};\n");
            }
        }
    }
}

fn node(program: &Program, graph: &Graph, id: Id) -> String {
    let operands = graph.operands(id);
    match graph.op(id) {
        Op::Call(callee) => {
            let (callee, arguments) = (&program.routines[callee], list(graph, operands));
            format!(
                "let mut v{id} = [splat(0); {}];\n{}(&[{arguments}], &mut v{id});\n",
                callee.outputs(),
                callee.name
            )
        }
        Op::Repeat(callee) => {
            let callee = &program.routines[callee];
            let (arguments, count) =
                (list(graph, &operands[..callee.inputs]), term(graph, operands[callee.inputs]));
            let turn = format!("{}(&{{ v{id} }}, &mut v{id});", callee.name);
            format!(
                "let mut v{id} = [{arguments}];\nfor _ in 0..first_lane({count}) {{\n{turn}\n}}\n"
            )
        }
        Op::Result(at) => format!("let v{id} = v{}[{at}];\n", operands[0]),
        _ => format!("let v{id} = {};\n", expression(graph, id)),
    }
}
