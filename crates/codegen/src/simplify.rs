//! Rewrites each node as it is made, so that a graph never holds what it has no need of.
//!
//! A shader ORs the bits of NaN into its steps, to keep a GPU's compiler from regrouping them. Rust
//! regroups nothing, so only the ORs on the outputs stay, as one mask.

use crate::graph::{Graph, Id, Rules};
use crate::op::Op::{self, *};

impl Graph {
    /// The simplest node that has this value.
    pub fn make(&mut self, op: Op, operands: &[Id]) -> Id {
        let mut operands = operands.to_vec();
        if let Some(values) = operands.iter().map(|&id| self.value(id)).collect::<Option<Vec<_>>>()
            && let Some(bits) =
                op.apply(self.width, [0, 1, 2].map(|at| values.get(at).map_or(0, |it| *it)))
        {
            let is_a_mask = op.gives_a_mask()
                || (matches!(op, Select | Gate(_)) && self.is_a_mask(operands[1]));
            return if is_a_mask { self.flag(bits == 1) } else { self.bits(bits) };
        }
        if matches!(op, Select | Gate(_)) {
            return self.choice(op, operands[0], operands[1], operands[2]);
        }
        if self.rules == Rules::Literal {
            return self.insert(op, &operands);
        }
        if op.commutes() {
            // Constants come last.
            operands.sort_by_key(|&id| (self.value(id).is_some(), id));
        }
        if let (Or, &[a, b]) = (op, &operands[..])
            && let Some(id) = self.nan_or(a, b).or_else(|| self.nan_or(b, a))
        {
            return id;
        }
        if operands.iter().any(|&id| self.op(id) == Poisoned) {
            let bare = Vec::from_iter(operands.iter().map(|&id| self.unpoisoned(id).0));
            let result = self.make(op, &bare);
            // A change of sign may be all that lies between a result and an output.
            let changes_a_sign =
                matches!(op, Neg | Abs) || (op == Mul && bare.iter().any(|&id| self.is_a_sign(id)));
            let masks = Vec::from_iter(operands.iter().filter_map(|&id| self.unpoisoned(id).1));
            return if changes_a_sign {
                self.insert(Poisoned, &[result, masks[0]])
            } else {
                result
            };
        }
        let simpler = match operands[..] {
            [a] => self.unary(op, a),
            [a, b] => self.of_floats(op, a, b).or_else(|| self.of_bits(op, a, b)),
            [a, b, c] if matches!(op, Fma(_)) => self.fma(op, a, b, c),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.insert(op, &operands))
    }

    /// What each number is after the `if` that has this `number`, from what it is after either side.
    ///
    /// Only a gate keeps work within its side, and a gate carries no mask. So a mask that took much work passes
    /// through as 0 or 1. The gates are made together, since an arm ends at the first of them.
    pub fn merge(&mut self, number: usize, condition: Id, mut sides: Vec<[Id; 2]>) -> Vec<Id> {
        /// More than the right side of most `&&` has, which is seldom skipped.
        const MUCH_WORK: usize = 128;
        let far = self.starts_of_ifs[number] + MUCH_WORK;
        let is_late_mask = |id: Id| id >= far && self.is_a_mask(id) && self.value(id).is_none();
        let masks =
            Vec::from_iter((0..sides.len()).filter(|&at| sides[at].into_iter().any(is_late_mask)));
        let [zero, one] = [0, 1].map(|bits| self.bits(bits));
        for &at in &masks {
            sides[at] = sides[at].map(|mask| self.make(Select, &[mask, one, zero]));
        }
        let gate = |[yes, no]: [Id; 2]| self.make(Gate(number), &[condition, yes, no]);
        let mut merged = Vec::from_iter(sides.into_iter().map(gate));
        for at in masks {
            merged[at] = self.make(Same, &[merged[at], one]);
        }
        merged
    }

    /// With the mask of its NaN, if it has one.
    pub fn unpoisoned(&self, id: Id) -> (Id, Option<Id>) {
        match (self.op(id), self.operands(id)) {
            (Poisoned, &[value, mask]) => (value, Some(mask)),
            _ => (id, None),
        }
    }

    fn is_a_mask(&self, id: Id) -> bool {
        self.op(id).gives_a_mask()
    }

    /// The operand of `id`, if it is an `op` of one.
    fn inside(&self, op: Op, id: Id) -> Option<Id> {
        (self.op(id) == op).then(|| self.operands(id)[0])
    }

    fn number(&self, id: Id) -> Option<f64> {
        self.value(id).map(|bits| self.width.float(bits))
    }

    fn unary(&mut self, op: Op, a: Id) -> Option<Id> {
        match (op, self.op(a)) {
            (Neg, Neg) | (Not, Not) => Some(self.operands(a)[0]),
            (Abs, Neg | Abs) => Some(self.make(Abs, &[self.operands(a)[0]])),
            (InverseSqrt, _) => {
                let operands = [self.float(1.0), self.make(Sqrt, &[a])];
                Some(self.make(Div, &operands))
            }
            _ => None,
        }
    }

    fn of_floats(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        match (op, self.number(b)) {
            (Add, Some(0.0)) | (Mul | Div, Some(1.0)) => return Some(a),
            (Mul, Some(0.0)) => return Some(self.float(0.0)),
            (Mul, Some(-1.0)) => return Some(self.make(Neg, &[a])),
            (Min | Max, _) if a == b => return Some(a),
            (Mul | Div, _) => {}
            _ => return None,
        }
        // With negation outside, equal products are one node, and a sum takes the sign for nothing.
        if let (x, y) = (self.inside(Neg, a), self.inside(Neg, b))
            && x.or(y).is_some()
        {
            let size = self.make(op, &[x.unwrap_or(a), y.unwrap_or(b)]);
            return Some(if x.and(y).is_some() { size } else { self.make(Neg, &[size]) });
        }
        match (op, self.sign_of(a), self.sign_of(b)) {
            (Mul, Some(x), Some(y)) => {
                let operands = [self.make(Xor, &[x, y]), self.float(1.0)];
                Some(self.make(Or, &operands))
            }
            (Mul, Some(sign), None) => Some(self.make(Xor, &[b, sign])),
            (Mul, None, Some(sign)) => Some(self.make(Xor, &[a, sign])),
            _ => None,
        }
    }

    fn is_a_sign(&self, id: Id) -> bool {
        self.sign_of(id).is_some()
    }

    /// The sign bit of `id`, if that is 1 or −1 by the way it was made.
    fn sign_of(&self, id: Id) -> Option<Id> {
        let (Or, &[sign, one]) = (self.op(id), self.operands(id)) else { return None };
        (self.number(one) == Some(1.0) && self.lies_within(sign, self.width.sign_bit()))
            .then_some(sign)
    }

    /// Whether it is known to have no bit but these.
    fn lies_within(&self, id: Id, bits: u64) -> bool {
        match (self.op(id), self.operands(id)) {
            (Constant(own), _) => own & !bits == 0,
            (And, &[_, mask]) => self.value(mask).is_some_and(|mask| mask & !bits == 0),
            (Xor | GreatestSize, all) => all.iter().all(|&it| self.lies_within(it, bits)),
            _ => false,
        }
    }

    fn fma(&mut self, op: Op, a: Id, b: Id, c: Id) -> Option<Id> {
        let is_trivial = |id| self.number(id).is_some_and(|x| x == 0.0 || x.abs() == 1.0);
        if !(is_trivial(a) || is_trivial(b) || self.number(c) == Some(0.0)) {
            return None;
        }
        let product = self.make(Mul, &[a, b]);
        let product = if op == Fma(true) { self.make(Neg, &[product]) } else { product };
        Some(self.make(Add, &[product, c]))
    }

    fn of_bits(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        let exponents = self.width.of_float(f64::INFINITY);
        Some(match (op, self.value(b)) {
            (Or | Xor | Plus | Minus | Greatest | GreatestSize | Either, Some(0)) => a,
            (ShiftLeft | ShiftRight | ShiftRightSigned, Some(0)) | (Times | Both, Some(1)) => a,
            (And | Times | Both | Least, Some(0)) | (Either, Some(1)) => b,
            (And | Or | Least, _) if a == b => a,
            // A change of sign leaves the exponent alone.
            (And, Some(bits)) if bits == exponents && self.op(a) == Xor => {
                let &[x, y] = self.operands(a) else { return None };
                let (_, size) = [(x, y), (y, x)]
                    .into_iter()
                    .find(|&(sign, _)| self.lies_within(sign, self.width.sign_bit()))?;
                self.make(And, &[size, b])
            }
            (Same, Some(0)) => self.inside(NanBits, a).map(|mask| self.make(Not, &[mask]))?,
            (Greatest, _) if [a, b].iter().all(|&it| self.lies_within(it, exponents)) => {
                self.make(GreatestSize, &[a, b])
            }
            // A tree of these is a set, to which a member adds nothing.
            (Greatest | GreatestSize | Both | Either, _) if self.holds(op, a, b) => a,
            (Greatest | GreatestSize | Both | Either, _) if self.holds(op, b, a) => b,
            _ => return None,
        })
    }

    fn holds(&self, op: Op, tree: Id, member: Id) -> bool {
        tree == member
            || (self.op(tree) == op
                && self.operands(tree).iter().any(|&it| self.holds(op, it, member)))
    }

    /// The mask of `id`, if that is the bits of NaN or zero.
    fn nan_mask(&mut self, id: Id) -> Option<Id> {
        match self.value(id) {
            Some(bits) => [0, self.width.nan_bits()].contains(&bits).then(|| self.flag(bits != 0)),
            None => self.inside(NanBits, id),
        }
    }

    fn nan_or(&mut self, value: Id, bits: Id) -> Option<Id> {
        if self.value(bits) == Some(0) {
            return Some(value);
        }
        let mask = self.inside(NanBits, bits)?;
        if let Some(own) = self.inside(NanBits, value) {
            let either = self.make(Either, &[own, mask]);
            return Some(self.make(NanBits, &[either]));
        }
        let (value, own) = self.unpoisoned(value);
        let mask = own.map_or(mask, |own| self.make(Either, &[own, mask]));
        Some(self.insert(Poisoned, &[value, mask]))
    }

    fn choice(&mut self, op: Op, condition: Id, yes: Id, no: Id) -> Id {
        if let Some(holds) = self.value(condition) {
            return if holds == 1 { yes } else { no };
        }
        if yes == no {
            return yes;
        }
        if self.is_a_mask(yes) {
            return self.choice_of_masks(condition, yes, no);
        }
        if self.rules == Rules::Literal {
            return self.insert(op, &[condition, yes, no]);
        }
        if let Some(inner) = self.inside(Not, condition) {
            return self.choice(op, inner, no, yes);
        }
        if let (Some(yes), Some(no)) = (self.nan_mask(yes), self.nan_mask(no)) {
            let mask = self.choice(op, condition, yes, no);
            return self.make(NanBits, &[mask]);
        }
        match (self.unpoisoned(yes), self.unpoisoned(no)) {
            ((_, None), (_, None)) => self.insert(op, &[condition, yes, no]),
            ((yes, first), (no, second)) => {
                let [first, second] =
                    [first, second].map(|mask| mask.unwrap_or_else(|| self.flag(false)));
                let operands = [
                    self.choice(op, condition, yes, no),
                    self.choice(op, condition, first, second),
                ];
                self.insert(Poisoned, &operands)
            }
        }
    }

    fn choice_of_masks(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        let otherwise = self.make(Not, &[condition]);
        match (self.value(yes), self.value(no)) {
            (Some(1), _) => self.make(Either, &[condition, no]),
            (_, Some(1)) => self.make(Either, &[otherwise, yes]),
            _ => {
                let sides = [self.make(Both, &[condition, yes]), self.make(Both, &[otherwise, no])];
                self.make(Either, &sides)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::op::Width;

    fn graph() -> (Graph, [Id; 2]) {
        let mut graph = Graph::new(Width::Single, Rules::Fast { fuses: true });
        let inputs = [0, 1].map(|at| graph.insert(Input(at), &[]));
        (graph, inputs)
    }

    #[test]
    fn equal_products_are_one_node_whatever_their_order_and_signs() {
        let (mut graph, [x, y]) = graph();
        let [minus_x, minus_y] = [x, y].map(|id| graph.make(Neg, &[id]));
        assert_eq!(graph.make(Mul, &[minus_y, minus_x]), graph.make(Mul, &[x, y]));
    }

    #[test]
    fn a_product_with_a_sign_is_an_xor() {
        let (mut graph, [x, y]) = graph();
        let [top, one] = [graph.bits(1 << 31), graph.float(1.0)];
        let bit = graph.make(And, &[y, top]);
        let sign = graph.make(Or, &[one, bit]);
        assert_eq!(graph.make(Mul, &[sign, x]), graph.make(Xor, &[x, bit]));
    }

    #[test]
    fn the_bits_of_nan_are_dropped_from_a_step_and_kept_on_a_result() {
        let (mut graph, [x, y]) = graph();
        let operands = [graph.make(Less, &[x, y]), graph.bits(0x7fc0_0000), graph.bits(0)];
        let bits = graph.make(Select, &operands);
        let once = graph.make(Or, &[x, bits]);
        assert_eq!(graph.make(Or, &[bits, once]), once);
        assert_eq!(graph.unpoisoned(once), (x, Some(operands[0])));
        assert_eq!(graph.make(Add, &[once, y]), graph.make(Add, &[x, y]));
    }
}
