//! The fixed-point kernels.

use super::{Method, Speed};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::call::{Call, Program};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::Library;

/// Each reads `vectors`, then `speeds` if there is one for each, and writes `normalized`. All are
/// packed `i16`, or in 32 bits `i32`.
impl Kernel {
    /// Normalizes 2D vectors, of 4 bytes each, and scales them by a speed.
    pub fn normalize_vec2(method: Method, speed: Speed) -> Self {
        FixedCall { size: 2, bits: 16, normalize: Some((method, speed.widened())) }.kernel()
    }

    /// Normalizes 3D vectors, of 6 bytes each, and scales them by a speed.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize_vec3(method: Method, speed: Speed) -> Result<Self> {
        FixedCall::normalize(3, 16, method, speed.widened())
    }

    /// As [`normalize_vec2`](Self::normalize_vec2), on `i32`.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec2(method: Method, speed: Speed<i32>) -> Result<Self> {
        FixedCall::normalize(2, 32, method, speed)
    }

    /// The same in 3D.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec3(method: Method, speed: Speed<i32>) -> Result<Self> {
        FixedCall::normalize(3, 32, method, speed)
    }
}

/// Each reads `vectors` and writes `lengths`, which is unsigned and as wide as a component.
impl Kernel {
    /// The lengths of 2D vectors of `i16`.
    pub fn length_vec2() -> Self {
        FixedCall::length(2, 16)
    }

    /// The lengths of 3D vectors of `i16`.
    pub fn length_vec3() -> Self {
        FixedCall::length(3, 16)
    }

    /// The lengths of 2D vectors of `i32`.
    pub fn length32_vec2() -> Self {
        FixedCall::length(2, 32)
    }

    /// The lengths of 3D vectors of `i32`.
    pub fn length32_vec3() -> Self {
        FixedCall::length(3, 32)
    }
}

/// On vectors of `size` 2 or 3, whose numbers have 16 or 32 `bits`.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct FixedCall {
    pub size: usize,
    pub bits: u8,
    /// None for lengths.
    pub normalize: Option<(Method, Speed<i32>)>,
}

#[doc(hidden)]
impl FixedCall {
    pub fn normalize(size: usize, bits: u8, method: Method, speed: Speed<i32>) -> Result<Kernel> {
        Ok(Self { size, bits, normalize: Some((method.check(size, bits)?, speed)) }.kernel())
    }

    pub fn length(size: usize, bits: u8) -> Kernel {
        Self { size, bits, normalize: None }.kernel()
    }

    fn kernel(self) -> Kernel {
        let (signed, unsigned) =
            if self.bits == 16 { (Scalar::I16, Scalar::U16) } else { (Scalar::I32, Scalar::U32) };
        let [vectors, normalized] =
            ["vectors", "normalized"].map(|name| Port::vector(name, signed, self.size));
        let signature = match self.normalize {
            None => Signature::new([vectors], [Port::number("lengths", unsigned)]),
            Some((_, Speed::All(_))) => Signature::new([vectors], [normalized]),
            Some(_) => Signature::new([vectors, Port::number("speeds", signed)], [normalized]),
        };
        Kernel::new(Call::Fixed(self), signature)
    }

    fn name(self) -> String {
        [
            if self.normalize.is_some() { "normalize" } else { "length" },
            if self.bits == 16 { "" } else { "32" },
        ]
        .concat()
    }

    pub(crate) fn id(self) -> String {
        let options = self.normalize.map_or(String::new(), |(method, speed)| match speed {
            Speed::All(speed) => format!("/{method}/speed{speed}"),
            Speed::Each => format!("/{method}/speeds"),
        });
        format!("{}/vec{}{options}", self.name(), self.size)
    }

    pub(crate) fn program(self) -> Program {
        let number = |port: &str, at: usize| match self.bits {
            16 => format!("sp_fixed_unpack({port}[{}])[{}]", at / 2, at % 2),
            _ => format!("bitcast<i32>({port}[{at}])"),
        };
        let (size, name) = (self.size, self.name());
        let vector = format!(
            "vec{size}i({})",
            Vec::from_iter((0..size).map(|at| number("vectors", at))).join(", ")
        );
        let (mut statements, mut parameter) =
            (format!("lengths[0] = sp_vec{size}_length({vector});"), None);
        if let Some((method, speed)) = self.normalize {
            let mut own = number("speeds", 0);
            if let Speed::All(speed) = speed {
                (own, parameter) = (
                    "bitcast<i32>(sp_launch.parameter)".into(),
                    Some(("the raw speed", speed as u32)),
                );
            }
            let words = match (size, self.bits) {
                (2, 16) => "sp_fixed_pack(v)",
                (_, 16) => "sp_fixed_pack(v.xy), u32(v.z)",
                (2, _) => "u32(v.x), u32(v.y)",
                _ => "u32(v.x), u32(v.y), u32(v.z)",
            };
            // Numbers that are known to be short need no registers for the long way.
            let is_nearest = method == Method::Nearest;
            let call = match (size, self.bits) {
                (2, 16) if method != Method::Sgdk => {
                    format!("sp_impl_normalize(vec3i({vector}, 0), {own}, {is_nearest}).xy")
                }
                (3, 16) => format!("sp_impl_normalize({vector}, {own}, {is_nearest})"),
                _ => format!("sp_vec{size}_{name}_{method}({vector}, {own})"),
            };
            statements = format!("let v = {call};\nnormalized = array({words});");
        }
        let source = format!("{}\nfn sp_process() {{\n{statements}\n}}\n", Library::Fixed.wgsl());
        Program { parameters: Vec::from_iter(parameter), ..Program::new(source) }
    }
}
