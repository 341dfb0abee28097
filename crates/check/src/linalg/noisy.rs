//! The least accurate arithmetic that WGSL allows a GPU.
//!
//! Each quotient is 2.5 ULP off and each reciprocal root 2. A root is the reciprocal of the latter,
//! so it has both errors. The direction of each follows from its operands, so that a search can
//! exploit it as it would a real device's. Subnormals are flushed.

use sigmapack_codegen::{Arithmetic, Op, Width};

use crate::random::Random;

/// `FUSED` says whether every product is fused with the sum that it goes into. For that, a product
/// carries what its rounding left out.
#[derive(Clone, Copy)]
pub(crate) struct Noisy<const FUSED: bool>(f32, f64);

fn flush(value: f32) -> f32 {
    if value.is_subnormal() { 0f32.copysign(value) } else { value }
}

/// The farthest float within `ulps` of `exact`.
fn perturb(exact: f64, ulps: f64) -> f32 {
    if !(exact as f32).is_normal() {
        return flush(exact as f32);
    }
    let ulp = f64::from_bits((exact.to_bits() & f64::INFINITY.to_bits()) - (23 << 52));
    let (steps, up) = (exact / ulp, Random::new(exact.to_bits()).sign() > 0.0);
    flush((if up { (steps + ulps).floor() } else { (steps - ulps).ceil() } * ulp) as f32)
}

impl<const FUSED: bool> Arithmetic for Noisy<FUSED> {
    fn of_bits(bits: u64) -> Self {
        Self(f32::from_bits(bits as u32), 0.0)
    }

    fn bits(self) -> u64 {
        self.0.to_bits().into()
    }

    fn apply(op: Op, width: Width, [a, b, c]: [Self; 3]) -> Self {
        let (x, y) = (f64::from(flush(a.0)), f64::from(flush(b.0)));
        let inverse_root = || perturb(x.sqrt().recip(), 2.0);
        let plain = |operands: [Self; 3]| {
            Self::of_bits(
                op.apply(width, [operands[0].bits(), operands[1].bits(), operands[2].bits()])
                    .unwrap(),
            )
        };
        match op {
            // Of two products, only the first can be fused.
            Op::Add => Self(
                flush(
                    (x + y
                        + if a.1.is_normal() {
                            a.1
                        } else if b.1.is_normal() {
                            b.1
                        } else {
                            -0.0
                        }) as f32,
                ),
                0.0,
            ),
            Op::Mul => {
                let rounded = flush((x * y) as f32);
                Self(rounded, if FUSED { x * y - f64::from(rounded) } else { 0.0 })
            }
            Op::Neg => Self(-a.0, -a.1),
            Op::Div => Self(perturb(x / y, 2.5), 0.0),
            Op::InverseSqrt => Self(inverse_root(), 0.0),
            Op::Sqrt => Self(perturb(f64::from(inverse_root()).recip(), 2.5), 0.0),
            Op::Less | Op::AtMost | Op::Equal => {
                plain([Self(x as f32, 0.0), Self(y as f32, 0.0), c])
            }
            _ => plain([a, b, c]),
        }
    }
}
