//! Gives a slot of the frame to each value that passes from one stage to another.
//!
//! A frame holds a routine's inputs, its outputs, its scratch, and a frame for each call that it makes.

use std::collections::{BTreeMap, HashMap};

use crate::graph::{Id, Program, Routine};
use crate::op::Op;
use crate::stages::Step;

pub struct Slots {
    /// Where each value waits. That of a call is the start of its frame.
    pub homes: HashMap<Id, usize>,
    /// Values that are wanted in a certain slot: by a call, by a gate as its default, or with no key as outputs.
    pub deliveries: BTreeMap<Option<Id>, Vec<(usize, Id)>>,
    pub count: usize,
}

/// `frames` has the size of each earlier routine's.
pub fn assign(program: &Program, routine: &Routine, steps: &[Step], frames: &[usize]) -> Slots {
    let (graph, mut homes, mut deliveries) = (&routine.graph, HashMap::new(), BTreeMap::new());
    let (mut line, mut defaults) = (Vec::new(), Vec::new());
    flatten(routine, steps, &mut line, &mut defaults);
    line.push((Vec::new(), routine.roots().filter_map(|id| graph.source(id)).collect()));

    let mut count = routine.inputs + routine.outputs.len();
    deliveries
        .insert(None, Vec::from_iter((routine.inputs..).zip(routine.outputs.iter().copied())));
    for (id, uses) in routine.uses().into_iter().enumerate() {
        match graph.op(id) {
            _ if uses == 0 => {}
            Op::Input(at) => _ = homes.insert(id, at),
            Op::Call(callee) | Op::Repeat(callee) => {
                let arguments =
                    graph.operands(id)[..program.routines[callee].inputs].iter().copied();
                deliveries.insert(Some(id), Vec::from_iter((count..).zip(arguments)));
                homes.insert(id, count);
                count += frames[callee];
            }
            Op::Result(at) => {
                let call = graph.operands(id)[0];
                // A loop's results are the inputs of the turn that would be next.
                let first = if let Op::Call(callee) = graph.op(call) {
                    program.routines[callee].inputs
                } else {
                    0
                };
                homes.insert(id, homes[&call] + first + at);
            }
            _ => {}
        }
    }
    // A value that is delivered can wait there, unless a loop will write over it.
    for (call, wanted) in &deliveries {
        for &(slot, id) in
            wanted.iter().filter(|_| call.is_none_or(|call| matches!(graph.op(call), Op::Call(_))))
        {
            if !graph.op(id).is_free() {
                homes.entry(id).or_insert(slot);
            }
        }
    }

    let last_reads: HashMap<Id, usize> = line
        .iter()
        .enumerate()
        .flat_map(|(at, (_, reads))| reads.iter().map(move |&id| (id, at)))
        .collect();
    // A gate's default waits in the gate's own slot, unless something reads it once the arm has written there.
    for &(gate, default, end) in defaults.iter().rev() {
        let slot = *homes.entry(gate).or_insert_with(|| {
            count += 1;
            count - 1
        });
        deliveries.insert(Some(gate), vec![(slot, default)]);
        if !graph.op(default).is_free() && last_reads[&default] < end {
            homes.entry(default).or_insert(slot);
        }
    }

    // Until it is written, an output is scratch too. The fewer planes a block touches, the more stay in cache.
    let births: HashMap<Id, usize> = line
        .iter()
        .enumerate()
        .flat_map(|(at, (nodes, _))| nodes.iter().map(move |&id| (id, at)))
        .collect();
    let first_write = |slot: usize| {
        let values = deliveries.values().flatten().filter(|(own, _)| *own == slot);
        values
            .map(|&(_, id)| graph.source(id).and_then(|it| births.get(&it).copied()).unwrap_or(0))
            .min()
            .unwrap_or(0)
    };
    let mut free = Vec::from_iter(
        (routine.inputs..).take(routine.outputs.len()).map(|slot| (slot, first_write(slot))),
    );
    let mut taken = Vec::new();
    for (at, (nodes, _)) in line.iter().enumerate() {
        for &id in nodes.iter().filter(|id| last_reads[id] > at) {
            homes.entry(id).or_insert_with(|| {
                let fitting = free
                    .iter()
                    .enumerate()
                    .rev()
                    .filter(|(_, (_, until))| *until > last_reads[&id]);
                let found = fitting.min_by_key(|(_, (_, until))| *until).map(|(place, _)| place);
                let (slot, until) = found.map_or((count, usize::MAX), |place| free.remove(place));
                count = count.max(slot + 1);
                taken.push((last_reads[&id], (slot, until)));
                slot
            });
        }
        // Only from the next stage on. A select that is stored over its own operand becomes a masked store, which is slow.
        free.extend(taken.extract_if(.., |(last, _)| *last <= at).map(|(_, slot)| slot));
    }
    Slots { homes, deliveries, count }
}

/// What each step computes and reads, in the order that they run. Each gate's default comes with its arm's end.
fn flatten(
    routine: &Routine,
    steps: &[Step],
    line: &mut Vec<(Vec<Id>, Vec<Id>)>,
    all_defaults: &mut Vec<(Id, Id, usize)>,
) {
    let graph = &routine.graph;
    let reads = |nodes: &[Id]| {
        Vec::from_iter(
            nodes.iter().flat_map(|&id| graph.operands(id)).filter_map(|&it| graph.source(it)),
        )
    };
    for step in steps {
        match step {
            Step::Stage(nodes) => line.push((nodes.clone(), reads(nodes))),
            Step::Call(id) => line.push((Vec::new(), reads(&[*id]))),
            Step::Arm { condition, steps, defaults, .. } => {
                line.push((Vec::new(), graph.source(*condition).into_iter().collect()));
                flatten(routine, steps, line, all_defaults);
                all_defaults
                    .extend(defaults.iter().map(|&(gate, default)| (gate, default, line.len())));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arms::nest;
    use crate::stages::cut;
    use crate::tests::{long, routine};

    #[test]
    fn a_chain_takes_turns_between_two_slots() {
        let routine = routine(&format!("fn f(x: f32) -> f32 {{ return {}; }}", long("x", 20)));
        let steps = cut(&routine, nest(&routine), 1);
        assert_eq!(assign(&Program::default(), &routine, &steps, &[]).count, 1 + 1 + 2);
    }
}
