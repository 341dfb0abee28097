//! The codec kernels.

use super::{ByteOrder, Direction, Fit, Noise, Packing, Raster};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::call::{Call, Program};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::Library;

const PAIRS: Port = Port::vector("pairs", Scalar::F32, 2);
const TEXELS: Port = Port::vector("texels", Scalar::U8, 4);

/// Codec kernels. An item is one texel: two `f32`, or its R, G, B and A bytes.
impl Kernel {
    /// Encodes pairs of numbers in 16-bit formats. Reads `pairs` and writes `texels`.
    pub fn pack(packing: Packing) -> Self {
        Self::new(
            Call::Codec(CodecCall::Pack(packing, None)),
            Signature::new([packing.pairs()], [TEXELS]),
        )
    }

    /// Decodes texels of 16-bit formats. Reads `texels` and writes `pairs`.
    pub fn unpack(packing: Packing) -> Self {
        Self::new(
            Call::Codec(CodecCall::Unpack(packing)),
            Signature::new([TEXELS], [packing.pairs()]),
        )
    }

    /// Encodes `pairs` as `texels`, with each half fitted to a range. Every device gives the codes of
    /// [`Fit::encode`]. The ranges are data, so new ones need no new pipeline.
    pub fn pack_fitted(fits: [Fit; 2]) -> Self {
        Self::new(Call::Codec(CodecCall::PackFitted(fits, None)), Signature::new([PAIRS], [TEXELS]))
    }

    /// Decodes fitted `texels` to `pairs`, within 4 eps of the largest value that a code can have.
    pub fn unpack_fitted(fits: [Fit; 2]) -> Self {
        Self::new(Call::Codec(CodecCall::UnpackFitted(fits)), Signature::new([TEXELS], [PAIRS]))
    }

    /// Encodes directions or rotations. Reads `directions`, of three or four `f32`, and writes `codes`.
    pub fn pack_direction(format: Direction) -> Self {
        let [numbers, codes] = format.ports();
        Self::new(Call::Codec(CodecCall::PackDirection(format)), Signature::new([numbers], [codes]))
    }

    /// Decodes directions or rotations, to within 4 eps. Reads `codes` and writes `directions`.
    pub fn unpack_direction(format: Direction) -> Self {
        let [numbers, codes] = format.ports();
        Self::new(
            Call::Codec(CodecCall::UnpackDirection(format)),
            Signature::new([codes], [numbers]),
        )
    }
}

impl Direction {
    fn ports(self) -> [Port; 2] {
        [
            Port::vector("directions", Scalar::F32, self.numbers()),
            Port::vector("codes", Scalar::U8, self.bytes()),
        ]
    }

    fn wgsl(self, packs: bool) -> String {
        let list = |count: usize, each: &dyn Fn(usize) -> String| {
            Vec::from_iter((0..count).map(each)).join(", ")
        };
        let (size, words) = (self.numbers(), self.bytes().div_ceil(4));
        let bits = format!("vec{size}u({})", list(size, &|at| format!("directions[{at}]")));
        let statements = match (packs, self) {
            (true, Self::Oct8 | Self::Oct16) => {
                format!("codes[0] = sp_impl_oct_encode({bits}, {}u);", 4 * self.bytes())
            }
            (true, Self::Quat10) => format!("codes[0] = sp_impl_quat10_encode({bits});"),
            (true, Self::Quat16) => {
                format!("let code = sp_impl_quat16_encode({bits});\ncodes = array(code.x, code.y);")
            }
            (false, _) => format!(
                "let v = bitcast<vec{size}u>(sp_{self}_decode({}));\ndirections = array({});",
                ["codes[0]", "vec2u(codes[0], codes[1])"][words - 1],
                list(size, &|at| format!("v[{at}]"))
            ),
        };
        format!("fn sp_process() {{\n{statements}\n}}\n")
    }
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum CodecCall {
    /// With noise, it rounds stochastically.
    Pack(Packing, Option<Noise>),
    Unpack(Packing),
    PackFitted([Fit; 2], Option<Noise>),
    UnpackFitted([Fit; 2]),
    PackDirection(Direction),
    UnpackDirection(Direction),
}

impl CodecCall {
    pub(crate) fn id(self) -> String {
        let name =
            |fit: Fit| format!("{}:{}:{:.3e}", fit.range().start(), fit.range().end(), fit.step());
        match self {
            Self::Pack(packing, Some(_)) => {
                format!("pack/{packing}/stochastic{}", packing.options())
            }
            Self::Pack(packing, None) => {
                format!("pack/{packing}/{}{}", packing.rounding, packing.options())
            }
            Self::PackDirection(format) => format!("pack-direction/{format}"),
            Self::UnpackDirection(format) => format!("unpack-direction/{format}"),
            Self::Unpack(packing) => format!("unpack/{packing}{}", packing.options()),
            Self::PackFitted(fits, noise) => format!(
                "pack-fitted/{}{}",
                fits.map(name).join(","),
                noise.map_or("", |_| "/stochastic")
            ),
            Self::UnpackFitted(fits) => format!("unpack-fitted/{}", fits.map(name).join(",")),
        }
    }

    pub(crate) fn bounds(self) -> Vec<Bound> {
        match self {
            Self::UnpackFitted(_) | Self::UnpackDirection(_) => vec![Bound::eps("values", 4.0)],
            Self::PackDirection(format) => {
                vec![
                    Bound::EXACT,
                    Bound { name: "angle", unit: "degrees", limit: format.worst_degrees() },
                ]
            }
            _ => vec![Bound::EXACT],
        }
    }

    pub fn noise(self) -> Option<Noise> {
        if let Self::Pack(_, noise) | Self::PackFitted(_, noise) = self { noise } else { None }
    }

    pub(crate) fn program(self) -> Program {
        let rounding = format!(
            "const IS_STOCHASTIC = {};\n{}\n",
            self.noise().is_some(),
            shader_text!("entry/noise.wgsl")
        );
        let (own, data) = match self {
            Self::Pack(packing, _) => {
                (packing.wgsl() + &rounding + shader_text!("entry/pack.wgsl"), Vec::new())
            }
            Self::Unpack(packing) => {
                (packing.wgsl() + shader_text!("entry/unpack.wgsl"), Vec::new())
            }
            Self::PackDirection(format) => (format.wgsl(true), Vec::new()),
            Self::UnpackDirection(format) => (format.wgsl(false), Vec::new()),
            Self::PackFitted(fits, _) => {
                (rounding + shader_text!("entry/pack_fitted.wgsl"), fits.map(Fit::words).concat())
            }
            Self::UnpackFitted(fits) => {
                let words = bytemuck::cast::<_, [[u32; 4]; 2]>(Raster::from(fits));
                (shader_text!("entry/unpack_fitted.wgsl").into(), words.into())
            }
        };
        let parameters = self.noise().into_iter().flat_map(|Noise { seed, first }| {
            [("the seed of the noise", seed), ("the index of the first item", first)]
        });
        Program {
            parameters: parameters.collect(),
            data,
            ..Program::new(format!("{}\n{own}", Library::Codec.wgsl()))
        }
    }
}

impl Packing {
    /// A pair of an integer and a float is a caller's own struct.
    fn pairs(self) -> Port {
        if self.integers().contains(&true) { Port::vector("pairs", Scalar::U32, 2) } else { PAIRS }
    }

    /// Those that are not the usual ones, as the end of an id.
    fn options(self) -> String {
        let native = if self.byte_order == ByteOrder::Native { "/native" } else { "" };
        format!("{native}{}", if self.integers().contains(&true) { "/integers" } else { "" })
    }

    /// Declares it in WGSL.
    #[doc(hidden)]
    pub fn wgsl(self) -> String {
        let [first, second] = self.formats.map(|format| format.to_string().to_uppercase());
        let rounding = self.rounding.to_string().to_uppercase();
        format!(
            "const FORMATS = vec2u(SP_{first}_FORMAT, SP_{second}_FORMAT);\nconst ROUNDING = SP_ROUND_{rounding};\n\
             const IS_NATIVE = {};\nconst INTEGERS = vec2({}, {});\n",
            self.byte_order == ByteOrder::Native,
            self.integers()[0],
            self.integers()[1],
        )
    }
}

impl Fit {
    /// As `pack_fitted.wgsl` reads them.
    fn words(self) -> [[u32; 4]; 3] {
        let (low, high) = self.range().into_inner();
        let lowest = if f64::from(low as f32) < low { (low as f32).next_up() } else { low as f32 };
        let highest =
            if f64::from(high as f32) > high { (high as f32).next_down() } else { high as f32 };
        let [lowest, highest] = [lowest, highest]
            .map(|end| end.to_bits() ^ if end.is_sign_negative() { !0 } else { 1 << 31 });
        let [start, step] = [self.start(), self.in_units(self.step())];
        [
            [lowest, highest, self.last.into(), self.encode(f64::NAN).into()],
            [start, start >> 32, step, step >> 32].map(|half| half as u32),
            [self.unit_exponent() as u32, 0, 0, 0],
        ]
    }
}
