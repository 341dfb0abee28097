//! Cuts a region into stages, each of which is a loop over a block's vectors.
//!
//! An operation on one vector is a long chain of steps that wait for each other. In a short loop, a CPU sees
//! several turns at once, and fills each wait with another vector's steps.

use std::collections::HashMap;

use crate::arms::{Arm, Item, Region};
use crate::graph::{Id, Routine};
use crate::op::Op;

pub enum Step {
    Stage(Vec<Id>),
    Call(Id),
    Arm { condition: Id, holds: bool, steps: Vec<Step>, defaults: Vec<(Id, Id)> },
}

/// Each node runs as late as it can. No chain within a stage takes more than so many `cycles`.
pub fn cut(routine: &Routine, region: Region, cycles: usize) -> Vec<Step> {
    let graph = &routine.graph;
    let owners: HashMap<Id, usize> = region
        .iter()
        .enumerate()
        .flat_map(|(at, item)| item.nodes().into_iter().map(move |id| (id, at)))
        .collect();
    // Both count back from the end. Stages are even, and what runs between two is odd.
    let mut due = vec![(0, 0); region.len()];
    let mut places = vec![0; region.len()];
    for (at, item) in region.iter().enumerate().rev() {
        let (stage, time) = due[at];
        let start = match *item {
            Item::Node(id) if !graph.op(id).is_a_call() => {
                let latency = graph.op(id).latency();
                if time > 0 && time + latency > cycles {
                    (stage + 2, latency)
                } else {
                    (stage, time + latency)
                }
            }
            _ => (stage + 2, 0),
        };
        let is_between = !matches!(*item, Item::Node(id) if !graph.op(id).is_a_call());
        places[at] = start.0 - usize::from(is_between);
        for owner in
            item.reads(routine).iter().filter_map(|id| owners.get(id)).filter(|&&owner| owner != at)
        {
            due[*owner] = due[*owner].max(start);
        }
    }

    let mut items = Vec::from_iter(places.into_iter().zip(region));
    items.sort_by_key(|(place, _)| std::cmp::Reverse(*place));
    let (mut steps, mut last) = (Vec::new(), None);
    for (place, item) in items {
        match (item, steps.last_mut()) {
            (Item::Arm(Arm { condition, holds, region, defaults }), _) => steps.push(Step::Arm {
                condition,
                holds,
                steps: cut(routine, region, cycles),
                defaults,
            }),
            (Item::Node(id), _) if graph.op(id).is_a_call() => steps.push(Step::Call(id)),
            // It lies where its call has left it.
            (Item::Node(id), _) if matches!(graph.op(id), Op::Result(_)) => continue,
            (Item::Node(id), Some(Step::Stage(nodes))) if last == Some(place) => nodes.push(id),
            (Item::Node(id), _) => steps.push(Step::Stage(vec![id])),
        }
        last = Some(place);
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arms::nest;
    use crate::tests::{long, routine};

    #[test]
    fn a_chain_is_cut_into_equal_stages_from_its_end() {
        let routine = routine(&format!("fn f(x: f32) -> f32 {{ return {}; }}", long("x", 7)));
        let lengths = |cycles| {
            let steps = cut(&routine, nest(&routine), cycles).into_iter();
            Vec::from_iter(
                steps.map(|step| if let Step::Stage(nodes) = step { nodes.len() } else { 0 }),
            )
        };
        assert_eq!(lengths(3 * Op::Sqrt.latency()), [1, 3, 3]);
        assert_eq!(lengths(1000), [7]);
    }
}
