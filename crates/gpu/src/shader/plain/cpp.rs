//! C++17, and so CUDA and HIP. The prelude gives each operation the meaning that it has in WGSL.

use naga::{BinaryOperator, MathFunction, ScalarKind};

use super::{Dialect, Shape, Term, comparison};
use crate::shader::names::{is_private, without_shape};

/// The vectors and built-in functions that the libraries are written in.
pub const PRELUDE: &str = shader_text!("prelude.hpp");

/// Keywords that WGSL lacks, and macros of windows.h.
const RESERVED: &str = "and char double far float int long max min near not or short signed small \
                        unsigned xor";

pub struct Cpp;

impl Dialect for Cpp {
    const TEXTURE: &str = "image";
    const FUNCTION: &str = "SIGMAPACK_FUNCTION ";
    const UNUSED: &str = "[[maybe_unused]] ";

    fn type_name(&self, shape: Shape) -> String {
        shape.name("unsigned")
    }

    /// The namespace takes the place of the prefix, and overloading that of the shape.
    fn global(&self, name: &str) -> String {
        match name.strip_prefix("Sp") {
            Some(of_a_struct) => of_a_struct.into(),
            None if name.starts_with("SP_IMPL_") => without_shape(name).into(),
            None => without_shape(name).to_lowercase(),
        }
    }

    /// A variable often has the name of the public function that gave it.
    fn constant(&self, type_name: &str, name: &str, value: &Term) -> String {
        format!("inline constexpr {type_name} {name} = {};\n", value.text)
    }

    fn callee(&self, name: &str) -> String {
        format!("{}{}", if is_private(name) { "" } else { "sigmapack::" }, self.global(name))
    }

    fn local(&self, name: &str) -> String {
        format!("{name}{}", if RESERVED.split(' ').any(|word| word == name) { "_" } else { "" })
    }

    fn reference(&self, pointee: &str) -> String {
        format!("{pointee}&")
    }

    /// In C++ a caller has no uniform to take it from, and would write a literal.
    fn prologue(&self, parameter: &str) -> Option<String> {
        (parameter == "opaque_zero").then(|| "opaque_zero = wgsl::hidden_zero();".into())
    }

    fn float(&self, value: f32) -> String {
        format!("{value:?}f")
    }

    fn compose(&self, type_name: &str, parts: &str, is_mixed: bool) -> String {
        match is_mixed {
            true => format!("wgsl::join<{type_name}>({parts})"),
            false => format!("{type_name}{{{parts}}}"),
        }
    }

    fn splat(&self, to: Shape, value: &Term) -> String {
        format!("wgsl::splat<{}>({})", to.rows, value.text)
    }

    fn swizzle(&self, vector: &Term, pattern: &[usize]) -> String {
        let indices = Vec::from_iter(pattern.iter().map(usize::to_string)).join(", ");
        format!("wgsl::pick<{indices}>({})", vector.text)
    }

    fn convert(&self, value: &Term, to: Shape) -> String {
        format!("wgsl::to_{}({})", self.type_name(Shape { rows: 1, ..to }), value.text)
    }

    fn bitcast(&self, value: &Term, _: Shape, to: Shape) -> String {
        format!("wgsl::bitcast<{}>({})", self.type_name(Shape { rows: 1, ..to }), value.text)
    }

    fn negate(&self, value: &Term, shape: Shape) -> Term {
        Term::simple(match shape.kind {
            ScalarKind::Sint if shape.rows == 1 => format!("wgsl::subtract(0, {})", value.text),
            _ => format!("-{}", value.operand()),
        })
    }

    fn binary(&self, operator: BinaryOperator, sides: [(&Term, Shape); 2]) -> Option<Term> {
        let [(left, shape), (right, other)] = sides;
        let is_short = right.text.trim_end_matches('u').parse().is_ok_and(|shift: u8| shift < 32);
        let name = match (operator, shape.kind) {
            _ if shape.rows > 1 || other.rows > 1 => comparison(operator)?,
            (_, ScalarKind::Float) => return None,
            (BinaryOperator::Add, ScalarKind::Sint) => "add",
            (BinaryOperator::Subtract, ScalarKind::Sint) => "subtract",
            (BinaryOperator::Multiply, ScalarKind::Sint) => "multiply",
            (BinaryOperator::Divide, _) => "divide",
            (BinaryOperator::Modulo, _) => "remainder",
            (BinaryOperator::ShiftLeft, ScalarKind::Uint) | (BinaryOperator::ShiftRight, _)
                if is_short =>
            {
                return None;
            }
            (BinaryOperator::ShiftLeft, _) => "shift_left",
            (BinaryOperator::ShiftRight, _) => "shift_right",
            _ => return None,
        };
        Some(Term::call(&format!("wgsl::{name}"), &[left.clone(), right.clone()]))
    }

    fn builtin(&self, function: MathFunction, arguments: &[Term]) -> Term {
        let name = match function {
            MathFunction::Min => "minimum".into(),
            MathFunction::Max => "maximum".into(),
            MathFunction::InverseSqrt => "inverse_sqrt".into(),
            _ => format!("{function:?}").to_lowercase(),
        };
        Term::call(&format!("wgsl::{name}"), arguments)
    }

    fn texel(&self, texture: &Term, at: &Term) -> String {
        format!("wgsl::texel({}, {})", texture.text, at.text)
    }

    fn texture_size(&self, texture: &Term) -> String {
        format!("uvec2{{{0}.width, {0}.height}}", texture.text)
    }
}
