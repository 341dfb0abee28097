//! The definitions, in wide integers, with no estimate and no float.

use std::sync::OnceLock;

use super::Method;

/// `N` must be 2 for [`Method::Sgdk`].
pub fn normalize<const N: usize>(method: Method, vector: [i16; N], speed: i16) -> [i16; N] {
    let (vector, speed) = (vector.map(i64::from), i64::from(speed));
    if method == Method::Sgdk {
        return vector.map(|component| sgdk([vector[0], vector[1]], component, speed));
    }
    let square: i64 = vector.iter().map(|component| component * component).sum();
    vector.map(|component| {
        let scaled = component * speed;
        // floor(2 |result|), from which both roundings follow.
        let twice = ((4 * scaled * scaled) as u64 / square.max(1) as u64).isqrt() as i64;
        let size = if method == Method::Nearest { (twice + 1) / 2 } else { twice / 2 };
        (size * scaled.signum()).min(i16::MAX.into()) as i16
    })
}

/// In 32 bits, to nearest or toward zero.
pub fn normalize32<const N: usize>(method: Method, vector: [i32; N], speed: i32) -> [i32; N] {
    to_speed(vector.map(i64::from), speed.into(), method == Method::Nearest)
        .map(|component| component.min(i32::MAX.into()) as i32)
}

/// For components of up to 33 bits, as an offset has, and a speed of up to 32.
pub(super) fn to_speed<const N: usize>(vector: [i64; N], speed: i64, is_nearest: bool) -> [i64; N] {
    let square = square(vector).max(1);
    vector.map(|component| {
        let scaled = component * speed;
        let twice = (4 * u128::from(scaled.unsigned_abs()).pow(2) / square).isqrt() as i64;
        (twice + i64::from(is_nearest)) / 2 * scaled.signum()
    })
}

pub fn length<const N: usize>(vector: [i32; N]) -> u32 {
    (4 * square(vector.map(i64::from))).isqrt().div_ceil(2) as u32
}

pub(super) fn square<const N: usize>(vector: [i64; N]) -> u128 {
    vector.iter().map(|&component| u128::from(component.unsigned_abs()).pow(2)).sum()
}

fn sgdk([x, y]: [i64; 2], component: i64, speed: i64) -> i16 {
    let wrap = |n: i64| i64::from(n as i16);
    if x == 0 || y == 0 {
        return (component.signum() * speed) as i16;
    }
    let sum = (x.abs() / 2).pow(2) + (y.abs() / 2).pow(2);
    let log_sum =
        if sum <= 523_264 { table_log(sum / 16) } else { 64 * integer_log((sum + 511) / 1024) };
    let t = table_log(speed.abs()) + table_log(component.abs()) - log_sum.div_euclid(2);
    let linear = (44 * t).div_euclid(64);
    let square = wrap((linear * linear).div_euclid(64));
    let cube = wrap((square * linear).div_euclid(64));
    let power = wrap(64 + linear + square.div_euclid(2) + (10 * cube).div_euclid(64));
    (power.min(speed.abs()) * component.signum() * if speed < 0 { -1 } else { 1 }) as i16
}

/// SGDK's integer log, with its fault: above 65,535 it still looks only at the low half.
fn integer_log(n: i64) -> i64 {
    i64::from((n % 65536).checked_ilog2().unwrap_or(0)) + if n > 65535 { 16 } else { 0 }
}

/// SGDK's table: 64 log₂(i / 64), truncated toward zero, for `i` up to 32,768.
pub fn table_log(i: i64) -> i64 {
    static TABLE: [OnceLock<i16>; 32769] = [const { OnceLock::new() }; 32769];
    let entry = || match i as u64 {
        0 => 0,
        i => bit_length_of_64th_power(i) - 385 + i16::from(i < 64 && !i.is_power_of_two()),
    };
    i64::from(*TABLE[i as usize].get_or_init(entry))
}

fn bit_length_of_64th_power(base: u64) -> i16 {
    let mut limbs = vec![1u64];
    for _ in 0..64 {
        let mut carry = 0;
        for limb in &mut limbs {
            let product = *limb * base + carry;
            (*limb, carry) = (product & 0xffff_ffff, product >> 32);
        }
        limbs.extend((carry > 0).then_some(carry));
    }
    (32 * (limbs.len() - 1) as u32 + limbs[limbs.len() - 1].ilog2() + 1) as i16
}
