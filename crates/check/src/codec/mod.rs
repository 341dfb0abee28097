//! The codecs' judges and cases.

pub(crate) mod directions;
pub(crate) mod fitted;
pub(crate) mod formats;
mod fragment;
mod reference;

use bytemuck::{bytes_of, pod_read_unaligned as read};
use sigmapack_gpu::codec::{ByteOrder, CodecCall, Format, Packing, Rounding};

use crate::judge::Judge;

fn in_order(packing: Packing, texel @ [r, g, b, a]: [u8; 4]) -> [u8; 4] {
    if packing.byte_order() == ByteOrder::Rgba { texel } else { [g, r, a, b] }
}

impl Judge for CodecCall {
    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(match *self {
            Self::Pack(packing, noise) => {
                let halves = read::<[u32; 2]>(inputs[0]);
                let number = |at: usize| {
                    if packing.integers()[at] {
                        halves[at] as f32
                    } else {
                        f32::from_bits(halves[at])
                    }
                };
                let texel = match noise {
                    Some(noise) => bytemuck::cast([0, 1].map(|at| {
                        reference::stochastic_code(
                            packing.formats()[at],
                            number(at),
                            noise.of_number(at as u32),
                        )
                        .to_be_bytes()
                    })),
                    None => reference::texel(packing, [number(0), number(1)]),
                };
                in_order(packing, texel).into()
            }
            Self::Unpack(packing) => {
                let pair = reference::pair(packing, in_order(packing, read(inputs[0])));
                let pair = read::<[f32; 2]>(bytes_of(&pair));
                let word = |at: usize| {
                    if packing.integers()[at] { pair[at] as u32 } else { pair[at].to_bits() }
                };
                bytes_of(&[word(0), word(1)]).into()
            }
            Self::PackDirection(format) => directions::code(format, inputs[0]),
            Self::PackFitted(fits, noise) => {
                let values = read::<[f32; 2]>(inputs[0]);
                let code = |at: usize| match noise {
                    Some(noise) => {
                        fits[at].encode_stochastic(values[at].into(), noise.of_number(at as u32))
                    }
                    None => reference::fitted_code(fits[at], values[at]),
                };
                [0, 1].map(|at| code(at).to_be_bytes()).concat()
            }
            Self::UnpackFitted(_) | Self::UnpackDirection(_) => return None,
        })
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        match *self {
            Self::PackDirection(format) => {
                errors[1] = directions::degrees(format, inputs[0], outputs[0])
            }
            Self::UnpackDirection(format) => {
                return errors[0] = directions::error(format, inputs[0], outputs[0]);
            }
            _ => {}
        }
        let Self::UnpackFitted(fits) = *self else {
            return errors[0] = f64::from(self.expected(inputs).as_deref() != Some(outputs[0]));
        };
        let (codes, values): ([[u8; 2]; 2], [f32; 2]) = (read(inputs[0]), read(outputs[0]));
        for ((fit, code), value) in fits.into_iter().zip(codes.map(u16::from_be_bytes)).zip(values)
        {
            let [right, first, last] =
                [code, 0, u16::MAX - 1].map(|code| reference::fitted_value(fit, code));
            let error = (f64::from(value) - right).abs()
                / first.abs().max(last.abs())
                / f64::from(f32::EPSILON);
            errors[0] =
                errors[0].max(if right.is_nan() == value.is_nan() { error } else { f64::INFINITY });
        }
    }

    fn of_item(&self, index: usize) -> Option<Box<dyn Judge>> {
        let noise = Some(self.noise()?.after(index as u64));
        match *self {
            Self::Pack(packing, _) => Some(Box::new(Self::Pack(packing, noise))),
            Self::PackFitted(fits, _) => Some(Box::new(Self::PackFitted(fits, noise))),
            _ => None,
        }
    }

    /// The reference, compiled for one format at a time.
    fn screen(&self, pairs: &[u8], texels: &[u8]) -> bool {
        #[inline(always)]
        fn all_in(format: Format, rounding: Rounding, values: &[u8], codes: &[u8]) -> bool {
            let mut both = values.as_chunks().0.iter().zip(codes.as_chunks().0);
            both.all(|(&value, code)| {
                reference::encode(format, f32::from_ne_bytes(value), rounding).to_be_bytes()
                    == *code
            })
        }
        let Self::Pack(packing, None) = *self else { return false };
        let rounding = packing.rounding();
        match packing.formats() {
            [Format::E4m11, Format::E4m11] => all_in(Format::E4m11, rounding, pairs, texels),
            [Format::F16, Format::F16] => all_in(Format::F16, rounding, pairs, texels),
            [Format::Bf16, Format::Bf16] => all_in(Format::Bf16, rounding, pairs, texels),
            [first, second] => first == second && all_in(first, rounding, pairs, texels),
        }
    }
}
