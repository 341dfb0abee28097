//! What a 16-bit format loses of some values: a refusal if the user did not name it, else warnings.

use super::words::{Refusal, Tally, Warning, show_number};
use sigmapack_gpu::codec::{Format, Packing};

/// Values that are all below this have under 64 of the default format's steps between them and zero.
const LEAST_PEAK: f64 = 1.0 / 512.0;

/// The default format's least step.
const LEAST_STEP: f64 = 1.0 / 32768.0;

/// Of the values so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    /// Beyond the format's range, and not stored as they are.
    pub clipped: Tally,
    /// NaN, whether or not the format has it.
    pub nan: Tally,
    /// NaN that is stored as zero.
    zeroed: Tally,
    first_clipped: f64,
    /// The largest finite size at even and at odd places.
    peaks: [f64; 2],
    /// While all are small: those that are not zero, and those off the default's grid.
    tiny: Tally,
    blurred: Tally,
}

impl Losses {
    /// Takes in `values`, the first of which has the even index `start`.
    pub fn add<T: Copy + Into<f64>>(&mut self, packing: Packing, start: u64, values: &[T]) {
        let ranges = packing
            .formats()
            .map(|format| f64::from(*format.range().start())..=f64::from(*format.range().end()));
        // Most data is all in range, which a loop without branches finds quickly.
        let (low, high) =
            (ranges[0].start().max(*ranges[1].start()), ranges[0].end().min(*ranges[1].end()));
        let is_held = values
            .iter()
            .fold(true, |all, &value| all & (low <= value.into()) & (value.into() <= high));
        let clear = if packing.formats().contains(&Format::U16) { 1.0 } else { LEAST_PEAK };
        for (index, value) in (start..).zip(values.iter().map(|&value| value.into())) {
            if is_held && self.peaks[0].max(self.peaks[1]) >= clear {
                return;
            }
            let half = (index % 2) as usize;
            let is_ieee = matches!(packing.formats()[half], Format::F16 | Format::Bf16);
            let is_kept =
                ranges[half].contains(&value) || value.is_nan() || (is_ieee && value.is_infinite());
            self.nan.add(index, value.is_nan());
            self.zeroed.add(index, value.is_nan() && !is_ieee);
            self.first_clipped = if self.clipped.count == 0 { value } else { self.first_clipped };
            self.clipped.add(index, !is_kept);
            self.peaks[half] = self.peaks[half].max(value.abs());
            if self.peaks[0].max(self.peaks[1]) < clear {
                self.tiny.add(index, value.abs() > 0.0);
                self.blurred.add(index, (value / LEAST_STEP).fract() != 0.0);
            }
        }
    }

    /// For values that met the default format. `other` names a way to hold them that is no format.
    ///
    /// # Errors
    /// If that cannot hold them.
    pub fn refuse(&self, other: &str) -> Result<(), Refusal> {
        let (format, peak) = (Format::default(), self.peaks[0].max(self.peaks[1]));
        let wider = if peak <= 65504.0 || peak.is_infinite() { "f16" } else { "bf16" };
        let (index, cause) = if self.clipped.count > 0 {
            let other = if peak.is_finite() { other } else { "" };
            let (value, top) = (show_number(self.first_clipped), *format.range().end());
            let cause = format!(
                "{value} is beyond ±{top}, where the default format ends: use {other}`--format {wider}`, or name \
                 `--format {format}` to clip it"
            );
            (self.clipped.first, cause)
        } else if self.nan.count > 0 {
            let cause = format!(
                "the default format has no code for NaN or a gap: use {other}`--format {wider}`, or name \
                 `--format {format}` to store zero"
            );
            (self.nan.first, cause)
        } else if peak < LEAST_PEAK && self.blurred.count > 0 {
            let cause = format!(
                "no value is above {} in size, and the default format's steps are {LEAST_STEP:.1e} at the finest: \
                 use {other}`--format bf16`",
                show_number(peak)
            );
            (self.blurred.first, cause)
        } else {
            return Ok(());
        };
        Err(Refusal { index, cause })
    }

    /// Those of a `packing` that the user named.
    pub fn warnings(&self, packing: Packing) -> Vec<Warning> {
        let formats = packing.formats();
        let format = formats[(self.clipped.first % 2) as usize];
        let (low, high) = format.range().into_inner();
        let vanishes = |half: usize| {
            let peak = self.peaks[half] as f32;
            let code = formats[half].encode(peak, packing.rounding());
            formats[half].decode(code) == 0.0
        };
        let flushed = if vanishes(0) && vanishes(1) { self.tiny } else { Tally::default() };
        let all = [
            self.clipped.warning(
                ["value was clipped", "values were clipped"],
                format!("{format} holds {low:?} to {high:?}"),
            ),
            self.zeroed.warning(
                ["value is NaN", "values are NaN"],
                "only f16 and bf16 have that, so it is stored as zero",
            ),
            flushed.warning(
                ["value became zero", "values became zero"],
                format!("all of the data is too small for {packing}"),
            ),
        ];
        all.into_iter().flatten().collect()
    }
}
