//! Between a layout's values and its texels.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::{PngLayout, Scale};
use sigmapack_arrays::directions::narrowed;
use sigmapack_arrays::narrow::narrow_for;
use sigmapack_cpu::Job;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::codec::{Direction, Fit, Noise, Packing};

/// How values become codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coding {
    /// By a kernel, on any device.
    Formats(Packing),
    /// In `f64`, on the CPU: one fit for each half of a texel.
    Fitted([Fit; 2]),
    /// Likewise, for the images whose codes have 8 or 24 bits.
    Scaled([Scale; 2]),
    /// By a kernel too. The bytes of the codes fill the texels.
    Directions(Direction),
    /// As the terrain image says, likewise.
    Heights,
}

impl PngLayout {
    /// Those that pack and unpack it, if its coding has them.
    pub fn kernels(&self) -> Option<[Kernel; 2]> {
        match self.coding {
            Coding::Formats(packing) => Some([Kernel::pack(packing), Kernel::unpack(packing)]),
            Coding::Directions(format) => {
                Some([Kernel::pack_direction(format), Kernel::unpack_direction(format)])
            }
            _ => None,
        }
    }

    /// The `count` texels that hold `values`, from texel number `first`. `run` runs the kernel, if the coding has one.
    pub(super) fn encode(
        &self,
        values: &[f64],
        (first, count): (u64, usize),
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let noise = self.seed.map(|seed| Noise { seed, first: 0 }.after(first));
        // A texel of one value takes the noise of its first half.
        let bits = |at: usize| noise.map(|it| it.of_number((at * 2 / self.per_texel) as u32));
        let mut texels = vec![0; 4 * count];
        let places = texels.chunks_exact_mut((4 / self.per_texel).max(1)).zip(values);
        match self.coding {
            Coding::Directions(format) => {
                let codes = &mut texels[..values.len() / format.numbers() * format.bytes()];
                run(Job::new(&Kernel::pack_direction(format))
                    .read(&narrowed(format, values)?[..])
                    .write(codes))?;
            }
            Coding::Formats(packing) => {
                let mut pairs = vec![0.0; 2 * count];
                narrow_for(packing, noise.is_some(), values, &mut pairs);
                let kernel =
                    self.seed.into_iter().try_fold(Kernel::pack(packing), Kernel::stochastic)?;
                run(Job::new(&kernel.after(first)).read(&pairs).write(&mut texels))?;
            }
            Coding::Fitted(fits) => {
                for (at, (place, &value)) in places.enumerate() {
                    let fit = fits[at % 2];
                    let code = bits(at)
                        .map_or_else(|| fit.encode(value), |it| fit.encode_stochastic(value, it));
                    place[..2].copy_from_slice(&code.to_be_bytes());
                }
            }
            Coding::Scaled(scales) => {
                let cells = values.chunks_exact(self.per_texel);
                for (at, (texel, cell)) in
                    texels.as_chunks_mut().0.iter_mut().zip(cells).enumerate()
                {
                    let code =
                        |half: usize| scales[half].encode(cell[half], bits(at * cell.len() + half));
                    *texel = match cell.len() {
                        _ if cell.iter().any(|value| value.is_nan()) => [0; 4],
                        1 => (code(0) << 8 | 0xff).to_be_bytes(),
                        _ => [code(0) as u8, code(1) as u8, 0, 0xff],
                    };
                }
            }
            Coding::Heights => {
                for (place, &value) in places {
                    place[..3].copy_from_slice(&self.image.code_of(value).to_be_bytes()[1..]);
                }
            }
        }
        Ok(texels)
    }

    /// The values in `texels`, with any padding. `run` is as for [`encode`](Self::encode).
    pub(super) fn decode(
        &self,
        texels: &[u8],
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<Vec<f64>> {
        let whole = texels.as_chunks::<4>().0;
        Ok(match self.coding {
            Coding::Directions(format) => {
                let count = texels.len() / format.bytes();
                let (codes, mut numbers) =
                    (&texels[..count * format.bytes()], vec![0f32; count * format.numbers()]);
                run(Job::new(&Kernel::unpack_direction(format)).read(codes).write(&mut numbers))?;
                numbers.into_iter().map(f64::from).collect()
            }
            Coding::Formats(packing) => {
                let mut pairs = vec![0f32; texels.len() / 2];
                run(Job::new(&Kernel::unpack(packing)).read(texels).write(&mut pairs))?;
                pairs.into_iter().map(f64::from).collect()
            }
            Coding::Fitted([first, _]) if self.per_texel == 1 => whole
                .iter()
                .map(|&[high, low, ..]| first.decode(u16::from_be_bytes([high, low])))
                .collect(),
            Coding::Fitted([first, second]) => {
                let pair = |&[r, g, b, a]: &[u8; 4]| {
                    [
                        first.decode(u16::from_be_bytes([r, g])),
                        second.decode(u16::from_be_bytes([b, a])),
                    ]
                };
                Vec::from_iter(whole.iter().map(pair)).into_flattened()
            }
            Coding::Scaled(scales) => {
                let cell = |&[r, g, b, a]: &[u8; 4]| {
                    let codes = match self.per_texel {
                        1 => [u32::from_be_bytes([0, r, g, b]); 2],
                        _ => [r, g].map(u32::from),
                    };
                    (0..self.per_texel).map(move |half| {
                        if a == 0 { f64::NAN } else { scales[half].decode(codes[half]) }
                    })
                };
                whole.iter().flat_map(cell).collect()
            }
            Coding::Heights => whole
                .iter()
                .map(|&rgb| self.image.height_of(u32::from_be_bytes(rgb) >> 8))
                .collect(),
        })
    }

    /// Checks that `values`, as they were decoded, pack to `texels` again. A kernel has its reference.
    pub(super) fn verify(&self, values: &[f64], texels: &[u8]) -> Result<()> {
        if self.kernels().is_none() {
            let again = self.encode(values, (0, texels.len() / 4), |_| Ok(()))?;
            ensure!(
                again == texels,
                "some codes lie past the range, so the values would not pack to the same pixels"
            );
        }
        Ok(())
    }

    /// Whether `f32` would blur its steps.
    pub fn needs_f64(&self) -> bool {
        let is_fine = |Scale { low, high, step }: Scale| low.abs().max(high.abs()) * 1e-6 > step;
        self.scales().into_iter().flatten().any(is_fine)
    }

    /// The range and the step of each half of a texel, if they were chosen.
    pub(super) fn scales(&self) -> Option<[Scale; 2]> {
        let of_a_fit = |fit: Fit| {
            let (low, high) = fit.range().into_inner();
            Scale { low, high, step: fit.step() }
        };
        match self.coding {
            Coding::Fitted(fits) => Some(fits.map(of_a_fit)),
            Coding::Scaled(scales) => Some(scales),
            _ => None,
        }
    }

    /// The values that number `at` may have, and how far it may move. `f64` adds a little.
    pub(super) fn promise(&self, at: u64) -> Option<(RangeInclusive<f64>, f64)> {
        match self.coding {
            Coding::Formats(_) | Coding::Directions(_) => None,
            Coding::Fitted(_) | Coding::Scaled(_) => {
                let Scale { low, high, step } = self.scales()?[(at % 2) as usize];
                Some((
                    low..=high,
                    step * if self.seed.is_some() { 1.000_001 } else { 0.500_001 }
                        + low.abs() * 1e-15,
                ))
            }
            Coding::Heights => Some((
                self.image.heights(),
                if self.image == super::Image::Terrarium { 1.0 / 256.0 } else { 0.050_001 },
            )),
        }
    }
}
