//! A user's vectors and quaternions, on their way to a kernel and back.

use anyhow::{Result, bail};
use sigmapack_gpu::codec::{Direction, Format, Packing};

use crate::matrices::Float;
use crate::words::{Refusal, show_shape};

/// What `--format` names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Pairs([Format; 2]),
    Direction(Direction),
}

impl std::str::FromStr for Named {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        match (name.parse(), name.parse::<Packing>()) {
            (Ok(direction), _) => Ok(Self::Direction(direction)),
            (_, Ok(packing)) => Ok(Self::Pairs(packing.formats())),
            (_, Err(error)) => bail!("{error}, or for directions oct8, oct16, quat10, quat16"),
        }
    }
}

pub fn check_shape(format: Direction, shape: &[u64]) -> Result<()> {
    if shape.last() != Some(&(format.numbers() as u64)) {
        let what = if format.numbers() == 3 {
            "vectors, (..., 3)"
        } else {
            "quaternions x, y, z, w, (..., 4)"
        };
        bail!("{format} is for {what}, and not for shape {}", show_shape(shape));
    }
    Ok(())
}

/// As `f32`, with a size that leaves each number its digits. A refusal's index is that of a value.
pub fn narrowed<T: Float>(format: Direction, values: &[T]) -> Result<Vec<f32>, Refusal> {
    let mut narrow = Vec::with_capacity(values.len());
    for item in values.chunks(format.numbers()) {
        let largest = f64::from_bits(
            item.iter().fold(0, |most, &value| value.into().abs().to_bits().max(most)),
        );
        if !(largest > 0.0 && largest.is_finite()) {
            let cause =
                "it is zero, or holds NaN or infinity, so it has no direction: replace it".into();
            return Err(Refusal { index: narrow.len() as u64, cause });
        }
        let unit = f64::from_bits((2046 - (largest.to_bits() >> 52).min(2045)) << 52);
        narrow.extend(item.iter().map(|&value| (value.into() * unit) as f32));
    }
    Ok(narrow)
}

/// Brings each to unit length, and a quaternion to the sign of what was `stored` for it.
pub(crate) fn align(format: Direction, values: &mut [f64], stored: &[f64]) {
    for (item, stored) in values.chunks_mut(format.numbers()).zip(stored.chunks(format.numbers())) {
        let length = item.iter().fold(0f64, |length, &value| length.hypot(value));
        let side: f64 =
            item.iter().zip(stored).map(|(value, stored)| value / length * stored).sum();
        item.iter_mut().for_each(|value| *value /= length.copysign(side));
    }
}

/// Takes the jumps out of rotations that follow each other, in tracks of one length. One that is NaN is
/// passed over.
pub struct Continuity {
    track: u64,
    taken: u64,
    /// The last quaternion in steps of 2^-14, so that every device's results get the same signs.
    last_turn: Option<[i32; 4]>,
    last_angle: Option<f64>,
}

impl Continuity {
    /// Along the last of these dimensions.
    pub fn new(leading: &[u64]) -> Self {
        Self {
            track: leading.last().map_or(1, |&length| length.max(1)),
            taken: 0,
            last_turn: None,
            last_angle: None,
        }
    }

    /// The next ones: quaternions if they have four `numbers`, and else angles.
    pub fn mend<T: Float>(&mut self, rotations: &mut [T], numbers: usize) {
        for rotation in rotations.chunks_mut(numbers) {
            if self.taken.is_multiple_of(self.track) {
                (self.last_turn, self.last_angle) = (None, None);
            }
            self.taken += 1;
            match rotation {
                [first, ..] if (*first).into().is_nan() => {}
                [angle] => {
                    let (given, turn) = ((*angle).into(), std::f64::consts::TAU);
                    let near = self
                        .last_angle
                        .map_or(given, |last| given + turn * ((last - given) / turn).round());
                    (*angle, self.last_angle) = (T::nearest(near), Some(near));
                }
                q => {
                    let steps: [i32; 4] = std::array::from_fn(|at| (q[at].into() * 16384.0) as i32);
                    let side: i32 = self
                        .last_turn
                        .map_or(0, |last| (0..4).map(|at| last[at] * steps[at]).sum());
                    let sign = if side < 0 { -1 } else { 1 };
                    q.iter_mut().for_each(|number| {
                        *number = T::nearest((*number).into() * f64::from(sign))
                    });
                    self.last_turn = Some(steps.map(|step| step * sign));
                }
            }
        }
    }
}
