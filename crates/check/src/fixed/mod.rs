//! The fixed-point judge and cases.

pub(crate) mod length;
pub(crate) mod normalize;
pub(crate) mod normalize32;
pub(crate) mod steering;

use sigmapack_cpu::fixed::exact::{self, normalize};
use sigmapack_cpu::fixed::move_toward;
use sigmapack_cpu::fixed::raw::{narrow, vector, widen};
use sigmapack_gpu::fixed::{FixedCall, FixedOperation, Method, Speed};

use crate::judge::Judge;

impl Judge for FixedCall {
    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let numbers =
            if self.size == 2 { results::<2>(*self, inputs) } else { results::<3>(*self, inputs) };
        let mut bytes = vec![0; numbers.len() * usize::from(self.bits / 8)];
        bytes
            .chunks_mut((self.bits / 8).into())
            .zip(numbers)
            .for_each(|(bytes, number)| narrow(number, bytes));
        Some(bytes)
    }

    fn screen(&self, vectors: &[u8], results: &[u8]) -> bool {
        let Self {
            size: 2,
            bits: 16,
            operation: FixedOperation::Normalize(method, Speed::All(speed)),
        } = *self
        else {
            return false;
        };
        let mut both = vectors.as_chunks::<4>().0.iter().zip(results.as_chunks::<4>().0);
        both.all(|(&vector, &result)| {
            is_normalized::<2>(method, bytemuck::cast(vector), speed as i16, bytemuck::cast(result))
        })
    }
}

fn results<const N: usize>(call: FixedCall, inputs: &[&[u8]]) -> Vec<u32> {
    let (first, short) = (vector::<N>(inputs[0]), |all: [i32; N]| all.map(|number| number as i16));
    let speed = || match call.speed() {
        Some(Speed::All(speed)) => speed,
        _ => widen(inputs[inputs.len() - 1]),
    };
    let results = match (call.operation, call.bits) {
        (FixedOperation::Length, _) => return vec![exact::length(first)],
        (FixedOperation::Normalize(method, _), 16) => {
            normalize(method, short(first), speed() as i16).map(i32::from)
        }
        (FixedOperation::Normalize(method, _), _) => exact::normalize32(method, first, speed()),
        (FixedOperation::MoveToward(_), 16) => {
            move_toward(short(first), short(vector(inputs[1])), speed() as i16).map(i32::from)
        }
        (FixedOperation::MoveToward(_), _) => move_toward(first, vector(inputs[1]), speed()),
    };
    results.map(i32::cast_unsigned).into()
}

/// Whether normalizing gives `result`. Most results are settled by the inequalities that define
/// the rounding, which need no quotient or root.
#[inline]
fn is_normalized<const N: usize>(
    method: Method,
    vector: [i16; N],
    speed: i16,
    result: [i16; N],
) -> bool {
    let square: u64 = vector.iter().map(|&component| i64::from(component).pow(2) as u64).sum();
    let is_plainly_right = |(&component, &got): (&i16, &i16)| {
        let scaled = i64::from(component) * i64::from(speed);
        // Twice the exact size lies in [low, low + 2).
        let low = 2 * i64::from(got).abs() - i64::from(method == Method::Nearest);
        let [low, high] =
            [low.max(0), low + 2].map(|edge| u128::from(edge.pow(2) as u64) * u128::from(square));
        (low..high).contains(&(4 * scaled.pow(2) as u128)) && i64::from(got) * scaled >= 0
    };
    (method != Method::Sgdk && vector.iter().zip(&result).all(is_plainly_right))
        || normalize(method, vector, speed) == result
}
