//! A user's vectors and quaternions, on their way to a kernel and back.

use std::borrow::Cow;

use anyhow::{Result, bail};
use sigmapack_cpu::linalg::Continuity;
use sigmapack_cpu::{Level, dispatch};
use sigmapack_gpu::codec::{Direction, Format, Packing};

use crate::matrices::{Float, largest};
use crate::messages::{Refusal, show_shape};

/// What `--format` names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormatName {
    Pairs([Format; 2]),
    Direction(Direction),
}

impl std::str::FromStr for FormatName {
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
pub fn narrowed<T: Float>(format: Direction, values: &[T]) -> Result<Cow<'_, [f32]>, Refusal> {
    dispatch!(Level::new(), _simd => match format.numbers() {
        3 => narrowed_by::<T, 3>(values),
        _ => narrowed_by::<T, 4>(values),
    })
}

#[inline(always)]
fn narrowed_by<T: Float, const N: usize>(values: &[T]) -> Result<Cow<'_, [f32]>, Refusal> {
    /// Beside a number of this size, all that are subnormal are lost in any case.
    const PLAIN: std::ops::Range<u32> = 1e-25f32.to_bits()..1e38f32.to_bits();
    let mut narrow: Cow<'_, [f32]> = match size_of::<T>() {
        4 => bytemuck::cast_slice(values).into(),
        _ => values.iter().map(|&value| value.into() as f32).collect(),
    };
    let is_plain = |item: &[f32; N]| {
        PLAIN.contains(&item.iter().fold(0, |most, it| it.abs().to_bits().max(most)))
    };
    if narrow.as_chunks().0.iter().fold(true, |all, item| all & is_plain(item)) {
        return Ok(narrow);
    }
    for (at, (item, own)) in values.chunks(N).zip(narrow.to_mut().chunks_mut(N)).enumerate() {
        let largest = largest(item);
        if !(largest > 0.0 && largest.is_finite()) {
            let cause =
                "it is zero, or holds NaN or infinity, so it has no direction: replace it".into();
            return Err(Refusal { index: (at * N) as u64, cause });
        }
        let unit = f64::from_bits((2046 - (largest.to_bits() >> 52).min(2045)) << 52);
        own.iter_mut().zip(item).for_each(|(own, &value)| *own = (value.into() * unit) as f32);
    }
    Ok(narrow)
}

/// Brings each to unit length, and a quaternion to the sign of what was `stored` for it.
pub fn align(format: Direction, values: &mut [f64], stored: &[f64]) {
    for (item, stored) in values.chunks_mut(format.numbers()).zip(stored.chunks(format.numbers())) {
        let length = item.iter().fold(0f64, |length, &value| length.hypot(value));
        let side: f64 =
            item.iter().zip(stored).map(|(value, stored)| value / length * stored).sum();
        item.iter_mut().for_each(|value| *value /= length.copysign(side));
    }
}

/// Refuses an order of quaternions, unless `format` is one for those.
pub fn check_scalar_first(is_first: bool, format: Option<Direction>) -> Result<()> {
    if is_first && format.is_none_or(|format| format.numbers() != 4) {
        bail!("`--scalar-first` is for quaternions, whose formats are quat10 and quat16");
    }
    Ok(())
}

/// Takes quaternions from w, x, y, z to x, y, z, w.
pub fn put_scalar_last<T: Copy>(numbers: &mut [T]) {
    numbers.as_chunks_mut().0.iter_mut().for_each(|q @ &mut [w, x, y, z]| *q = [x, y, z, w]);
}

/// Takes quaternions from x, y, z, w to w, x, y, z.
pub fn put_scalar_first<T: Copy>(numbers: &mut [T]) {
    numbers.as_chunks_mut().0.iter_mut().for_each(|q @ &mut [x, y, z, w]| *q = [w, x, y, z]);
}

/// Rotations that follow each other, in tracks of one length.
pub struct Tracks {
    length: u64,
    taken: u64,
    continuity: Continuity,
}

impl Tracks {
    /// Along the last of these dimensions.
    pub fn new(leading: &[u64]) -> Self {
        Self {
            length: leading.last().map_or(1, |&length| length.max(1)),
            taken: 0,
            continuity: Continuity::default(),
        }
    }

    /// Takes the jumps out of the next ones: quaternions if they have four `numbers`, and else angles.
    pub fn smooth<T: Float>(&mut self, rotations: &mut [T], numbers: usize) {
        for rotation in rotations.chunks_mut(numbers) {
            if self.taken.is_multiple_of(self.length) {
                self.continuity = Continuity::default();
            }
            self.taken += 1;
            match *rotation {
                [x, y, z, w] => rotation.copy_from_slice(
                    &self.continuity.quaternion([x, y, z, w].map(T::into)).map(T::nearest),
                ),
                _ => rotation[0] = T::nearest(self.continuity.angle(rotation[0].into())),
            }
        }
    }
}
