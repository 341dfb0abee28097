//! Expressions, and WGSL's operators.

use naga::ScalarKind::{self, Bool, Float, Sint, Uint};
use naga::{
    BinaryOperator as Binary, Expression, Handle, Literal, RelationalFunction, TypeInner,
    UnaryOperator,
};

use super::{Frame, Lowering, Value};
use crate::Result;
use crate::op::Op::{self, *};
use crate::source::Layer;

impl<'a> Lowering<'a> {
    pub(super) fn value(&mut self, frame: &Frame<'a>, handle: Handle<Expression>) -> Result<Value> {
        if let Some(known) = &frame.values[handle.index()] {
            return Ok(known.clone());
        }
        let (expressions, layer) = (&frame.function.expressions, frame.layer);
        let refusal = |what| layer.refusal(what, expressions.get_span(handle));
        let mut of = |operand| self.value(frame, operand);
        let value = match expressions[handle] {
            Expression::FunctionArgument(at) => Some(frame.arguments[at as usize].clone()),
            Expression::LocalVariable(variable) => {
                Some(Value::Pointer(frame.base + variable.index(), Vec::new()))
            }
            // A constant that an overlay replaces has been made one.
            Expression::GlobalVariable(variable) => {
                let name =
                    layer.module.global_variables[variable].name.as_deref().unwrap_or_default();
                self.source
                    .constant(name)
                    .and_then(|(layer, constant)| self.constant(layer, constant.init))
            }
            Expression::Load { pointer } => Some(match of(pointer)? {
                Value::Pointer(place, path) => self.part(place, &path).clone(),
                constant => constant,
            }),
            Expression::AccessIndex { base, index } => member(of(base)?, index as usize),
            Expression::Access { base, index } => {
                let (base, index) = (of(base)?, of(index)?.numbers()[0]);
                member(
                    base,
                    self.graph.value(index).ok_or_else(|| refusal("an index that varies"))?
                        as usize,
                )
            }
            Expression::Compose { ty, ref components } => Some(compose(
                layer,
                ty,
                components.iter().map(|&it| of(it)).collect::<Result<_>>()?,
            )),
            Expression::Splat { size, value } => Some(of(value)?.repeated(size as usize)),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = of(vector)?;
                Some(Value::List(
                    pattern[..size as usize]
                        .iter()
                        .map(|&at| vector.items()[at as usize].clone())
                        .collect(),
                ))
            }
            Expression::Unary { op, expr } => of(expr).map(|value| self.unary(op, &value))?,
            Expression::Binary { op, left, right } => {
                let (left, right) = (of(left)?, of(right)?);
                self.binary(op, &left, &right)
            }
            Expression::Select { condition, accept, reject } => {
                let (condition, yes, no) = (of(condition)?, of(accept)?, of(reject)?);
                yes.kind().map(|kind| self.each(Select, kind, &[&condition, &yes, &no]))
            }
            Expression::Relational {
                fun: fun @ (RelationalFunction::All | RelationalFunction::Any),
                argument,
            } => {
                let (masks, op) =
                    (of(argument)?, if fun == RelationalFunction::All { Both } else { Either });
                masks.items().iter().cloned().reduce(|a, b| self.each(op, Bool, &[&a, &b]))
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let arguments = [Some(arg), arg1, arg2]
                    .into_iter()
                    .flatten()
                    .map(of)
                    .collect::<Result<Vec<_>>>()?;
                self.builtin(fun, &arguments)
            }
            Expression::As { expr, target } => {
                of(expr).map(|value| self.cast(&value, target.kind, true))?
            }
            Expression::Bitcast { expr, ty } => {
                let (value, kind) = (of(expr)?, layer.module.types[ty].inner.scalar_kind());
                kind.and_then(|kind| self.cast(&value, kind, false))
            }
            ref leaf => self.leaf(layer, leaf),
        };
        value.ok_or_else(|| refusal("this expression"))
    }

    fn constant(&mut self, layer: &Layer, handle: Handle<Expression>) -> Option<Value> {
        match layer.module.global_expressions[handle] {
            Expression::Compose { ty, ref components } => Some(compose(
                layer,
                ty,
                components.iter().map(|&it| self.constant(layer, it)).collect::<Option<_>>()?,
            )),
            Expression::Splat { size, value } => {
                Some(self.constant(layer, value)?.repeated(size as usize))
            }
            ref leaf => self.leaf(layer, leaf),
        }
    }

    fn leaf(&mut self, layer: &Layer, expression: &Expression) -> Option<Value> {
        let graph = &mut self.graph;
        Some(match *expression {
            Expression::Literal(Literal::F32(value)) => {
                Value::Number(graph.float(value.into()), Float)
            }
            Expression::Literal(Literal::F64(value)) => Value::Number(graph.float(value), Float),
            Expression::Literal(Literal::U32(value)) => {
                Value::Number(graph.bits(value.into()), Uint)
            }
            Expression::Literal(Literal::U64(value)) => Value::Number(graph.bits(value), Uint),
            Expression::Literal(Literal::I32(value)) => {
                Value::Number(graph.bits(i64::from(value) as u64), Sint)
            }
            Expression::Literal(Literal::I64(value)) => {
                Value::Number(graph.bits(value as u64), Sint)
            }
            Expression::Literal(Literal::Bool(holds)) => Value::Number(graph.flag(holds), Bool),
            Expression::Constant(constant) => {
                self.constant(layer, layer.module.constants[constant].init)?
            }
            Expression::ZeroValue(ty) => self.zero(layer, ty)?,
            _ => return None,
        })
    }

    /// `op` on the like numbers of its operands, with results of this `kind`.
    pub(super) fn each(&mut self, op: Op, kind: ScalarKind, operands: &[&Value]) -> Value {
        Value::zip(operands, &mut |ids| Value::Number(self.graph.make(op, ids), kind))
    }

    pub(super) fn whole(&mut self, bits: u64) -> Value {
        Value::Number(self.graph.bits(bits), Uint)
    }

    pub(super) fn float(&mut self, value: f64) -> Value {
        Value::Number(self.graph.float(value), Float)
    }

    fn unary(&mut self, op: UnaryOperator, value: &Value) -> Option<Value> {
        let [zeros, ones] = [0, u64::MAX].map(|bits| self.whole(bits));
        Some(match (op, value.kind()?) {
            (UnaryOperator::Negate, Float) => self.each(Neg, Float, &[value]),
            (UnaryOperator::Negate, kind) => self.each(Minus, kind, &[&zeros, value]),
            (UnaryOperator::LogicalNot, _) => self.each(Not, Bool, &[value]),
            (UnaryOperator::BitwiseNot, kind) => self.each(Xor, kind, &[value, &ones]),
        })
    }

    pub(super) fn binary(&mut self, operator: Binary, a: &Value, b: &Value) -> Option<Value> {
        let kind = a.kind()?;
        let op = match (operator, kind) {
            (Binary::Multiply, _) if a.rank() + b.rank() > 2 => return self.matrix_product(a, b),
            (Binary::Greater, _) => return self.binary(Binary::Less, b, a),
            (Binary::GreaterEqual, _) => return self.binary(Binary::LessEqual, b, a),
            (Binary::NotEqual, _) => {
                return self.binary(Binary::Equal, a, b).map(|it| self.each(Not, Bool, &[&it]));
            }
            (Binary::LessEqual, Sint | Uint) => {
                return self.binary(Binary::Less, b, a).map(|it| self.each(Not, Bool, &[&it]));
            }
            (Binary::Subtract, Float) => {
                let negated = self.each(Neg, Float, &[b]);
                return self.binary(Binary::Add, a, &negated);
            }
            (Binary::Equal, Bool) => {
                let negated = self.each(Not, Bool, &[b]);
                return Some(self.each(Select, Bool, &[a, b, &negated]));
            }
            (Binary::ShiftLeft | Binary::ShiftRight, _) => {
                let most = self.whole((self.graph.width.bits() - 1).into());
                let op = [[ShiftRight, ShiftRightSigned][usize::from(kind == Sint)], ShiftLeft];
                let by = self.each(And, Uint, &[b, &most]);
                return Some(self.each(
                    op[usize::from(operator == Binary::ShiftLeft)],
                    kind,
                    &[a, &by],
                ));
            }
            (Binary::Divide, Uint) => {
                let one = self.whole(1);
                let divisor = self.each(Greatest, Uint, &[b, &one]);
                return Some(self.each(Quotient, Uint, &[a, &divisor]));
            }
            (Binary::Add, Float) => Add,
            (Binary::Multiply, Float) => Mul,
            (Binary::Divide, Float) => Div,
            (Binary::Less, Float) => Less,
            (Binary::LessEqual, Float) => AtMost,
            (Binary::Equal, Float) => Equal,
            (Binary::And | Binary::LogicalAnd, Bool) => Both,
            (Binary::InclusiveOr | Binary::LogicalOr, Bool) => Either,
            (Binary::Add, _) => Plus,
            (Binary::Subtract, _) => Minus,
            (Binary::Multiply, _) => Times,
            (Binary::And, _) => And,
            (Binary::InclusiveOr, _) => Or,
            (Binary::ExclusiveOr, _) => Xor,
            (Binary::Less, Uint) => Below,
            (Binary::Less, _) => BelowSigned,
            (Binary::Equal, _) => Same,
            _ => return None,
        };
        Some(self.each(op, if op.gives_a_mask() { Bool } else { kind }, &[a, b]))
    }

    fn cast(&mut self, value: &Value, to: ScalarKind, converts: bool) -> Option<Value> {
        let zero = self.whole(0);
        Some(match (value.kind()?, to) {
            (from, _)
                if !converts || from == to || matches!((from, to), (Sint, Uint) | (Uint, Sint)) =>
            {
                Value::zip(&[value], &mut |ids| Value::Number(ids[0], to))
            }
            (Bool, _) => {
                let one = if to == Float { self.float(1.0) } else { self.whole(1) };
                self.each(Select, to, &[value, &one, &zero])
            }
            (Sint, Float) => self.each(ToFloat, Float, &[value]),
            (Float, Sint) => self.each(ToInteger, Sint, &[value]),
            _ => return None,
        })
    }
}

fn member(base: Value, at: usize) -> Option<Value> {
    match base {
        Value::Pointer(place, path) => Some(Value::Pointer(place, [path, vec![at]].concat())),
        list => list.items().get(at).cloned(),
    }
}

/// A vector may be made of shorter ones.
fn compose(layer: &Layer, ty: Handle<naga::Type>, parts: Vec<Value>) -> Value {
    Value::List(match layer.module.types[ty].inner {
        TypeInner::Vector { .. } => parts.iter().flat_map(Value::items).cloned().collect(),
        _ => parts,
    })
}
