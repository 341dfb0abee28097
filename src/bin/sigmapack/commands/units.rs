//! Between real units and raw fixed point.

use anyhow::{Context, Result, ensure};
use sigmapack::Scalar;
use sigmapack::internal::loss::Spoiled;
use sigmapack::internal::{scalar_bytes, scalar_value};

use crate::args::QFormat;
use crate::read::Input;
use crate::write::float_bytes;

/// A Q format.
#[derive(Clone, Copy)]
pub struct Units {
    pub bits: u8,
    frac_bits: u8,
}

impl Units {
    pub fn new(format: &QFormat) -> Result<Self> {
        let bits = format.bits as u8;
        let frac_bits = format.frac_bits.unwrap_or(if bits == 16 { 6 } else { 16 });
        ensure!(
            frac_bits < bits,
            "--frac-bits must be from 0 to {} with --bits {bits}, not {frac_bits}",
            bits - 1
        );
        Ok(Self { bits, frac_bits })
    }

    pub fn one(self) -> f64 {
        f64::from(1u32 << self.frac_bits)
    }

    /// The float that holds every number exactly.
    pub fn float(self) -> Scalar {
        if self.bits == 16 { Scalar::F32 } else { Scalar::F64 }
    }

    /// Raw numbers of the type `raw`, as [`float`](Self::float)s.
    pub fn floats(self, raw: Scalar, numbers: &[u8]) -> Vec<u8> {
        let raws = numbers.chunks(scalar_bytes(raw)).map(|number| scalar_value(raw, number));
        float_bytes(self.float(), raws.map(|number| number / self.one()))
    }

    fn raw(self, value: f64) -> Result<i32> {
        let (raw, end) =
            ((value * self.one()).round_ties_even(), f64::from(1u32 << (self.bits - 1)));
        ensure!(
            (-end..end).contains(&raw),
            "{value} does not fit {} bits, whose range is {} to {}{}{}",
            self.bits,
            -end / self.one(),
            (end - 1.0) / self.one(),
            if self.frac_bits > 0 {
                format!(" with --frac-bits {}", self.frac_bits)
            } else {
                String::new()
            },
            if self.bits == 16 && value.is_finite() { ": try --bits 32" } else { "" },
        );
        Ok(raw as i32)
    }

    pub fn speed(self, speed: f64) -> Result<i32> {
        let raw = self.raw(speed).context("--speed")?;
        let rounded = f64::from(raw) / self.one();
        if rounded != speed {
            note!("note: --speed {speed} is rounded to {rounded}");
        }
        Ok(raw)
    }

    /// The bytes of the next `count` rows of `size`: raw if the file holds integers, and otherwise converted.
    pub fn read(
        self,
        input: &mut Input,
        count: usize,
        size: usize,
        spoiled: &mut Spoiled,
    ) -> Result<Vec<u8>> {
        let units = if input.is_integer() { Self { frac_bits: 0, ..self } } else { self };
        let (start, values) = (input.position(), input.read_exactly(count * size)?);
        let convert = |(at, value)| units.raw(value).with_context(|| input.place(at, size));
        let raw = (start..).zip(values.iter().copied()).map(convert).collect::<Result<Vec<_>>>()?;
        if !input.is_integer() {
            spoiled.add(size, start / size as u64, &values, &raw);
        }
        Ok(match self.bits {
            16 => raw.iter().flat_map(|&number| (number as i16).to_ne_bytes()).collect(),
            _ => bytemuck::cast_slice(&raw).into(),
        })
    }
}
