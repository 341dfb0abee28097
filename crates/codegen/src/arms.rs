//! Finds the nodes that only one side of an `if` needs, so that they can be skipped where no item takes it.

use std::collections::{BTreeMap, HashMap};

use crate::graph::{Id, Routine};
use crate::op::Op;

/// A shorter arm costs less to run than to test.
const FEWEST_NODES: usize = 24;

/// Some nodes, each after its operands.
pub type Region = Vec<Item>;

pub enum Item {
    Node(Id),
    Arm(Arm),
}

/// What is needed only where the `condition` is as `holds` says.
pub struct Arm {
    pub condition: Id,
    pub holds: bool,
    pub region: Region,
    /// The gates that end its region, each with the value that it has if the arm is skipped. So an `if` with no
    /// long `else` costs nothing but its test.
    pub defaults: Vec<(Id, Id)>,
}

/// The number of an `if`, and a side of it.
type Side = (usize, bool);

/// All that the roots reach, but for what is free.
pub fn nest(routine: &Routine) -> Region {
    let graph = &routine.graph;
    // Of each node, the sides that all its uses lie within, from the outside in.
    let mut paths: Vec<Option<Vec<Side>>> = vec![None; graph.nodes.len()];
    routine.roots().for_each(|root| paths[root] = Some(Vec::new()));
    // Of each `if`, what all its gates lie within, and the first of them.
    let mut gates: HashMap<usize, (Vec<Side>, Id)> = HashMap::new();
    for id in (0..paths.len()).rev() {
        let Some(own) = paths[id].clone() else { continue };
        for (at, &operand) in graph.operands(id).iter().enumerate() {
            let mut path = own.clone();
            if let Op::Gate(number) = graph.op(id) {
                let start = graph.starts_of_ifs[number];
                let all = || {
                    (start..=id).filter_map(|it| {
                        Some((paths[it].clone().filter(|_| graph.op(it) == graph.op(id))?, it))
                    })
                };
                let first = || {
                    all()
                        .reduce(|(shared, first), (next, _)| (common(&shared, &next), first))
                        .expect("this is one")
                };
                path = gates.entry(number).or_insert_with(first).0.clone();
                // What the shader computes before an `if` is computed here too.
                path.extend((at > 0 && operand >= start).then_some((number, at == 1)));
            }
            paths[operand] =
                Some(paths[operand].as_ref().map_or(path.clone(), |known| common(known, &path)));
        }
    }
    let is_work = |id: Id| !graph.op(id).is_free() && !matches!(graph.op(id), Op::Input(_));
    let nodes = paths.iter().enumerate().filter_map(|(id, path)| Some((id, path.as_deref()?)));
    region(routine, &gates, nodes.filter(|(id, _)| is_work(*id)).collect())
}

fn common(a: &[Side], b: &[Side]) -> Vec<Side> {
    a.iter().zip(b).take_while(|(a, b)| a == b).map(|(side, _)| *side).collect()
}

fn region(
    routine: &Routine,
    gates: &HashMap<usize, (Vec<Side>, Id)>,
    nodes: Vec<(Id, &[Side])>,
) -> Region {
    let graph = &routine.graph;
    let mut inner: BTreeMap<Side, Vec<(Id, &[Side])>> = BTreeMap::new();
    let mut items = Vec::new();
    for (id, path) in nodes {
        match path.split_first() {
            Some((side, rest)) => inner.entry(*side).or_default().push((id, rest)),
            None => items.push(((id, 1), Item::Node(id))),
        }
    }
    let is_long = |nodes: &[(Id, _)]| {
        nodes.len() >= FEWEST_NODES || nodes.iter().any(|(id, _)| graph.op(*id).is_a_call())
    };
    let long_sides =
        Vec::from_iter(inner.iter().filter(|(_, nodes)| is_long(nodes)).map(|(side, _)| *side));
    for ((number, holds), nodes) in inner {
        let (gate, mut region) = (gates[&number].1, region(routine, gates, nodes));
        if !long_sides.contains(&(number, holds)) {
            items.extend(region.into_iter().map(|item| ((item.nodes()[0], 1), item)));
            continue;
        }
        let is_own_gate =
            |id| graph.op(id) == Op::Gate(number) && !long_sides.contains(&(number, !holds));
        let own = Vec::from_iter(
            items
                .extract_if(.., |((id, rank), _)| *rank == 1 && is_own_gate(*id))
                .map(|((id, _), _)| id),
        );
        region.extend(own.iter().map(|&id| Item::Node(id)));
        let defaults =
            own.iter().map(|&id| (id, graph.operands(id)[1 + usize::from(holds)])).collect();
        items.push((
            (gate, 0),
            Item::Arm(Arm { condition: graph.operands(gate)[0], holds, region, defaults }),
        ));
    }
    items.sort_by_key(|(place, _)| *place);
    items.into_iter().map(|(_, item)| item).collect()
}

impl Item {
    /// It, or all within it.
    pub fn nodes(&self) -> Vec<Id> {
        match self {
            Self::Node(id) => vec![*id],
            Self::Arm(arm) => arm.region.iter().flat_map(Self::nodes).collect(),
        }
    }

    /// The nodes that it reads, which include any of its own.
    pub fn reads(&self, routine: &Routine) -> Vec<Id> {
        let graph = &routine.graph;
        match self {
            Self::Node(id) => {
                graph.operands(*id).iter().filter_map(|&it| graph.source(it)).collect()
            }
            Self::Arm(arm) => arm
                .region
                .iter()
                .flat_map(|item| item.reads(routine))
                .chain(graph.source(arm.condition))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{long, routine};

    #[test]
    fn an_arm_has_what_only_its_side_needs_if_that_is_much() {
        let arms = |body: &str| {
            let region = nest(&routine(&format!("fn f(x: f32, y: f32) -> f32 {{ {body} }}")));
            let arm = |item: &Item| {
                if let Item::Arm(arm) = item { Some((arm.holds, item.nodes().len())) } else { None }
            };
            Vec::from_iter(region.iter().filter_map(arm))
        };
        let (much, little) = (long("x", 30), long("y", 5));
        assert_eq!(arms(&format!("if x < y {{ return {little}; }} return {much};")), [(false, 31)]);
        assert_eq!(arms(&format!("let z = {much}; if x < y {{ return z; }} return y;")), []);
        assert_eq!(
            arms(&format!("var z = y; if x < y {{ z = {much}; }} return y / z;")),
            [(true, 31)]
        );
        let steps = format!("var z = x; {}", format!("z = {};", long("z", 20)).repeat(10));
        let test = format!("var b = y < 1.0; if x < y {{ {steps} b = z < y; }} return f32(b);");
        assert_eq!(arms(&test), [(true, 203)]);
    }
}
