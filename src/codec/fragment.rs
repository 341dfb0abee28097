//! The library's functions in a fragment shader, as kernels for conformance.

use bytemuck::pod_read_unaligned as read;

use super::Packing;
use crate::kernel::description::{Description, Program};
use crate::kernel::signature::{Port, Scalar, Signature};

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
    fn function(&self) -> &'static str {
        match self.shade {
            Shade::Encode => "encode",
            Shade::Decode => "decode",
            Shade::RoundTrip => "round_trip",
        }
    }

    fn reference(&self, texel: [u8; 4]) -> [u8; 4] {
        let packing = self.packing;
        match self.shade {
            Shade::Encode => packing.reference_texel([f32::from_le_bytes(texel); 2]),
            Shade::Decode => packing.reference_pair(texel)[1].to_le_bytes(),
            Shade::RoundTrip => {
                let [r, g, b, a] = packing.reference_texel(packing.reference_pair(texel));
                [b, a, r, g]
            }
        }
    }
}

impl Description for Fragment {
    fn id(&self) -> String {
        format!(
            "fragment/{}/{}/{}",
            self.packing,
            self.packing.rounding,
            self.function().replace('_', "-")
        )
    }

    fn signature(&self) -> Signature {
        Signature::new(
            [Port::vector("source", Scalar::U8, 4)],
            [Port::vector("target", Scalar::U8, 4)],
        )
    }

    fn program(&self) -> Program {
        let step = self.function();
        self.packing.program(&format!(
            "{}fn sp_shade(color: vec4f) -> vec4f {{ return {step}(color); }}\n",
            include_str!("../../shaders/entry/codec_fragment.wgsl"),
        ))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.reference(read(inputs[0])) != outputs[0]);
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(self.reference(read(inputs[0])).to_vec())
    }
}
