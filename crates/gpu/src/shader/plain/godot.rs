//! Godot 4's shading language, as far as its Compatibility renderer has it.

use naga::{BinaryOperator, MathFunction, ScalarKind};

use super::{Dialect, Shape, Term, comparison};

pub struct Godot;

impl Dialect for Godot {
    const TEXTURE: &str = "sampler2D";
    const FUNCTION: &str = "";

    fn type_name(&self, shape: Shape) -> String {
        shape.name("uint")
    }

    fn global(&self, name: &str) -> String {
        name.into()
    }

    /// Godot hands a constant on as one, and GLSL takes no cast of bits there.
    fn constant(&self, type_name: &str, name: &str, value: &Term) -> String {
        match value
            .text
            .split_once(" /* ")
            .and_then(|(call, rest)| Some((call, rest.split_once(" */")?.0)))
        {
            Some((call, digits)) => format!("// {digits}\n#define {name} {call})\n"),
            None => format!("const {type_name} {name} = {};\n", value.text),
        }
    }

    fn callee(&self, name: &str) -> String {
        name.into()
    }

    /// Godot refuses a variable that has the name of a built-in function or of a user's uniform.
    fn local(&self, name: &str) -> String {
        format!("{name}_")
    }

    fn reference(&self, pointee: &str) -> String {
        format!("inout {pointee}")
    }

    fn prologue(&self, _: &str) -> Option<String> {
        None
    }

    /// Godot prints each literal again for the driver. Bits cannot lose a digit on the way.
    fn float(&self, value: f32) -> String {
        let text = format!("{value:?}");
        match text.contains('e') || text.matches(char::is_numeric).count() > 6 {
            true => format!("uintBitsToFloat({:#x}u /* {text} */)", value.to_bits()),
            false => text,
        }
    }

    fn compose(&self, type_name: &str, parts: &str, _: bool) -> String {
        format!("{type_name}({parts})")
    }

    fn splat(&self, to: Shape, value: &Term) -> String {
        self.convert(value, to)
    }

    fn swizzle(&self, vector: &Term, pattern: &[usize]) -> String {
        let letters = String::from_iter(pattern.iter().map(|&at| &"xyzw"[at..=at]));
        format!("{}.{letters}", vector.operand())
    }

    fn convert(&self, value: &Term, to: Shape) -> String {
        format!("{}({})", self.type_name(to), value.text)
    }

    fn bitcast(&self, value: &Term, from: Shape, to: Shape) -> String {
        let name = match (from.kind, to.kind) {
            (ScalarKind::Float, ScalarKind::Uint) => "floatBitsToUint",
            (ScalarKind::Float, ScalarKind::Sint) => "floatBitsToInt",
            (ScalarKind::Uint, ScalarKind::Float) => "uintBitsToFloat",
            (ScalarKind::Sint, ScalarKind::Float) => "intBitsToFloat",
            _ => return self.convert(value, to),
        };
        format!("{name}({})", value.text)
    }

    fn negate(&self, value: &Term, _: Shape) -> Term {
        Term::simple(format!("-{}", value.operand()))
    }

    fn binary(&self, operator: BinaryOperator, sides: [(&Term, Shape); 2]) -> Option<Term> {
        let [(left, shape), (right, _)] = sides;
        let is_shift = matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        if is_shift && shape.kind == ScalarKind::Sint {
            let symbol = naga::back::binary_operation_str(operator);
            let signed = self.convert(right, shape);
            return Some(Term::compound(format!("{} {symbol} {signed}", left.operand())));
        }
        let name = comparison(operator).filter(|_| shape.rows > 1)?;
        Some(Term::call(name, &[left.clone(), right.clone()]))
    }

    fn builtin(&self, function: MathFunction, arguments: &[Term]) -> Term {
        match (function, arguments) {
            (MathFunction::Fma, [a, b, c]) => {
                Term::compound(format!("{} * {} + {}", a.operand(), b.operand(), c.operand()))
            }
            _ => Term::call(&format!("{function:?}").to_lowercase(), arguments),
        }
    }

    fn texel(&self, texture: &Term, at: &Term) -> String {
        format!("texelFetch({}, {}, 0)", texture.text, at.text)
    }

    fn texture_size(&self, texture: &Term) -> String {
        format!("uvec2(textureSize({}, 0))", texture.text)
    }
}
