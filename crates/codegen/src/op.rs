//! The operations on single numbers, and what each means.

/// Of every number in a graph, floats and integers alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Single,
    Double,
}

/// A value is bits, which each operation reads in its own way, so a cast of bits is no operation. A *mask* is
/// true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(u64),
    Flag(bool),
    Input(usize),

    // Of floats.
    Add,
    Mul,
    /// The product of the first two, negated if this says so, plus the third. It rounds once.
    Fma(bool),
    Div,
    Neg,
    Abs,
    Sqrt,
    InverseSqrt,
    Floor,
    /// These two give the second operand, unless the first is less, or greater.
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    /// Toward zero, for a float that a 32-bit integer can hold.
    ToInteger,

    // Of integers, which wrap.
    And,
    Or,
    Xor,
    Plus,
    Minus,
    Times,
    /// Unsigned, by a divisor that is not zero.
    Quotient,
    /// These three shift by less than the width.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Least,
    Greatest,
    /// The same for the bits of two floats that are neither negative nor NaN, which have the floats' order.
    GreatestSize,
    LeastSigned,
    GreatestSigned,
    Below,
    BelowSigned,
    Same,
    /// Of an integer that has 32 bits and a sign.
    ToFloat,

    // Of masks.
    Both,
    Either,
    Not,
    /// The second operand where the first holds, and otherwise the third.
    Select,
    /// A select that ends the `if` of this number. What only one of its sides needs may be skipped.
    Gate(usize),
    /// The bits of NaN where the mask holds, and otherwise zero.
    NanBits,
    /// The first operand, ORed with those of the second. Only an output keeps that OR.
    Poisoned,

    /// Runs a routine on the operands. Its results are read by `Result`.
    Call(usize),
    /// Likewise, as many times as the last operand says, each time on what the last time gave.
    Repeat(usize),
    Result(usize),
}

impl Width {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    pub fn of_float(self, value: f64) -> u64 {
        match self {
            Self::Single => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
        }
    }

    pub fn float(self, bits: u64) -> f64 {
        match self {
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    pub const fn of_integer(self, value: u64) -> u64 {
        value & (u64::MAX >> (64 - self.bits()))
    }

    pub const fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }

    pub const fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub const fn nan_bits(self) -> u64 {
        match self {
            Self::Single => 0x7fc << 20,
            Self::Double => 0x7ff8 << 48,
        }
    }
}

impl Op {
    /// Its result, with a mask as 1 or 0. None for what has no operands, or runs a routine.
    ///
    /// An `f64` holds enough digits that rounding an `f32`'s sum, product, quotient or root twice does no harm.
    pub fn apply(self, width: Width, [a, b, c]: [u64; 3]) -> Option<u64> {
        let ([x, y, z], [i, j]) =
            ([a, b, c].map(|it| width.float(it)), [a, b].map(|it| width.signed(it)));
        let (float, whole) = (|value| width.of_float(value), |value| width.of_integer(value));
        let shift = b as u32 % width.bits();
        Some(match self {
            Self::Add => float(x + y),
            Self::Mul => float(x * y),
            Self::Fma(negates) => match (width, if negates { -x } else { x }) {
                (Width::Single, x) => (x as f32).mul_add(y as f32, z as f32).to_bits().into(),
                (Width::Double, x) => float(x.mul_add(y, z)),
            },
            Self::Div => float(x / y),
            Self::Neg => a ^ width.sign_bit(),
            Self::Abs => a & !width.sign_bit(),
            Self::Sqrt => float(x.sqrt()),
            Self::InverseSqrt => float(1.0 / width.float(float(x.sqrt()))),
            Self::Floor => float(x.floor()),
            Self::Min => [b, a][usize::from(x < y)],
            Self::Max => [b, a][usize::from(x > y)],
            Self::Less => (x < y).into(),
            Self::AtMost => (x <= y).into(),
            Self::Equal => (x == y).into(),
            Self::ToInteger => whole(i64::from(x as i32) as u64),
            Self::And | Self::Both => a & b,
            Self::Or | Self::Either => a | b,
            Self::Xor => a ^ b,
            Self::Plus => whole(a.wrapping_add(b)),
            Self::Minus => whole(a.wrapping_sub(b)),
            Self::Times => whole(a.wrapping_mul(b)),
            Self::Quotient => a / b.max(1),
            Self::ShiftLeft => whole(a << shift),
            Self::ShiftRight => a >> shift,
            Self::ShiftRightSigned => whole((i >> shift) as u64),
            Self::Least => a.min(b),
            Self::Greatest | Self::GreatestSize => a.max(b),
            Self::LeastSigned => whole(i.min(j) as u64),
            Self::GreatestSigned => whole(i.max(j) as u64),
            Self::Below => (a < b).into(),
            Self::BelowSigned => (i < j).into(),
            Self::Same => (a == b).into(),
            Self::ToFloat => float(i as f64),
            Self::Not => a ^ 1,
            Self::Select | Self::Gate(_) => [c, b][a as usize],
            Self::NanBits => a * width.nan_bits(),
            Self::Poisoned => a | (b * width.nan_bits()),
            Self::Constant(_) | Self::Flag(_) | Self::Input(_) => return None,
            Self::Call(_) | Self::Repeat(_) | Self::Result(_) => return None,
        })
    }

    pub(crate) fn gives_a_mask(self) -> bool {
        use Op::*;
        matches!(
            self,
            Flag(_) | Less | AtMost | Equal | Below | BelowSigned | Same | Both | Either | Not
        )
    }

    pub(crate) fn commutes(self) -> bool {
        use Op::*;
        matches!(
            self,
            Add | Mul | Equal | And | Or | Xor | Plus | Times | Least | Greatest | GreatestSize
        ) || matches!(self, LeastSigned | GreatestSigned | Same | Both | Either)
    }

    /// Whether it costs so little that each use may do it again, as a part of itself.
    #[inline]
    pub(crate) fn is_free(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Flag(_) | Self::Neg | Self::Not)
    }

    pub(crate) fn is_a_call(self) -> bool {
        matches!(self, Self::Call(_) | Self::Repeat(_))
    }

    /// About how many cycles a CPU takes from its operands to its result.
    pub(crate) fn latency(self) -> usize {
        match self {
            _ if self.is_free() => 0,
            Self::Input(_) | Self::Result(_) => 0,
            Self::Add | Self::Mul | Self::Times | Self::Floor | Self::ToFloat | Self::ToInteger => {
                3
            }
            Self::Fma(_) => 4,
            Self::Div => 11,
            Self::Sqrt => 15,
            Self::InverseSqrt | Self::Quotient => 26,
            _ => 1,
        }
    }
}
