//! Expressions, as one line of text each.

use std::collections::HashMap;

use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{
    BinaryOperator, Expression, Function, Handle, ImageQuery, Literal, ScalarKind, Type, TypeInner,
    UnaryOperator,
};

use super::{Dialect, Shape, Term, Writer, unwritten};
use crate::error::Result;

/// The names that a function's expressions can use.
pub(super) struct Scope<'a, D> {
    pub writer: &'a Writer<'a, D>,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub arguments: Vec<String>,
    pub variables: Vec<String>,
    /// Each `let` so far, and each call's result.
    pub known: HashMap<Handle<Expression>, Term>,
}

impl<'a, D: Dialect> Scope<'a, D> {
    pub fn new(writer: &'a Writer<'a, D>, function: &'a Function, info: &'a FunctionInfo) -> Self {
        let (arguments, variables, known) = Default::default();
        Self { writer, function, info, arguments, variables, known }
    }

    fn inner(&self, handle: Handle<Expression>) -> &TypeInner {
        self.info[handle].ty.inner_with(&self.writer.module.types)
    }

    fn shape(&self, handle: Handle<Expression>) -> Result<Shape> {
        Shape::of(self.inner(handle))
    }

    pub fn type_name(&self, handle: Handle<Expression>) -> Result<String> {
        match self.info[handle].ty {
            TypeResolution::Handle(ty) => self.writer.type_name(ty),
            TypeResolution::Value(_) => Ok(self.writer.dialect.type_name(self.shape(handle)?)),
        }
    }

    pub fn terms(&self, handles: &[Handle<Expression>]) -> Result<Vec<Term>> {
        handles.iter().map(|&handle| self.term(handle)).collect()
    }

    pub fn term(&self, handle: Handle<Expression>) -> Result<Term> {
        if let Some(term) = self.known.get(&handle) {
            return Ok(term.clone());
        }
        let (writer, dialect) = (self.writer, self.writer.dialect);
        let text = match self.function.expressions[handle] {
            Expression::FunctionArgument(at) => self.arguments[at as usize].clone(),
            Expression::LocalVariable(variable) => self.variables[variable.index()].clone(),
            Expression::Load { pointer } => return self.term(pointer),
            Expression::Compose { ty, ref components } => {
                return writer.compose(ty, &self.terms(components)?);
            }
            Expression::Splat { value, .. } => {
                dialect.splat(self.shape(handle)?, &self.term(value)?)
            }
            Expression::AccessIndex { base, index } => {
                self.term(base)?.operand() + &self.member(base, index as usize)
            }
            Expression::Swizzle { size, vector, pattern } => {
                let pattern = pattern.map(|component| component as usize);
                dialect.swizzle(&self.term(vector)?, &pattern[..size as usize])
            }
            Expression::Unary { op, expr } => {
                let value = self.term(expr)?;
                match op {
                    UnaryOperator::Negate => return Ok(dialect.negate(&value, self.shape(expr)?)),
                    UnaryOperator::LogicalNot => format!("!{}", value.operand()),
                    UnaryOperator::BitwiseNot => format!("~{}", value.operand()),
                }
            }
            Expression::Binary { op, left, right } => return self.binary(op, left, right),
            Expression::Select { condition, accept, reject }
                if self.shape(condition)?.rows == 1 =>
            {
                let [condition, accept, reject] =
                    [condition, accept, reject].map(|part| self.term(part).map(|it| it.operand()));
                return Ok(Term::compound(format!("{} ? {} : {}", condition?, accept?, reject?)));
            }
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let arguments = Vec::from_iter([Some(arg), arg1, arg2].into_iter().flatten());
                return Ok(dialect.builtin(fun, &self.terms(&arguments)?));
            }
            Expression::As { expr, .. } => dialect.convert(&self.term(expr)?, self.shape(handle)?),
            Expression::Bitcast { expr, .. } => {
                dialect.bitcast(&self.term(expr)?, self.shape(expr)?, self.shape(handle)?)
            }
            // The libraries read level 0 alone.
            Expression::ImageLoad { image, coordinate, .. } => {
                dialect.texel(&self.term(image)?, &self.term(coordinate)?)
            }
            Expression::ImageQuery { image, query: ImageQuery::Size { .. } } => {
                dialect.texture_size(&self.term(image)?)
            }
            ref other => return writer.leaf(other),
        };
        Ok(Term::simple(text))
    }

    fn member(&self, base: Handle<Expression>, index: usize) -> String {
        let inner = match *self.inner(base) {
            TypeInner::Pointer { base, .. } => &self.writer.module.types[base].inner,
            ref inner => inner,
        };
        match inner {
            TypeInner::Struct { members, .. } => {
                format!(".{}", members[index].name.as_deref().unwrap_or_default())
            }
            TypeInner::Matrix { .. } => format!("[{index}]"),
            _ => format!(".{}", &"xyzw"[index..=index]),
        }
    }

    fn binary(
        &self,
        operator: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Result<Term> {
        let (a, b) = (self.term(left)?, self.term(right)?);
        let sides = [(&a, self.shape(left)?), (&b, self.shape(right)?)];
        Ok(self.writer.dialect.binary(operator, sides).unwrap_or_else(|| {
            let symbol = naga::back::binary_operation_str(operator);
            Term::compound(format!("{} {symbol} {}", a.operand(), b.operand()))
        }))
    }
}

impl<D: Dialect> Writer<'_, D> {
    /// The value of a constant.
    pub(super) fn constant(&self, handle: Handle<Expression>) -> Result<Term> {
        match self.module.global_expressions[handle] {
            Expression::Compose { ty, ref components } => {
                let parts = components.iter().map(|&part| self.constant(part));
                self.compose(ty, &parts.collect::<Result<Vec<_>>>()?)
            }
            ref other => self.leaf(other),
        }
    }

    pub(super) fn zero(&self, ty: Handle<Type>) -> Result<Term> {
        if let TypeInner::Struct { members, .. } = &self.module.types[ty].inner {
            let parts = members.iter().map(|member| self.zero(member.ty));
            return self.compose(ty, &parts.collect::<Result<Vec<_>>>()?);
        }
        let shape = Shape::of(&self.module.types[ty].inner)?;
        let zero = self.leaf(&Expression::Literal(match shape.kind {
            ScalarKind::Sint => Literal::I32(0),
            ScalarKind::Uint => Literal::U32(0),
            ScalarKind::Bool => Literal::Bool(false),
            _ => Literal::F32(0.0),
        }))?;
        if shape.rows == 1 {
            return Ok(zero);
        }
        let column = Term::simple(self.dialect.splat(Shape { is_matrix: false, ..shape }, &zero));
        if shape.is_matrix {
            self.compose(ty, &vec![column; shape.rows.into()])
        } else {
            Ok(column)
        }
    }

    fn compose(&self, ty: Handle<Type>, parts: &[Term]) -> Result<Term> {
        let inner = &self.module.types[ty].inner;
        let is_mixed =
            matches!(*inner, TypeInner::Vector { size, .. } if parts.len() < size as usize);
        Ok(Term::simple(self.dialect.compose(&self.type_name(ty)?, &Term::list(parts), is_mixed)))
    }

    fn leaf(&self, expression: &Expression) -> Result<Term> {
        Ok(Term::simple(match *expression {
            Expression::Literal(Literal::F32(value)) => self.dialect.float(value),
            Expression::Literal(Literal::U32(value @ ..256)) => format!("{value}u"),
            Expression::Literal(Literal::U32(value)) => format!("{value:#x}u"),
            Expression::Literal(Literal::I32(value)) => value.to_string(),
            Expression::Literal(Literal::Bool(value)) => value.to_string(),
            Expression::ZeroValue(ty) => return self.zero(ty),
            Expression::Constant(handle) => match &self.module.constants[handle] {
                constant if !self.is_declared(constant) => return self.constant(constant.init),
                constant => self.dialect.global(constant.name.as_deref().unwrap_or_default()),
            },
            ref other => return Err(unwritten(other)),
        }))
    }
}
