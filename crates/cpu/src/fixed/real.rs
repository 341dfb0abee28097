//! Directions and lengths of real vectors, rounded once to whole steps.
//!
//! An estimate in `f64` settles nearly all. Beside a boundary, whole numbers of any width decide.

use std::cmp::Ordering;

use fearless_simd::{Level, dispatch};
use num_bigint::BigUint;

use super::raw::WHOLE;

/// Far above an estimate's relative error.
const DOUBT: f64 = 1e-13;

/// The squares of lengths that leave no estimate out of range.
const ORDINARY: std::ops::Range<f64> = 1e-250..1e250;

/// The vectors that [`estimate`] takes at most.
pub const BLOCK: usize = 256;

/// What is wanted of vectors, in steps.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Their components at these speeds, to nearest if so, and else toward zero.
    Components(&'a [i32], bool),
    /// Their lengths, with so many steps to a unit.
    Lengths(f64),
}

/// Fills `steps` in SIMD, and tells which vectors are in `doubt`: [`component`] or [`length`] must decide those.
pub fn estimate(
    vectors: &[f64],
    size: usize,
    wanted: Wanted<'_>,
    steps: &mut [f64],
    doubts: &mut [bool; BLOCK],
) {
    dispatch!(Level::new(), _simd => match size {
        2 => estimate_all::<2>(vectors.as_chunks().0, wanted, steps, doubts),
        _ => estimate_all::<3>(vectors.as_chunks().0, wanted, steps, doubts),
    })
}

#[inline(always)]
fn estimate_all<const N: usize>(
    vectors: &[[f64; N]],
    wanted: Wanted<'_>,
    steps: &mut [f64],
    doubts: &mut [bool; BLOCK],
) {
    // The floor of `size + lift`, and whether a boundary is near.
    let rounded = |size: f64, lift: f64| {
        let centred = size + (lift - 0.5);
        let whole = (centred + WHOLE - WHOLE).max(0.0);
        (whole, (0.5 - (centred - whole).abs() < DOUBT * size) & (size > 0.25))
    };
    let mut lengths = [0.0; BLOCK];
    for ((vector, length), doubt) in vectors.iter().zip(&mut lengths).zip(&mut *doubts) {
        let square = vector.iter().fold(0.0, |sum, c| sum + c * c);
        (*length, *doubt) = (square.sqrt(), !ORDINARY.contains(&square));
    }
    match wanted {
        Wanted::Lengths(one) => {
            for ((steps, length), doubt) in steps.iter_mut().zip(lengths).zip(doubts) {
                let (whole, is_near) = rounded(length * one, 0.5);
                (*steps, *doubt) = (whole, *doubt | is_near);
            }
        }
        Wanted::Components(speeds, is_nearest) => {
            let items =
                vectors.iter().zip(steps.as_chunks_mut::<N>().0).zip(speeds.iter().zip(lengths));
            for (((vector, steps), (&speed, length)), doubt) in items.zip(doubts) {
                let scale = f64::from(speed) / length;
                for axis in 0..N {
                    let signed = vector[axis] * scale;
                    let (whole, is_near) =
                        rounded(signed.abs(), if is_nearest { 0.5 } else { 0.0 });
                    (steps[axis], *doubt) = (whole.copysign(signed) + 0.0, *doubt | is_near);
                }
            }
        }
    }
}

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
