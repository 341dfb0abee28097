//! WGSL's built-in functions, and its products of matrices.

use naga::BinaryOperator::{Add, Multiply, Subtract};
use naga::MathFunction as Math;
use naga::ScalarKind::{Float, Sint, Uint};

use super::{Lowering, Value};
use crate::graph::Rules;
use crate::op::Op;

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, function: Math, arguments: &[Value]) -> Option<Value> {
        let kind = arguments[0].kind()?;
        let op = match (function, kind, arguments) {
            (Math::Dot, _, [a, b]) => return self.combination(a.items(), b.items()),
            (Math::Transpose, _, [matrix]) => return Some(transposed(matrix)),
            (Math::Cross, _, [a, b]) => {
                let turned = |v: &Value, by: usize| {
                    Value::List((0..3).map(|at| v.items()[(at + by) % 3].clone()).collect())
                };
                let first = self.binary(Multiply, &turned(a, 1), &turned(b, 2))?;
                let second = self.binary(Multiply, &turned(a, 2), &turned(b, 1))?;
                return self.binary(Subtract, &first, &second);
            }
            (Math::Clamp, _, [value, low, high]) => {
                let raised = self.builtin(Math::Max, &[value.clone(), low.clone()])?;
                return self.builtin(Math::Min, &[raised, high.clone()]);
            }
            (Math::Fma, _, [a, b, c]) => match self.graph.rules {
                Rules::Exact { fuses: true } | Rules::Fast { fuses: true } => Op::Fma(false),
                _ => {
                    return self
                        .binary(Multiply, a, b)
                        .and_then(|product| self.binary(Add, &product, c));
                }
            },
            (Math::Abs, Float, _) => Op::Abs,
            (Math::Sqrt, ..) => Op::Sqrt,
            (Math::InverseSqrt, ..) => Op::InverseSqrt,
            (Math::Floor, ..) => Op::Floor,
            (Math::Min, Float, _) => Op::Min,
            (Math::Max, Float, _) => Op::Max,
            (Math::Min, Uint, _) => Op::Least,
            (Math::Max, Uint, _) => Op::Greatest,
            (Math::Min, Sint, _) => Op::LeastSigned,
            (Math::Max, Sint, _) => Op::GreatestSigned,
            _ => return None,
        };
        Some(self.each(op, kind, &Vec::from_iter(arguments)))
    }

    pub(super) fn matrix_product(&mut self, a: &Value, b: &Value) -> Option<Value> {
        match (a.rank(), b.rank()) {
            (2, 1) => self.combination(a.items(), b.items()),
            (1, 2) => self.matrix_product(&transposed(b), a),
            _ => b
                .items()
                .iter()
                .map(|column| self.matrix_product(a, column))
                .collect::<Option<_>>()
                .map(Value::List),
        }
    }

    /// The sum of the `terms`, each times its weight, from the first on.
    fn combination(&mut self, terms: &[Value], weights: &[Value]) -> Option<Value> {
        let mut sum = self.binary(Multiply, &terms[0], &weights[0])?;
        for (term, weight) in terms.iter().zip(weights).skip(1) {
            let product = self.binary(Multiply, term, weight)?;
            sum = self.binary(Add, &sum, &product)?;
        }
        Some(sum)
    }
}

fn transposed(matrix: &Value) -> Value {
    let row = |at: usize| {
        Value::List(matrix.items().iter().map(|column| column.items()[at].clone()).collect())
    };
    Value::List((0..matrix.items()[0].items().len()).map(row).collect())
}
