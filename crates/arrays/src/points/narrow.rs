//! Rounding a fit's inputs to `f32`, without losing what the fit depends on.

use anyhow::{Result, ensure};

use crate::matrices::Float;

/// Moves each row next to the origin, by an exact subtraction, if it lies far from it. Gives where each was.
pub(super) fn points<T: Float>(
    numbers: &[f64],
    row_length: usize,
    size: usize,
) -> Result<(Vec<T>, Vec<[f64; 3]>)> {
    let (mut moved, mut origins) = (Vec::with_capacity(numbers.len()), Vec::new());
    for row in numbers.chunks(row_length.max(1)) {
        let origin = [0, 1, 2].map(|axis| {
            let along = row
                .iter()
                .skip(axis)
                .step_by(size)
                .filter(|number| axis < size && number.is_finite());
            match along.fold((f64::MAX, f64::MIN), |(low, high), &number| {
                (low.min(number), high.max(number))
            }) {
                (low, high) if 0.0 < low && low <= high && high <= 2.0 * low => low,
                (low, high) if high < 0.0 && low <= high && 2.0 * high <= low => high,
                _ => 0.0,
            }
        });
        for (&number, origin) in row.iter().zip(origin[..size].iter().cycle()) {
            held::<T>(number)?;
            moved.push(T::nearest(number - origin));
        }
        origins.push(origin);
    }
    Ok((moved, origins))
}

/// Only the ratios within a row count, so each is scaled by a power of two, to have its largest near one.
pub(super) fn weights<T: Float>(numbers: &[f64], row_length: usize) -> Vec<T> {
    let mut scaled = Vec::with_capacity(numbers.len());
    for row in numbers.chunks(row_length.max(1)) {
        let largest = row
            .iter()
            .copied()
            .filter(|weight| weight.is_finite())
            .fold(f64::MIN_POSITIVE, f64::max);
        let unit = f64::from_bits(largest.to_bits() >> 52 << 52);
        let kept = |&weight: &f64| {
            if weight > 0.0 { (weight / unit).max(f32::MIN_POSITIVE.into()) } else { weight }
        };
        scaled.extend(row.iter().map(kept).map(T::nearest));
    }
    scaled
}

pub(super) fn held<T: Float>(number: f64) -> Result<T> {
    let is_held = T::nearest(number).into().is_finite() || !number.is_finite();
    ensure!(
        is_held,
        "the input holds {number:e}, which is too large for f32: use `--precision f64`"
    );
    Ok(T::nearest(number))
}
