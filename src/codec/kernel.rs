//! The codec kernels' constructors and descriptions.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::Level;

use super::{Format, Packing, Rounding, reference, twin};
use crate::kernel::Kernel;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::library::Library;

pub(super) const PAIRS: Port = Port::vector("pairs", Scalar::F32, 2);
pub(super) const TEXELS: Port = Port::vector("texels", Scalar::U8, 4);

/// Codec kernels. An item is one texel: two `f32`, or its R, G, B and A bytes.
impl Kernel {
    /// Encodes. Reads `pairs` and writes `texels`.
    pub fn pack(packing: Packing) -> Self {
        Self::new(Pack(packing))
    }

    /// Decodes. Reads `texels` and writes `pairs`.
    pub fn unpack(packing: Packing) -> Self {
        Self::new(Unpack(packing))
    }
}

impl Packing {
    /// The codec library, this packing as `FORMATS` and `ROUNDING`, and `code` that uses them.
    pub(super) fn program(self, code: &str) -> Program {
        let [first, second] = self.formats.map(|format| format.to_string().to_uppercase());
        let source = format!(
            "{}\nconst FORMATS = vec2u(SP_{first}_FORMAT, SP_{second}_FORMAT);\n\
             const ROUNDING = SP_ROUND_{};\n{code}",
            Library::Codec.wgsl(),
            self.rounding.to_string().to_uppercase(),
        );
        Program { source, parameter: None }
    }

    pub(super) fn reference_texel(self, pair: [f32; 2]) -> [u8; 4] {
        let code = |half: usize| reference::encode(self.formats[half], pair[half], self.rounding);
        bytemuck::cast([code(0).to_be_bytes(), code(1).to_be_bytes()])
    }

    pub(super) fn reference_pair(self, texel: [u8; 4]) -> [f32; 2] {
        let codes: [[u8; 2]; 2] = bytemuck::cast(texel);
        [0, 1].map(|half| reference::decode(self.formats[half], u16::from_be_bytes(codes[half])))
    }
}

struct Pack(Packing);

impl Description for Pack {
    fn id(&self) -> String {
        format!("pack/{}/{}", self.0, self.0.rounding)
    }

    fn signature(&self) -> Signature {
        Signature::new([PAIRS], [TEXELS])
    }

    fn program(&self) -> Program {
        self.0.program(include_str!("../../shaders/entry/pack.wgsl"))
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(Twin::Items(Box::new(move |inputs, outputs| {
            twin::pack(level, self.0, inputs[0], outputs[0]);
        })))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] =
            f64::from(self.0.reference_texel(read(inputs[0])) != read::<[u8; 4]>(outputs[0]));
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
        let rounding = self.0.rounding;
        match self.0.formats {
            [Format::E4m11, Format::E4m11] => all_in(Format::E4m11, rounding, pairs, texels),
            [Format::F16, Format::F16] => all_in(Format::F16, rounding, pairs, texels),
            [Format::Bf16, Format::Bf16] => all_in(Format::Bf16, rounding, pairs, texels),
            [first, second] => first == second && all_in(first, rounding, pairs, texels),
        }
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(self.0.reference_texel(read(inputs[0])).to_vec())
    }
}

struct Unpack(Packing);

impl Description for Unpack {
    fn id(&self) -> String {
        format!("unpack/{}", self.0)
    }

    fn signature(&self) -> Signature {
        Signature::new([TEXELS], [PAIRS])
    }

    fn program(&self) -> Program {
        self.0.program(include_str!("../../shaders/entry/unpack.wgsl"))
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(Twin::Items(Box::new(move |inputs, outputs| {
            twin::unpack(level, self.0, inputs[0], outputs[0]);
        })))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] =
            f64::from(bytemuck::bytes_of(&self.0.reference_pair(read(inputs[0]))) != outputs[0]);
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(bytemuck::bytes_of(&self.0.reference_pair(read(inputs[0]))).to_vec())
    }
}
