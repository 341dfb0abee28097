//! Directions and lengths of real vectors, rounded once to whole steps.
//!
//! An estimate in `f64` settles nearly all. Beside a boundary, whole numbers of any width decide.

use std::cmp::Ordering;

use num_bigint::BigUint;

/// Far above an estimate's relative error.
const DOUBT: f64 = 1e-13;

/// Component `axis` of a finite `vector` brought to a length of `speed` steps.
pub fn component(
    vector: &[f64],
    axis: usize,
    speed: i32,
    is_nearest: bool,
    is_checked: bool,
) -> i64 {
    let size = i64::from(scaled(vector, axis, speed.unsigned_abs(), is_nearest, is_checked));
    if (vector[axis] < 0.0) == (speed < 0) { size } else { -size }
}

/// Component `axis` of `vector` brought to a length of `speed` steps, in size: to nearest, or else
/// toward zero. No result lies halfway between two steps.
fn scaled(vector: &[f64], axis: usize, speed: u32, is_nearest: bool, is_checked: bool) -> u32 {
    let own = vector[axis].abs();
    if own == 0.0 || vector.iter().filter(|&&c| c != 0.0).count() == 1 {
        return if own == 0.0 { 0 } else { speed };
    }
    let (largest, share) = largest_and_share(vector);
    let estimate = own / largest / share * f64::from(speed) + if is_nearest { 0.5 } else { 0.0 };
    settle(estimate, is_checked, |steps| {
        let squares = squares(vector);
        let (reach, twice) = (2 * steps - u64::from(is_nearest), 2 * u64::from(speed));
        squares.iter().sum::<BigUint>() * reach * reach <= &squares[axis] * twice * twice
    }) as u32
}

/// The length of `vector` in steps, of which there are `one` to a unit: to nearest, ties to even.
/// It saturates far above 32 bits.
pub fn length(vector: &[f64], one: f64, is_checked: bool) -> u64 {
    let (largest, share) = largest_and_share(vector);
    let estimate = if largest == 0.0 { 0.0 } else { largest * share * one };
    if estimate > 1e11 {
        return u64::MAX;
    }
    settle(estimate + 0.5, is_checked, |steps| {
        let mut squares = squares(&[vector, &[(steps as f64 - 0.5) / one]].concat());
        let boundary = squares.pop().unwrap_or_default();
        match squares.iter().sum::<BigUint>().cmp(&boundary) {
            Ordering::Equal => steps.is_multiple_of(2),
            order => order.is_gt(),
        }
    })
}

/// The most steps that the result `reaches`, which is about the floor of `estimate`. If it
/// `is_checked`, the estimate is not trusted even where it is clear.
fn settle(estimate: f64, is_checked: bool, reaches: impl Fn(u64) -> bool) -> u64 {
    let nearest = (estimate + 0.5) as u64;
    if nearest == 0 || (!is_checked && (estimate - nearest as f64).abs() > DOUBT * estimate) {
        return estimate as u64;
    }
    nearest - u64::from(!reaches(nearest))
}

/// The largest component in size, and the length over that, so that no square leaves the range.
fn largest_and_share(vector: &[f64]) -> (f64, f64) {
    let largest = vector.iter().fold(0f64, |most, c| most.max(c.abs()));
    (largest, vector.iter().map(|c| (c / largest).powi(2)).sum::<f64>().sqrt())
}

/// Exactly, all in one unit.
fn squares(numbers: &[f64]) -> Vec<BigUint> {
    let parts = numbers.iter().map(|number| {
        let (exponent, fraction) =
            (number.abs().to_bits() >> 52, number.to_bits() & ((1 << 52) - 1));
        (fraction | u64::from(exponent > 0) << 52, exponent.max(1))
    });
    let least = parts.clone().filter(|part| part.0 > 0).map(|part| part.1).min().unwrap_or(0);
    parts
        .map(|(digits, exponent)| {
            BigUint::from(u128::from(digits).pow(2)) << (2 * exponent.saturating_sub(least))
        })
        .collect()
}
