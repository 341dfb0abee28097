//! A range of values, spread over 16-bit codes.

use crate::error::{ErrorKind, Result};

const TOP: u16 = u16::MAX;

/// So that a shader's `f32` holds the ends, their distance and the step.
const SIZES: [f64; 2] = [1e-37, 1e37];

/// Equal steps over a range: a code's value is `low + code * step`, within half a step of what was
/// encoded. Unless the range reaches the top code, 65535, that one stands for NaN.
///
/// ```
/// # use sigmapack_gpu as sigmapack;
/// use sigmapack::codec::Fit;
///
/// let heights = Fit::new(-430.0, 8849.0)?.with_step(0.25)?;
/// assert_eq!(heights.decode(heights.encode(2523.3)), 2523.25);
/// assert!(heights.decode(heights.encode(f64::NAN)).is_nan());
/// # Ok::<(), sigmapack::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    low: f64,
    high: f64,
    step: f64,
    /// The code of `high`.
    pub(super) last: u16,
}

impl Fit {
    /// The range over all 65,536 codes.
    ///
    /// # Errors
    /// Unless `low` is at most `high`, and both are within ±1e37.
    pub fn new(low: f64, high: f64) -> Result<Self> {
        if !(-SIZES[1] <= low && low <= high && high <= SIZES[1]) {
            let cause = format!(
                "a range must run from low to high, within ±1e37, and {low:?}:{high:?} does not"
            );
            return Err(ErrorKind::Argument.because(cause));
        }
        Ok(Self { low, high, step: 0.0, last: 0 }.over(TOP))
    }

    /// Leaves the top code for NaN, if it is not already.
    #[must_use]
    pub fn with_nodata(self) -> Self {
        if self.has_nodata() { self } else { self.over(TOP - 1) }
    }

    /// Takes the range in steps of `step`, from `low`. Fewer codes make a smaller file.
    ///
    /// # Errors
    /// If that takes more than 65,535 steps, or `step` is outside 1e-37 to 1e37.
    pub fn with_step(self, step: f64) -> Result<Self> {
        let Self { low, high, .. } = self;
        // Finer than that, the ends would not fit the integers that decide a code.
        let least = SIZES[0].max(low.abs().max(high.abs()) * 1e-21);
        let cause = if !(least..=SIZES[1]).contains(&step) {
            format!("a step must be from {least:.0e} to 1e37, not {step:?}")
        } else if let Ok(last) = u16::try_from(Self { step, ..self }.exact_code(high)) {
            return Ok(Self { step, last, ..self });
        } else {
            let least = self.over(TOP - 1).step;
            format!(
                "{low:?}:{high:?} is more than 65,535 steps of {step:?}: the step must be at least {least:?}"
            )
        };
        Err(ErrorKind::Argument.because(cause))
    }

    /// The lowest and the highest value that are not clipped.
    pub const fn range(self) -> std::ops::RangeInclusive<f64> {
        self.low..=self.high
    }

    /// From one code's value to the next.
    pub const fn step(self) -> f64 {
        self.step
    }

    /// Whether the top code stands for NaN.
    pub const fn has_nodata(self) -> bool {
        self.last < TOP
    }

    /// The nearest code, ties up. It clips at the ends, and with no code for NaN that gets 0.
    #[inline]
    pub fn encode(self, value: f64) -> u16 {
        if value.is_nan() {
            return if self.has_nodata() { TOP } else { 0 };
        }
        let value = value.clamp(self.low, self.high);
        let steps = (value - self.low) / self.step + 0.5;
        let is_clear = (1e-6..1.0 - 1e-6).contains(&(steps - f64::from(steps as u16)));
        if is_clear { steps as u16 } else { self.exact_code(value) as u16 }
    }

    /// The value of `code`.
    #[inline]
    pub fn decode(self, code: u16) -> f64 {
        if code == TOP && self.has_nodata() {
            f64::NAN
        } else {
            self.low + f64::from(code) * self.step
        }
    }

    fn over(self, steps: u16) -> Self {
        let step = if self.low < self.high {
            (self.high - self.low) / f64::from(steps)
        } else {
            self.low.abs().max(1.0)
        };
        let fit = Self { step: step.max(SIZES[0]), ..self };
        Self { last: fit.exact_code(self.high) as u16, ..fit }
    }

    /// What defines a code, so that a shader with no `f64` finds the same: integers, in units of
    /// about 2^-44 of a step.
    #[doc(hidden)]
    pub fn exact_code(self, value: f64) -> i128 {
        (self.in_units(value) - self.start()) / self.in_units(self.step)
    }

    /// Half a step below the range.
    pub(super) fn start(self) -> i128 {
        self.in_units(self.low) - self.in_units(self.step) / 2
    }

    pub(super) fn in_units(self, value: f64) -> i128 {
        (value * f64::from_bits(((1023 - self.unit_exponent()) as u64) << 52)).floor() as i128
    }

    pub(super) fn unit_exponent(self) -> i32 {
        (self.step.to_bits() >> 52) as i32 - 1023 - 44
    }
}
