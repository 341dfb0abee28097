//! What the command and Python count around a kernel, so that nothing is lost in silence.

use crate::codec::{Format, Packing};

/// A vector that rounding turns by more than this many degrees has lost its direction.
pub const TURN_DEGREES: f64 = 3.0;

/// More shear than this is no rounding, even of a scene that was saved with five digits.
pub const SHEAR: f64 = 1e-4;

/// Of a transform that cannot be taken apart.
pub const NOT_AFFINE: &str = "its last row is not (0, 0, 0, w), so its results are all NaN. \
    If the translation is in that row, as in glTF's and OpenGL's column-major order, transpose it";

/// Of the items that met with some loss: how many, and the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many.
    pub count: u64,
    /// The index of the first, if there is one.
    pub first: u64,
}

impl Tally {
    /// Counts the item at `index`, if it `is_lost`. Items come in order.
    pub fn add(&mut self, index: u64, is_lost: bool) {
        if is_lost {
            self.first = if self.count == 0 { index } else { self.first };
            self.count += 1;
        }
    }
}

/// The values that a packing cannot hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unpackable {
    /// Beyond the format's range, and not stored as they are.
    pub clipped: Tally,
    /// NaN, whether or not the format has it.
    pub nan: Tally,
}

impl Unpackable {
    /// Takes in `values`, the first of which has the even index `start`.
    pub fn add<T: Copy + Into<f64>>(&mut self, packing: Packing, start: u64, values: &[T]) {
        let ranges = packing.formats().map(|format| format.range());
        let [first, second] =
            ranges.map(|range| f64::from(*range.start())..=f64::from(*range.end()));
        // Most data is all in range, which a loop without branches finds quickly.
        let (low, high) = (first.start().max(*second.start()), first.end().min(*second.end()));
        if values
            .iter()
            .fold(true, |all, &value| all & (low <= value.into()) & (value.into() <= high))
        {
            return;
        }
        for (index, value) in (start..).zip(values.iter().map(|&value| value.into())) {
            let half = (index % 2) as usize;
            let has_infinity = matches!(packing.formats()[half], Format::F16 | Format::Bf16);
            let is_held =
                [&first, &second][half].contains(&value) || (has_infinity && value.is_infinite());
            self.nan.add(index, value.is_nan());
            self.clipped.add(index, !is_held && !value.is_nan());
        }
    }
}

/// Real vectors that their rounding to fixed point has spoiled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spoiled {
    /// Not zero, but rounded to it.
    pub zeroed: Tally,
    /// Turned by more than [`TURN_DEGREES`].
    pub turned: Tally,
}

impl Spoiled {
    /// Takes in vectors of `size`, as given and as rounded. The first has the index `start`.
    pub fn add(&mut self, size: usize, start: u64, real: &[f64], raw: &[i32]) {
        let least = TURN_DEGREES.to_radians().cos().powi(2);
        for (index, (real, raw)) in
            (start..).zip(real.chunks_exact(size).zip(raw.chunks_exact(size)))
        {
            let (mut along, mut real_square, mut raw_square) = (0.0, 0.0, 0.0);
            for (real, raw) in real.iter().zip(raw.iter().copied().map(f64::from)) {
                along += real * raw;
                real_square += real * real;
                raw_square += raw * raw;
            }
            self.zeroed.add(index, raw_square == 0.0 && real.iter().any(|&x| x != 0.0));
            self.turned.add(index, along * along < least * real_square * raw_square);
        }
    }
}
