//! Numbers with about twice the digits of the results that they judge.

use std::ops::{Add, Div, Mul, Neg, Sub};

use sigmapack_gpu::linalg::Precision;

pub(crate) trait Wider:
    Copy
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// What it is wider than.
    const THAN: Precision;

    fn sqrt(self) -> Self;

    /// The nearest `f64`.
    fn rough(self) -> f64;

    fn abs(self) -> Self {
        if self.rough() < 0.0 { -self } else { self }
    }

    /// From the series of eˣ − 1 for a small part of x, which is then squared up.
    fn exp(self) -> Self {
        let (one, halvings) =
            (Self::from(1.0), (self.rough().abs().log2() + 8.0).clamp(0.0, 20.0) as i32);
        let part = self.abs() * Self::from(0.5f64.powi(halvings));
        let series = (1..Self::THAN.pick(8, 14))
            .rev()
            .fold(Self::from(0.0), |sum, n| (sum + one) * part / f64::from(n).into());
        let all =
            (0..halvings).fold(series, |less_one, _| less_one * (less_one + 2.0.into())) + one;
        if self.rough() < 0.0 { one / all } else { all }
    }

    /// By a Newton step from that of an `f64`.
    fn ln(self) -> Self {
        let rough = Self::from(self.rough().ln());
        let excess = self / rough.exp() - 1.0.into();
        rough + excess - excess * excess * 0.5.into()
    }
}

impl Wider for f64 {
    const THAN: Precision = Precision::Single;

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn rough(self) -> f64 {
        self
    }

    fn exp(self) -> Self {
        self.exp()
    }

    fn ln(self) -> Self {
        self.ln()
    }
}

/// The unrounded sum of two `f64`s, the second below the first one's last bit: about 104 bits.
#[derive(Clone, Copy)]
pub(crate) struct DoubleDouble(f64, f64);

impl DoubleDouble {
    /// Exact, by Knuth's method.
    #[inline]
    fn sum(a: f64, b: f64) -> Self {
        let (sum, b_part) = (a + b, (a + b) - a);
        Self(sum, (a - (sum - b_part)) + (b - b_part))
    }

    /// Exact, by Dekker's: halves of 26 bits multiply without rounding.
    #[inline]
    fn product(a: f64, b: f64) -> Self {
        let high_half = |x: f64| f64::from_bits(x.to_bits().wrapping_add(1 << 26) & !0 << 27);
        let (a_high, b_high) = (high_half(a), high_half(b));
        let (a_low, b_low) = (a - a_high, b - b_high);
        Self(a * b, ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low)
    }
}

impl Wider for DoubleDouble {
    const THAN: Precision = Precision::Double;

    fn sqrt(self) -> Self {
        let root = self.0.sqrt();
        if root == 0.0 {
            self
        } else {
            Self::sum(root, (self - Self::product(root, root)).0 / (2.0 * root))
        }
    }

    fn rough(self) -> f64 {
        self.0
    }
}

impl From<f64> for DoubleDouble {
    fn from(value: f64) -> Self {
        Self(value, 0.0)
    }
}

impl Add for DoubleDouble {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let Self(high, low) = Self::sum(self.0, other.0);
        Self::sum(high, low + (self.1 + other.1))
    }
}

impl Sub for DoubleDouble {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for DoubleDouble {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let Self(high, low) = Self::product(self.0, other.0);
        Self::sum(high, low + (self.0 * other.1 + self.1 * other.0))
    }
}

impl Div for DoubleDouble {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let first = self.0 / other.0;
        Self::sum(first, (self - other * Self::from(first)).0 / other.0)
    }
}

impl Neg for DoubleDouble {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

#[test]
fn a_double_double_keeps_a_hundred_bits() {
    let mut random = crate::random::Random::new(0);
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| random.bits() >> 11);
        let DoubleDouble(high, low) = DoubleDouble::from(a as f64) * DoubleDouble::from(b as f64);
        assert_eq!(high as i128 + low as i128, i128::from(a) * i128::from(b));

        let b = b | 1 << 52;
        let x = DoubleDouble::from(a as f64) / DoubleDouble::from(b as f64);
        for error in [
            x.ln().exp() / x,
            x.exp() * x.exp() / (x + x).exp(),
            x * (b as f64).into() / (a as f64).into(),
            x.sqrt() * x.sqrt() / x,
        ] {
            assert!((error - 1.0.into()).rough().abs() < 2f64.powi(-99));
        }
    }
}
