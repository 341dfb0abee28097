//! 64 MB of floats to 16 bits, and back. The error is absolute, on values up to 1,000.

use half::f16;
use half::slice::HalfFloatSliceExt;
use sigmapack::codec::{Format, Packing, Rounding};
use sigmapack::{Job, Kernel};

use super::{Contender, Slices, uniform, worst};

const COUNT: usize = 1 << 24;
const E4M11: Packing = Packing::new(Format::E4m11);

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    let to_texel = |value| Format::E4m11.encode(value, Rounding::Nearest).to_be();
    Some(match name {
        "e4m11-encode" => Box::new(Slices {
            input: values().collect(),
            output: vec![1u16; COUNT],
            run: |from, to| {
                Job::new(&Kernel::pack(E4M11)).read(from).write(to).run_serial().unwrap()
            },
            worst_error: |_, to| error(to.iter().map(|&c| Format::E4m11.decode(u16::from_be(c)))),
        }),
        "e4m11-decode" => Box::new(Slices {
            input: values().map(to_texel).collect(),
            output: vec![1f32; COUNT],
            run: |from, to| {
                Job::new(&Kernel::unpack(E4M11)).read(from).write(to).run_serial().unwrap()
            },
            worst_error: |_, to| error(to.iter().copied()),
        }),
        "half-encode" => Box::new(Slices {
            input: values().collect(),
            output: vec![f16::ONE; COUNT],
            run: |from, to| to.convert_from_f32_slice(from),
            worst_error: |_, to| error(to.iter().map(|half| half.to_f32())),
        }),
        "half-decode" => Box::new(Slices {
            input: values().map(f16::from_f32).collect(),
            output: vec![1f32; COUNT],
            run: |from, to| from.convert_to_f32_slice(to),
            worst_error: |_, to| error(to.iter().copied()),
        }),
        _ => return None,
    })
}

fn values() -> impl Iterator<Item = f32> {
    std::iter::repeat_with(uniform()).map(|value| 1000.0 * value).take(COUNT)
}

fn error(stored: impl Iterator<Item = f32>) -> f64 {
    worst(values().zip(stored).map(|(value, stored)| (value - stored).abs().into()))
}
