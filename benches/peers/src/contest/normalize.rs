//! 2D vectors in 10.6 and 16.16 fixed point, scaled to a speed of 1. The error is in raw units.

use fixed::types::{I10F6, I16F16};
use sigmapack::fixed::{Method, Speed};
use sigmapack::{Job, Kernel};

use super::{Contender, Slices, uniform, worst};

type Vector = [i16; 2];

const COUNT: usize = 1 << 18;
const SPEED: i16 = 64;
/// The `fixed` crate's length must itself fit 16 bits.
const LARGEST: f32 = 23_000.0;

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    let run: fn(&[Vector], &mut Vec<Vector>) = match name {
        "normalize" => |from, to| {
            let kernel = Kernel::normalize_vec2(Method::Nearest, Speed::All(SPEED));
            Job::new(&kernel).read(from).write(to).run_serial().unwrap();
        },
        "fixed" => |from, to| {
            for (vector, result) in from.iter().zip(to) {
                let [x, y] = vector.map(I10F6::from_bits);
                let length = x.hypot(y).max(I10F6::DELTA);
                *result = [x / length, y / length].map(I10F6::to_bits);
            }
        },
        "fixed32" => {
            return Some(in_32_bits(|from, to| {
                for (vector, result) in from.iter().zip(to) {
                    let [x, y] = vector.map(I16F16::from_bits);
                    let length = x.hypot(y).max(I16F16::DELTA);
                    *result = [x / length, y / length].map(I16F16::to_bits);
                }
            }));
        }
        _ => return None,
    };
    let mut component = uniform();
    let input: Vec<_> =
        (0..COUNT).map(|_| [(); 2].map(|()| (LARGEST * component()) as i16)).collect();
    Some(Box::new(Slices {
        output: input.clone(),
        input,
        run,
        worst_error: |from, to| error(from, to, SPEED.into()),
    }))
}

pub fn in_32_bits(run: fn(&[[i32; 2]], &mut Vec<[i32; 2]>)) -> Box<dyn Contender> {
    let mut component = uniform();
    let input: Vec<_> =
        (0..COUNT).map(|_| [(); 2].map(|()| (65536.0 * LARGEST * component()) as i32)).collect();
    Box::new(Slices {
        output: input.clone(),
        input,
        run,
        worst_error: |from, to| error(from, to, 65536.0),
    })
}

fn error<T: Copy + Into<f64>>(from: &[[T; 2]], to: &[[T; 2]], speed: f64) -> f64 {
    let wide = |vector: &[T; 2]| glam::DVec2::from(vector.map(T::into));
    let exact = from.iter().map(|vector| wide(vector).normalize_or_zero() * speed);
    worst(exact.zip(to).map(|(exact, result)| (wide(result) - exact).abs().max_element()))
}
