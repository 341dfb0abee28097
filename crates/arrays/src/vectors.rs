//! The fixed-point operations on a user's vectors: raw ones by a kernel, and real ones exactly.

use anyhow::{Result, anyhow, bail, ensure};

use super::matrices::Float;
use super::messages::{Refusal, show_number};
use sigmapack_cpu::fixed::real::{self, BLOCK, Wanted};
use sigmapack_cpu::{Job, Level, dispatch};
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

    /// None unless all fit.
    fn all_raw<T: Float>(self, values: &[T]) -> Option<Vec<i32>> {
        /// A sum with this is rounded to a whole number, which its low bits hold.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let (one, end, mut all, mut fit) =
            (self.one(), f64::from(1u32 << (self.bits - 1)), vec![0; values.len()], true);
        dispatch!(Level::new(), _simd => for (raw, &value) in all.iter_mut().zip(values) {
            let sum = value.into() * one + ROUNDER;
            (*raw, fit) = (sum.to_bits() as i32, fit & (ROUNDER - end <= sum) & (sum < ROUNDER + end));
        });
        fit.then_some(all)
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
            16 => Vec::from_iter(raw.iter().map(|&number| (number as i16).to_ne_bytes()))
                .into_flattened(),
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
        let is_sound = |raw: &Vec<i32>| {
            raw.iter().zip(speeds).fold(true, |all, (&raw, &it)| all & ((raw != 0) | (it == 0.0)))
        };
        if let Some(raw) = self.speed_units.all_raw(speeds).filter(is_sound) {
            return Ok(raw);
        }
        (0..)
            .zip(speeds)
            .map(|(index, &speed)| self.speed_units.speed(speed).map_err(refuse(index)))
            .collect()
    }

    /// Vectors as the kernel takes them, and as [`run`](Self::run) takes targets.
    ///
    /// # Errors
    /// If one does not fit.
    pub fn raw_vectors<T: Float>(&self, vectors: &[T]) -> Result<Vec<u8>, Refusal> {
        let units = self.units.raw_if(self.are_raw);
        let misfit =
            |at: usize| units.raw(vectors[at].into()).map_err(refuse((at / self.size) as u64));
        let raw =
            units.all_raw(vectors).map_or_else(|| (0..vectors.len()).map(misfit).collect(), Ok)?;
        Ok(units.bytes(&raw))
    }

    /// Fills `results` with bytes of [`scalar`](Self::scalar). `run` runs the kernel's job, if there is one.
    /// Otherwise, if they are to be `checked`, exact arithmetic decides every result.
    ///
    /// # Errors
    /// Those of `run`, or a [`Refusal`] of a vector.
    pub fn run<T: Float>(
        &self,
        (vectors, targets, speeds): (&[T], Option<&[u8]>, Option<&[i32]>),
        results: &mut [u8],
        checked: bool,
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<()> {
        if !self.uses_the_kernel() {
            return self.exactly(vectors, speeds, results, checked);
        }
        let (raw, speeds) = (self.raw_vectors(vectors)?, speeds.map(|all| self.units.bytes(all)));
        let inputs = [Some(&raw[..]), targets, speeds.as_deref()].into_iter().flatten();
        let job = inputs.fold(Job::new(&self.kernel), Job::read);
        if self.are_raw {
            return run(job.write(results));
        }
        let mut steps = vec![0u8; raw.len()];
        run(job.write(&mut steps))?;
        match self.units.bits {
            16 => self.put_real(
                steps.as_chunks().0.iter().map(|&it| i16::from_ne_bytes(it).into()),
                results,
            ),
            _ => self.put_real(
                steps.as_chunks().0.iter().map(|&it| i32::from_ne_bytes(it).into()),
                results,
            ),
        }
        Ok(())
    }

    /// The bytes of one vector's results.
    pub fn result_bytes(&self) -> usize {
        self.result_numbers() * self.scalar().bytes()
    }

    fn result_numbers(&self) -> usize {
        if matches!(self.work, Work::Length) { 1 } else { self.size }
    }

    #[inline(always)]
    fn put_real(&self, steps: impl Iterator<Item = f64>, results: &mut [u8]) {
        let step = self.units.one().recip();
        if self.units.bits == 16 {
            steps
                .zip(results.as_chunks_mut().0)
                .for_each(|(it, own)| *own = ((it * step) as f32).to_ne_bytes());
        } else {
            steps
                .zip(results.as_chunks_mut().0)
                .for_each(|(it, own)| *own = (it * step).to_ne_bytes());
        }
    }

    fn exactly<T: Float>(
        &self,
        vectors: &[T],
        speeds: Option<&[i32]>,
        results: &mut [u8],
        checked: bool,
    ) -> Result<()> {
        let (size, numbers, all_alike) = (self.size, self.result_numbers(), [self.speed; BLOCK]);
        let ([mut wide, mut steps], mut doubts) = ([[0.0; 3 * BLOCK]; 2], [false; BLOCK]);
        let blocks =
            vectors.chunks(size * BLOCK).zip(results.chunks_mut(self.result_bytes() * BLOCK));
        for (first, (given, results)) in (0..).step_by(BLOCK).zip(blocks) {
            let (count, speeds) =
                (given.len() / size, speeds.map_or(&all_alike[..], |all| &all[first..]));
            let (wide, steps) = (&mut wide[..given.len()], &mut steps[..count * numbers]);
            let (wanted, top) = match self.work {
                Work::Normalize(method, _) => {
                    (Wanted::Components(speeds, method == Method::Nearest), self.end() / 2.0)
                }
                _ => (Wanted::Lengths(self.units.one()), self.end()),
            };
            dispatch!(Level::new(), _simd => wide.iter_mut().zip(given).for_each(|(wide, &it)| *wide = it.into()));
            real::estimate(wide, size, wanted, steps, &mut doubts);
            let is_clear = dispatch!(Level::new(), _simd => {
                doubts[..count].iter().fold(steps.iter().fold(!checked, |all, &it| all & (it < top)), |all, &it| all & !it)
            });
            for (at, (vector, steps)) in wide
                .chunks(size)
                .zip(steps.chunks_mut(numbers))
                .enumerate()
                .take_while(|_| !is_clear)
            {
                if checked || doubts[at] || steps.iter().any(|&it| it >= top) {
                    self.decide(vector, speeds[at], steps, checked)
                        .map_err(refuse((first + at) as u64))?;
                }
            }
            dispatch!(Level::new(), _simd => self.put_real(steps.iter().copied(), results));
        }
        Ok(())
    }

    /// The first number of steps that the format cannot hold with no sign.
    fn end(&self) -> f64 {
        (1u64 << self.units.bits) as f64
    }

    fn decide(&self, vector: &[f64], speed: i32, steps: &mut [f64], checked: bool) -> Result<()> {
        if let Some(lost) = vector.iter().find(|c| !c.is_finite()) {
            bail!("the vector holds {lost}, which fixed point does not have");
        }
        let Work::Normalize(method, _) = self.work else {
            steps[0] = real::length(vector, self.units.one(), checked) as f64;
            let length = || vector.iter().fold(0.0, |sum, &c| c.hypot(sum));
            ensure!(
                steps[0] < self.end(),
                "a length of {}",
                self.units.misfit(length(), [0.0, self.end()])
            );
            return Ok(());
        };
        for (axis, steps) in steps.iter_mut().enumerate() {
            let signed = real::component(vector, axis, speed, method == Method::Nearest, checked);
            *steps = (signed as f64).min(self.end() / 2.0 - 1.0);
        }
        Ok(())
    }
}

fn refuse(index: u64) -> impl Fn(anyhow::Error) -> Refusal {
    move |cause| Refusal { index, cause: cause.to_string() }
}
