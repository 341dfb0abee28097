//! The library's functions in a fragment shader, as kernels for conformance.

use std::sync::Arc;

use bytemuck::pod_read_unaligned as read;
use sigmapack_cpu::Route;
use sigmapack_gpu::codec::Packing;
use sigmapack_gpu::kernel::call::{Call, Program};
use sigmapack_gpu::shader::Library;
use sigmapack_gpu::shader::entry::SHADE_WGSL;
use sigmapack_gpu::{Kernel, Port, Scalar, Signature};

use super::reference::{pair, texel};
use crate::case::Case;
use crate::judge::Judge;

#[derive(Clone, Copy)]
pub(super) enum Shade {
    /// An `f32`, as the texel's four bytes, to the pair (x, x), packed.
    Encode,
    /// A packed texel to the four bytes of its second value.
    Decode,
    /// A packed texel decoded and encoded. Its halves are swapped, so that a copy cannot pass.
    RoundTrip,
}

/// From one RGBA8 texture to another.
pub(super) struct Fragment {
    pub packing: Packing,
    pub shade: Shade,
}

impl Fragment {
    pub fn case(self, name: &str, texels: impl Fn() -> Vec<u8> + Send + Sync + 'static) -> Case {
        let (packing, step) =
            (self.packing, ["encode", "decode", "round_trip"][self.shade as usize]);
        let id = format!("fragment/{packing}/{}/{}", packing.rounding(), step.replace('_', "-"));
        let shade = format!("fn sp_shade(color: vec4f) -> vec4f {{ return {step}(color); }}\n");
        let program =
            Program::new([Library::Codec.wgsl(), &packing.wgsl(), SHADE_WGSL, &shade].join("\n"));
        let [source, target] = ["source", "target"].map(|name| [Port::vector(name, Scalar::U8, 4)]);
        let kernel = Kernel::new(Call::Shader { id, program }, Signature::new(source, target));
        let mut case = Case::new(&kernel, name, move |_| vec![texels()]).by(Route::Fragment);
        case.judge = Arc::new(self);
        case
    }
}

impl Judge for Fragment {
    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let (packing, given) = (self.packing, read(inputs[0]));
        Some(Vec::from(match self.shade {
            Shade::Encode => texel(packing, [f32::from_le_bytes(given); 2]),
            Shade::Decode => pair(packing, given)[1].to_le_bytes(),
            Shade::RoundTrip => {
                let [r, g, b, a] = texel(packing, pair(packing, given));
                [b, a, r, g]
            }
        }))
    }
}
