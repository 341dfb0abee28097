//! Other people's codes of 8 and 24 bits: equal steps from a base, with alpha for the gaps.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

/// A code's value is `low + code * step`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) step: f64,
}

impl Scale {
    /// With no `step`, the range is spread over the codes up to `top`.
    pub(super) fn new(range: RangeInclusive<f64>, step: Option<f64>, top: u32) -> Result<Self> {
        let ((low, high), top) = (range.into_inner(), f64::from(top));
        let least = (high - low) / top;
        let step = step.unwrap_or(if low < high { least } else { 1.0 });
        ensure!((1e-37..=1e37).contains(&step), "a step must be from 1e-37 to 1e37, not {step:?}");
        ensure!(
            ((high - low) / step).round() <= top,
            "{low:?}:{high:?} is more than {top} steps of {step:?}: the step must be at least {least:?}"
        );
        Ok(Self { low, high, step })
    }

    /// The nearest code, or with `noise` either of the two beside it. It clips at the ends, and NaN gets 0.
    pub(super) fn encode(self, value: f64, noise: Option<u32>) -> u32 {
        let steps = |value: f64| (value.clamp(self.low, self.high) - self.low) / self.step;
        let nearest = steps(value).round();
        let is_held = self.decode(nearest as u32) as f32 == value as f32;
        match noise.filter(|_| !is_held && (self.low..=self.high).contains(&value)) {
            Some(noise) => (steps(value) + f64::from(noise) / 4_294_967_296.0)
                .min(steps(self.high).round()) as u32,
            None => nearest as u32,
        }
    }

    pub(super) fn decode(self, code: u32) -> f64 {
        self.low + f64::from(code) * self.step
    }
}
