//! Joins each product that has one use to the sum that it goes into.

use crate::graph::{Node, Routine};
use crate::op::Op;

pub fn fuse(routine: &mut Routine) {
    let (uses, graph) = (routine.uses(), &mut routine.graph);
    for id in (0..uses.len()).filter(|&id| uses[id] > 0) {
        let (Op::Add, &[first, second]) = (graph.op(id), graph.operands(id)) else { continue };
        let product = |term, other| {
            let source = graph
                .source(term)
                .filter(|&it| graph.op(it) == Op::Mul && uses[it] == 1 && uses[term] == 1)?;
            let operands = [graph.operands(source), &[other]].concat();
            Some((source, Node { op: Op::Fma(source != term), operands }))
        };
        // Of two products, the later is the one that the sum would wait for.
        let both = [product(first, second), product(second, first)];
        if let Some((_, fused)) = both.into_iter().flatten().max_by_key(|(source, _)| *source) {
            graph.nodes[id] = fused;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::op::Op;
    use crate::tests::{count, routine};

    #[test]
    fn only_a_product_with_one_use_is_fused() {
        let once = routine("fn f(a: f32, b: f32, c: f32) -> f32 { return c - a * b; }");
        assert_eq!([Op::Fma(true), Op::Mul, Op::Add].map(|op| count(&once, op)), [1, 0, 0]);
        let twice =
            routine("fn f(a: f32, b: f32, c: f32) -> vec2f { return vec2f(c + a * b, a * b); }");
        assert_eq!([Op::Fma(false), Op::Mul, Op::Add].map(|op| count(&twice, op)), [0, 1, 1]);
    }
}
