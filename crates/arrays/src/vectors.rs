//! The fixed-point operations on a user's vectors: raw ones by a kernel, and real ones exactly.

use anyhow::{Result, anyhow, bail, ensure};

use super::messages::{Refusal, show_number};
use sigmapack_cpu::Job;
use sigmapack_cpu::fixed::real;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Scalar;
use sigmapack_gpu::fixed::{FixedCall, Method, Speed};

/// A Q format.
#[derive(Clone, Copy)]
pub struct Units {
    bits: u8,
    frac_bits: u8,
}

impl Units {
    /// With 6 bits after the point, or 16 of 32, unless `frac_bits` says otherwise.
    ///
    /// # Errors
    /// If there is no such format.
    pub fn new(bits: i64, frac_bits: Option<i64>) -> Result<Self> {
        ensure!(bits == 16 || bits == 32, "`--bits` must be 16 or 32, not {bits}");
        let frac_bits = frac_bits.unwrap_or(if bits == 16 { 6 } else { 16 });
        ensure!(
            (0..bits).contains(&frac_bits),
            "`--frac-bits` must be from 0 to {} with `--bits {bits}`, not {frac_bits}",
            bits - 1
        );
        Ok(Self { bits: bits as u8, frac_bits: frac_bits as u8 })
    }

    fn one(self) -> f64 {
        f64::from(1u32 << self.frac_bits)
    }

    /// The units of numbers that are raw already, if they are.
    fn raw_if(self, is_raw: bool) -> Self {
        if is_raw { Self { frac_bits: 0, ..self } } else { self }
    }

    fn raw(self, value: f64) -> Result<i32> {
        let (raw, end) =
            ((value * self.one()).round_ties_even(), f64::from(1u32 << (self.bits - 1)));
        if (-end..end).contains(&raw) {
            Ok(raw as i32)
        } else {
            Err(self.misfit(value, [-end, end]))
        }
    }

    fn misfit(self, value: f64, [low, end]: [f64; 2]) -> anyhow::Error {
        let remedy = match (value.is_finite(), self.bits, self.frac_bits) {
            (false, ..) | (_, 32, 0) => "",
            (_, 16, _) => ": try `--bits 32`",
            _ => ": lower `--frac-bits`",
        };
        let (bits, low, high) = (self.bits, low / self.one(), (end - 1.0) / self.one());
        anyhow!(
            "{} does not fit {bits} bits, whose range here is {low} to {high}{remedy}",
            show_number(value)
        )
    }

    fn speed(self, speed: f64) -> Result<i32> {
        let raw = self.raw(speed)?;
        ensure!(
            raw != 0 || speed == 0.0,
            "a speed of {} rounds to zero in steps of {}: raise `--frac-bits`",
            show_number(speed),
            self.one().recip()
        );
        Ok(raw)
    }

    fn bytes(self, raw: &[i32]) -> Vec<u8> {
        match self.bits {
            16 => raw.iter().flat_map(|&number| (number as i16).to_ne_bytes()).collect(),
            _ => bytemuck::cast_slice(raw).into(),
        }
    }
}

/// Where speeds come from.
#[derive(Clone, Copy)]
pub enum Speeds {
    /// One for all, in real units.
    All(f64),
    /// One for each vector.
    Each {
        /// Whether they are integers.
        are_raw: bool,
    },
}

/// What is done with vectors.
#[derive(Clone, Copy)]
pub enum Work {
    Length,
    Normalize(Method, Speeds),
    /// With whether the targets are integers.
    MoveToward(bool, Speeds),
}

/// Some work, on vectors of one kind.
pub struct Plan {
    /// For raw vectors.
    pub kernel: Kernel,
    work: Work,
    units: Units,
    size: usize,
    are_raw: bool,
    speed: i32,
    speed_units: Units,
}

impl Plan {
    /// For vectors of `size`. Integers `are_raw`.
    ///
    /// # Errors
    /// If the choices do not go together.
    pub fn new(size: usize, are_raw: bool, units: Units, work: Work) -> Result<Self> {
        let (mut one_speed, mut speed_units) = (0, units);
        let mut settle = |speeds: Speeds| match speeds {
            Speeds::All(speed) => {
                one_speed = units.speed(speed).map_err(|cause| anyhow!("`--speed`: {cause}"))?;
                Ok(Speed::All(one_speed))
            }
            Speeds::Each { are_raw: speeds_are_raw } => {
                ensure!(
                    are_raw || !speeds_are_raw || units.frac_bits == 0,
                    "the vectors are in real units, but the speeds are integers, which are raw, so that {} would \
                     mean 1. Give the speeds as floats, in real units",
                    units.one()
                );
                speed_units = units.raw_if(speeds_are_raw);
                Ok(Speed::Each)
            }
        };
        let kernel = match work {
            Work::Length => FixedCall::length(size, units.bits),
            Work::Normalize(method, speeds) => {
                FixedCall::normalize(size, units.bits, method, settle(speeds)?)?
            }
            Work::MoveToward(targets_are_raw, speeds) => {
                ensure!(
                    are_raw == targets_are_raw || units.frac_bits == 0,
                    "of the positions and the targets, one holds integers, which are raw, so that {} would mean 1, and \
                     the other holds real units. Give both as floats, or both as integers",
                    units.one()
                );
                FixedCall::move_toward(size, units.bits, settle(speeds)?)
            }
        };
        Ok(Self { kernel, work, units, size, are_raw, speed: one_speed, speed_units })
    }

    /// Of the results: raw if the input is, and otherwise a float that holds them exactly.
    pub fn scalar(&self) -> Scalar {
        match self.units.bits {
            _ if self.are_raw => self.kernel.signature().outputs()[0].scalar(),
            16 => Scalar::F32,
            _ => Scalar::F64,
        }
    }

    /// Whether the kernel does the work. Moves, and SGDK's routine, are defined on fixed point alone.
    pub fn uses_the_kernel(&self) -> bool {
        self.are_raw || matches!(self.work, Work::Normalize(Method::Sgdk, _) | Work::MoveToward(..))
    }

    /// Speeds of each vector, as [`run`](Self::run) takes them.
    ///
    /// # Errors
    /// If one does not fit, or rounds to zero.
    pub fn raw_speeds(&self, speeds: &[f64]) -> Result<Vec<i32>, Refusal> {
        (0..)
            .zip(speeds)
            .map(|(index, &speed)| self.speed_units.speed(speed).map_err(refuse(index)))
            .collect()
    }

    /// Vectors as the kernel takes them, and as [`run`](Self::run) takes targets.
    ///
    /// # Errors
    /// If one does not fit.
    pub fn raw_vectors(&self, vectors: &[f64]) -> Result<Vec<u8>, Refusal> {
        let units = self.units.raw_if(self.are_raw);
        let raw =
            (0..).zip(vectors).map(|(at, &c)| units.raw(c).map_err(refuse(at / self.size as u64)));
        Ok(units.bytes(&raw.collect::<Result<Vec<_>, _>>()?))
    }

    /// The results, as bytes of [`scalar`](Self::scalar). `run` runs the kernel's job, if there is one.
    /// Otherwise, if they are to be `checked`, exact arithmetic decides every result.
    ///
    /// # Errors
    /// Those of `run`, or a [`Refusal`] of a vector.
    pub fn run(
        &self,
        vectors: &[f64],
        targets: Option<&[u8]>,
        speeds: Option<&[i32]>,
        checked: bool,
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let steps = if self.uses_the_kernel() {
            let (bytes, raw) = (
                self.by_the_kernel(vectors, targets, speeds, run)?,
                self.kernel.signature().outputs()[0].scalar(),
            );
            if self.are_raw {
                return Ok(bytes);
            }
            bytes.chunks(raw.bytes()).map(|number| raw.value(number)).collect()
        } else {
            self.exactly(vectors, speeds, checked)?
        };
        let values = steps.into_iter().map(|steps| steps / self.units.one());
        Ok(match self.scalar() {
            Scalar::F32 => values.flat_map(|value| (value as f32).to_ne_bytes()).collect(),
            _ => values.flat_map(f64::to_ne_bytes).collect(),
        })
    }

    fn by_the_kernel(
        &self,
        vectors: &[f64],
        targets: Option<&[u8]>,
        speeds: Option<&[i32]>,
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let (raw, speeds) = (self.raw_vectors(vectors)?, speeds.map(|all| self.units.bytes(all)));
        let mut results = vec![0u8; vectors.len() / self.size * self.kernel.output_sizes()[0]];
        let inputs = [Some(&raw[..]), targets, speeds.as_deref()].into_iter().flatten();
        let job = inputs.fold(Job::new(&self.kernel), Job::read);
        run(job.write(&mut results)).map(|()| results)
    }

    fn exactly(&self, vectors: &[f64], speeds: Option<&[i32]>, checked: bool) -> Result<Vec<f64>> {
        let (mut steps, end) =
            (Vec::with_capacity(vectors.len()), (1u64 << self.units.bits) as f64);
        for (index, vector) in vectors.chunks_exact(self.size).enumerate() {
            if let Some(lost) = vector.iter().find(|c| !c.is_finite()) {
                bail!(refuse(index as u64)(anyhow!(
                    "the vector holds {lost}, which fixed point does not have"
                )));
            }
            let Work::Normalize(method, _) = self.work else {
                let length = real::length(vector, self.units.one(), checked) as f64;
                if length >= end {
                    let cause = self
                        .units
                        .misfit(vector.iter().fold(0.0, |sum, &c| c.hypot(sum)), [0.0, end]);
                    bail!(refuse(index as u64)(anyhow!("a length of {cause}")));
                }
                steps.push(length);
                continue;
            };
            let speed = speeds.map_or(self.speed, |speeds| speeds[index]);
            for axis in 0..self.size {
                let signed =
                    real::component(vector, axis, speed, method == Method::Nearest, checked);
                steps.push((signed as f64).min(end / 2.0 - 1.0));
            }
        }
        Ok(steps)
    }
}

fn refuse(index: u64) -> impl Fn(anyhow::Error) -> Refusal {
    move |cause| Refusal { index, cause: cause.to_string() }
}
