//! A routine for a block of items: a function for each stage, and one that runs them in turn.
//!
//! A frame has a *plane* for each slot, and a plane has a *row* for each vector of the block. An arm runs on
//! those rows alone in which some item takes it.

use std::collections::HashSet;

use super::{expression, term};
use crate::arms::nest;
use crate::graph::{Id, Program, Routine};
use crate::op::Op;
use crate::slots::{Slots, assign};
use crate::stages::{Step, cut};

struct Printer<'a> {
    program: &'a Program,
    routine: &'a Routine,
    slots: Slots,
    attributes: &'a str,
    /// The functions of the stages so far.
    stages: Vec<String>,
    /// The slots that have been given a value that they wait for.
    delivered: HashSet<(usize, Id)>,
}

/// Gives the size of its frame. `frames` has those of the earlier routines.
pub fn print(
    program: &Program,
    routine: &Routine,
    cycles: usize,
    frames: &[usize],
    attributes: &str,
    text: &mut String,
) -> usize {
    let steps = cut(routine, nest(routine), cycles);
    let slots = assign(program, routine, &steps, frames);
    let mut printer = Printer {
        program,
        routine,
        slots,
        attributes,
        stages: Vec::new(),
        delivered: HashSet::new(),
    };
    let mut body = printer.steps(&steps, true) + &printer.deliver_the_rest(&[None]);
    for (mask, outputs) in &routine.poisons {
        let slots = Vec::from_iter(outputs.iter().map(|at| routine.inputs + at));
        body += &match printer.condition(*mask, true) {
            Some((slot, holds)) => format!("poison(f, {slot}, {holds}, &{slots:?}, rows);\n"),
            None => String::new(),
        };
    }
    let (name, count) = (&routine.name, printer.slots.count);
    text.extend(printer.stages);
    *text += &format!(
        "{attributes}\n#[inline(never)]\nfn {name}(frame: &mut [Plane], rows: Rows, ahead: &mut Lookahead) {{\n\
         let f: &mut [Plane; {count}] = frame.first_chunk_mut().unwrap();\n{body}}}\n"
    );
    count
}

impl Printer<'_> {
    /// Only those that always run share the fetching of the next block.
    fn steps(&mut self, steps: &[Step], always_run: bool) -> String {
        let (graph, mut text) = (&self.routine.graph, String::new());
        for step in steps {
            text += &match *step {
                Step::Stage(ref nodes) if always_run => self.stage(nodes, &[]) + "ahead.pause();\n",
                Step::Stage(ref nodes) => self.stage(nodes, &[]),
                Step::Call(id) => {
                    let (Op::Call(callee) | Op::Repeat(callee)) = graph.op(id) else {
                        unreachable!()
                    };
                    let (callee, start) = (&self.program.routines[callee], self.slots.homes[&id]);
                    let call = format!("{}(&mut f[{start}..], rows, ahead);\n", callee.name);
                    let (first, end) =
                        (start + callee.inputs, start + callee.inputs + callee.outputs());
                    self.deliver_the_rest(&[Some(id)])
                        + &match graph
                            .operands(id)
                            .get(callee.inputs)
                            .map(|count| self.slots.homes[count])
                        {
                            Some(count) => format!(
                                "for _ in 0..first_lane(f[{count}][0]) {{\n{call}f.copy_within({first}..{end}, {start});\n}}\n"
                            ),
                            None => call,
                        }
                }
                Step::Arm { condition, holds, ref steps, ref defaults } => {
                    let before = self.deliver_the_rest(&Vec::from_iter(
                        defaults.iter().map(|&(gate, _)| Some(gate)),
                    ));
                    let (slot, holds) = self
                        .condition(condition, holds)
                        .expect("a constant condition picks its arm");
                    format!(
                        "{before}if let Some(rows) = rows_where(&f[{slot}], {holds}, rows) {{\n{}}}\n",
                        self.steps(steps, false)
                    )
                }
            };
        }
        text
    }

    /// The slot of a mask, and the value there that makes it as `holds` says.
    fn condition(&self, mask: Id, holds: bool) -> Option<(usize, bool)> {
        let source = self.routine.graph.source(mask)?;
        Some((self.slots.homes[&source], holds == (source == mask)))
    }

    /// What no stage has computed, such as an input that a call takes as it is.
    fn deliver_the_rest(&mut self, keys: &[Option<Id>]) -> String {
        let mut rest =
            Vec::from_iter(keys.iter().flat_map(|key| &self.slots.deliveries[key]).copied());
        rest.retain(|delivery| !self.delivered.contains(delivery));
        if rest.is_empty() { String::new() } else { self.stage(&[], &rest) }
    }

    /// Writes its function, and gives the call of that.
    fn stage(&mut self, nodes: &[Id], copies: &[(usize, Id)]) -> String {
        let Self { routine, slots, delivered, .. } = self;
        let (graph, mut body, mut known) = (&routine.graph, String::new(), HashSet::new());
        let load = |id: Id, body: &mut String, known: &mut HashSet<Id>| {
            if let Some(source) = graph.source(id).filter(|&source| known.insert(source)) {
                let place = format!("r[{} * ROWS]", slots.homes[&source]);
                let value = if graph.op(source).gives_a_mask() {
                    format!("to_mask({place})")
                } else {
                    place
                };
                *body += &format!("let v{source} = {value};\n");
            }
        };
        let store = |slot: usize, id: Id| match graph.op(id).gives_a_mask() {
            true => format!("r[{slot} * ROWS] = from_mask({});\n", term(graph, id)),
            false => format!("r[{slot} * ROWS] = {};\n", term(graph, id)),
        };
        for &id in nodes {
            graph.operands(id).iter().for_each(|&operand| load(operand, &mut body, &mut known));
            body += &format!("let v{id} = {};\n", expression(graph, id));
            known.insert(id);
            let wanted = slots
                .deliveries
                .values()
                .flatten()
                .filter(|(_, value)| graph.source(*value) == Some(id));
            // A gate that has a default is written only where its arm runs, so no other slot can get it here.
            let has_a_default = slots.deliveries.contains_key(&Some(id));
            let mut stores = Vec::from_iter(
                wanted.copied().filter(|&it| !has_a_default || it == (slots.homes[&id], id)),
            );
            delivered.extend(&stores);
            stores.extend(
                slots
                    .homes
                    .get(&id)
                    .map(|&home| (home, id))
                    .filter(|store| !stores.contains(store)),
            );
            body.extend(stores.into_iter().map(|(slot, value)| store(slot, value)));
        }
        for &(slot, id) in copies {
            load(id, &mut body, &mut known);
            body += &store(slot, id);
        }
        let (name, count) = (format!("{}_stage_{}", routine.name, self.stages.len()), slots.count);
        self.stages.push(format!(
            "{}\n#[inline(never)]\nfn {name}(f: &mut [Plane; {count}], rows: Rows) {{\nfor row in each(rows) {{\nlet r = from_row(f, row);\n{body}}}\n}}\n",
            self.attributes
        ));
        format!("{name}(f, rows);\n")
    }
}
