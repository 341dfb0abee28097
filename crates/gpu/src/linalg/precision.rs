//! The two floating-point formats, and the numbers that depend on which is in use.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Single,
    Double,
}

/// Twins call these for each number, so all are inlined.
impl Precision {
    #[inline]
    pub const fn pick<T: Copy>(self, single: T, double: T) -> T {
        match self {
            Self::Single => single,
            Self::Double => double,
        }
    }

    /// The 32-bit words in a number.
    #[inline]
    pub const fn words(self) -> usize {
        self.pick(1, 2)
    }

    /// Those after the binary point.
    #[inline]
    pub const fn mantissa_bits(self) -> u64 {
        self.pick(23, 52)
    }

    /// The biased exponent of one.
    #[inline]
    pub const fn bias(self) -> u64 {
        self.pick(127, 1023)
    }

    #[inline]
    pub const fn eps(self) -> f64 {
        self.pick(f32::EPSILON as f64, f64::EPSILON)
    }

    /// The least and the greatest normal number.
    #[inline]
    pub const fn normal_range(self) -> [f64; 2] {
        self.pick([f32::MIN_POSITIVE as f64, f32::MAX as f64], [f64::MIN_POSITIVE, f64::MAX])
    }

    /// `value`, rounded to this format.
    #[inline]
    pub const fn round(self, value: f64) -> f64 {
        self.pick(value as f32 as f64, value)
    }
}
