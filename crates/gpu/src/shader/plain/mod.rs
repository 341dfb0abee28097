//! Writes a function library in a language that naga has no writer for.
//!
//! It covers what the libraries use and no more: values, `if`, loops and calls. Each `let` keeps its
//! name, and everything else is written where it is used, so the result reads like its source.

mod cpp;
mod expression;
mod godot;
mod statement;

use naga::valid::ModuleInfo;
use naga::{BinaryOperator, Handle, MathFunction, Module, ScalarKind, Type, TypeInner};

pub use cpp::{Cpp, PRELUDE};
pub use godot::Godot;

use super::names::Contracts;
use crate::error::{Error, ErrorKind, Result};

/// A scalar, which has one row and no columns, or a vector or a square matrix.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    kind: ScalarKind,
    rows: u8,
    is_matrix: bool,
}

/// An expression that has been written.
#[derive(Clone)]
pub struct Term {
    text: String,
    /// Whether it needs parentheses to be an operand.
    is_compound: bool,
}

/// How one language spells what the two have in common.
pub trait Dialect {
    const TEXTURE: &str;
    /// What stands before a function's result type.
    const FUNCTION: &str;
    /// It goes before a parameter that is never read.
    const UNUSED: &str = "";

    fn type_name(&self, shape: Shape) -> String;
    /// The name of a struct, constant or function, where it is declared.
    fn global(&self, name: &str) -> String;
    fn constant(&self, type_name: &str, name: &str, value: &Term) -> String;
    fn callee(&self, name: &str) -> String;
    fn local(&self, name: &str) -> String;
    fn reference(&self, pointee: &str) -> String;
    /// A statement to start a function that has this parameter.
    fn prologue(&self, parameter: &str) -> Option<String>;

    fn float(&self, value: f32) -> String;
    /// A value from its members, or if `is_mixed` a vector from shorter ones and scalars.
    fn compose(&self, type_name: &str, parts: &str, is_mixed: bool) -> String;
    fn splat(&self, to: Shape, value: &Term) -> String;
    fn swizzle(&self, vector: &Term, pattern: &[usize]) -> String;
    fn convert(&self, value: &Term, to: Shape) -> String;
    fn bitcast(&self, value: &Term, from: Shape, to: Shape) -> String;
    fn negate(&self, value: &Term, shape: Shape) -> Term;
    /// `None` if the language's own operator means the same.
    fn binary(&self, operator: BinaryOperator, sides: [(&Term, Shape); 2]) -> Option<Term>;
    fn builtin(&self, function: MathFunction, arguments: &[Term]) -> Term;
    fn texel(&self, texture: &Term, at: &Term) -> String;
    fn texture_size(&self, texture: &Term) -> String;
}

/// The structs, constants and functions of `module`, each under its contract.
pub fn write<D: Dialect>(
    dialect: &D,
    module: &Module,
    info: &ModuleInfo,
    contracts: &Contracts,
) -> Result<String> {
    let writer = Writer { dialect, module };
    let mut text = String::new();
    let mut declare = |name: &str, declaration: String| {
        let contract = super::names::rename(contracts.of(name), |word| {
            super::reach::is_ours(word).then(|| dialect.global(word))
        });
        text += &format!("{contract}{declaration}\n");
    };
    for (_, ty) in module.types.iter() {
        if let (Some(name), TypeInner::Struct { members, .. }) = (&ty.name, &ty.inner) {
            let mut lines = String::new();
            for member in members {
                let own = member.name.as_deref().unwrap_or_default();
                lines += &format!("    {} {own};\n", writer.type_name(member.ty)?);
            }
            declare(name, format!("struct {} {{\n{lines}}};\n", dialect.global(name)));
        }
    }
    for (_, constant) in module.constants.iter().filter(|(_, it)| writer.is_declared(it)) {
        let (name, value) =
            (constant.name.as_deref().unwrap_or_default(), writer.constant(constant.init)?);
        let (kind, own) = (writer.type_name(constant.ty)?, dialect.global(name));
        declare(name, dialect.constant(&kind, &own, &value));
    }
    for (handle, function) in module.functions.iter() {
        let name = function.name.as_deref().unwrap_or_default();
        declare(name, statement::function(&writer, function, &info[handle])?);
    }
    Ok(text)
}

struct Writer<'a, D> {
    dialect: &'a D,
    module: &'a Module,
}

impl<D: Dialect> Writer<'_, D> {
    /// CUDA's device code can read a scalar constant alone, so any other is written at each use.
    fn is_declared(&self, constant: &naga::Constant) -> bool {
        matches!(self.module.types[constant.ty].inner, TypeInner::Scalar(_))
    }

    fn type_name(&self, handle: Handle<Type>) -> Result<String> {
        let ty = &self.module.types[handle];
        Ok(match ty.inner {
            TypeInner::Struct { .. } => self.dialect.global(ty.name.as_deref().unwrap_or_default()),
            TypeInner::Pointer { base, .. } => self.dialect.reference(&self.type_name(base)?),
            TypeInner::Image { .. } => D::TEXTURE.into(),
            ref inner => self.dialect.type_name(Shape::of(inner)?),
        })
    }
}

impl Shape {
    fn of(inner: &TypeInner) -> Result<Self> {
        let (scalar, rows, is_matrix) = match *inner {
            TypeInner::Scalar(scalar) => (scalar, 1, false),
            TypeInner::Vector { size, scalar } => (scalar, size as u8, false),
            TypeInner::Matrix { columns, rows, scalar } if columns == rows => {
                (scalar, rows as u8, true)
            }
            _ => return Err(unwritten(inner)),
        };
        Ok(Self { kind: scalar.kind, rows, is_matrix })
    }

    /// As GLSL has it, with this name for an unsigned scalar.
    fn name(self, unsigned: &str) -> String {
        let (scalar, letter) = match self.kind {
            ScalarKind::Sint => ("int", "i"),
            ScalarKind::Uint => (unsigned, "u"),
            ScalarKind::Bool => ("bool", "b"),
            _ => ("float", ""),
        };
        match self.rows {
            1 => scalar.into(),
            rows if self.is_matrix => format!("mat{rows}"),
            rows => format!("{letter}vec{rows}"),
        }
    }
}

impl Term {
    fn simple(text: String) -> Self {
        Self { is_compound: text.starts_with('-'), text }
    }

    fn compound(text: String) -> Self {
        Self { text, is_compound: true }
    }

    fn call(name: &str, arguments: &[Self]) -> Self {
        Self::simple(format!("{name}({})", Self::list(arguments)))
    }

    fn list(terms: &[Self]) -> String {
        Vec::from_iter(terms.iter().map(|term| term.text.as_str())).join(", ")
    }

    fn operand(&self) -> String {
        if self.is_compound { format!("({})", self.text) } else { self.text.clone() }
    }
}

/// GLSL's name for a comparison of two vectors.
fn comparison(operator: BinaryOperator) -> Option<&'static str> {
    Some(match operator {
        BinaryOperator::Equal => "equal",
        BinaryOperator::NotEqual => "notEqual",
        BinaryOperator::Less => "lessThan",
        BinaryOperator::LessEqual => "lessThanEqual",
        BinaryOperator::Greater => "greaterThan",
        BinaryOperator::GreaterEqual => "greaterThanEqual",
        _ => return None,
    })
}

fn unwritten(what: impl std::fmt::Debug) -> Error {
    ErrorKind::Shader.because(format!("cannot write {what:?} as C++ or for Godot"))
}
