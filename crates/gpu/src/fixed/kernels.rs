//! The fixed-point kernels.

use FixedOperation::{Length, MoveToward, Normalize};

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
        FixedCall { size: 2, bits: 16, operation: Normalize(method, speed.widened()) }.kernel()
    }

    /// Normalizes 3D vectors, of 6 bytes each, and scales them by a speed.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize_vec3(method: Method, speed: Speed) -> Result<Self> {
        FixedCall::normalize(3, 16, method, speed.widened())
    }

    /// Normalizes 2D vectors of `i32`, and scales them by a speed.
    ///
    /// # Errors
    /// If `method` is [`Method::Sgdk`].
    pub fn normalize32_vec2(method: Method, speed: Speed<i32>) -> Result<Self> {
        FixedCall::normalize(2, 32, method, speed)
    }

    /// Normalizes 3D vectors of `i32`, and scales them by a speed.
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

/// Each reads `positions`, `targets`, and then `speeds` if there is one for each, and writes `moved`, which may
/// replace the positions. A position lands exactly on a target that is no farther than the speed, and otherwise takes
/// the correctly rounded step. Nothing overflows. A negative speed flees, and saturates.
impl Kernel {
    /// Moves 2D positions of `i16` toward their targets.
    pub fn move_toward_vec2(speed: Speed) -> Self {
        FixedCall::move_toward(2, 16, speed.widened())
    }

    /// Moves 3D positions of `i16` toward their targets.
    pub fn move_toward_vec3(speed: Speed) -> Self {
        FixedCall::move_toward(3, 16, speed.widened())
    }

    /// Moves 2D positions of `i32` toward their targets.
    pub fn move_toward32_vec2(speed: Speed<i32>) -> Self {
        FixedCall::move_toward(2, 32, speed)
    }

    /// Moves 3D positions of `i32` toward their targets.
    pub fn move_toward32_vec3(speed: Speed<i32>) -> Self {
        FixedCall::move_toward(3, 32, speed)
    }
}

/// On vectors of `size` 2 or 3, whose numbers have 16 or 32 `bits`.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct FixedCall {
    pub size: usize,
    pub bits: u8,
    pub operation: FixedOperation,
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum FixedOperation {
    Length,
    Normalize(Method, Speed<i32>),
    MoveToward(Speed<i32>),
}

#[doc(hidden)]
impl FixedCall {
    pub fn normalize(size: usize, bits: u8, method: Method, speed: Speed<i32>) -> Result<Kernel> {
        Ok(Self { size, bits, operation: Normalize(method.check(size, bits)?, speed) }.kernel())
    }

    pub fn length(size: usize, bits: u8) -> Kernel {
        Self { size, bits, operation: Length }.kernel()
    }

    pub fn move_toward(size: usize, bits: u8, speed: Speed<i32>) -> Kernel {
        Self { size, bits, operation: MoveToward(speed) }.kernel()
    }

    /// Those for each item are its last input.
    pub fn speed(self) -> Option<Speed<i32>> {
        match self.operation {
            Length => None,
            Normalize(_, speed) | MoveToward(speed) => Some(speed),
        }
    }

    fn kernel(self) -> Kernel {
        let (signed, unsigned) =
            if self.bits == 16 { (Scalar::I16, Scalar::U16) } else { (Scalar::I32, Scalar::U32) };
        let vector = |name| Port::vector(name, signed, self.size);
        let (inputs, output): (&[_], _) = match self.operation {
            Length => (&["vectors"], Port::number("lengths", unsigned)),
            Normalize(..) => (&["vectors"], vector("normalized")),
            MoveToward(_) => (&["positions", "targets"], vector("moved")),
        };
        let speeds = (self.speed() == Some(Speed::Each)).then(|| Port::number("speeds", signed));
        let inputs = inputs.iter().copied().map(vector).chain(speeds);
        Kernel::new(Call::Fixed(self), Signature::new(inputs, [output]))
    }

    fn name(self) -> String {
        let name = match self.operation {
            Length => "length",
            Normalize(..) => "normalize",
            MoveToward(_) => "move_toward",
        };
        [name, if self.bits == 16 { "" } else { "32" }].concat()
    }

    pub(crate) fn id(self) -> String {
        let mut id = format!("{}/vec{}", self.name().replace('_', "-"), self.size);
        if let Normalize(method, _) = self.operation {
            id += &format!("/{method}");
        }
        match self.speed() {
            Some(Speed::All(speed)) => format!("{id}/speed{speed}"),
            Some(Speed::Each) => id + "/speeds",
            None => id,
        }
    }

    pub(crate) fn program(self) -> Program {
        let (size, name) = (self.size, self.name());
        let number = |port: &str, at: usize| match self.bits {
            16 => format!("sp_fixed_unpack({port}[{}])[{}]", at / 2, at % 2),
            _ => format!("bitcast<i32>({port}[{at}])"),
        };
        let vector = |port: &str| {
            format!(
                "vec{size}i({})",
                Vec::from_iter((0..size).map(|at| number(port, at))).join(", ")
            )
        };
        let (speed, parameter) = match self.speed() {
            Some(Speed::All(speed)) => {
                ("bitcast<i32>(sp_launch.parameter)".into(), Some(("the raw speed", speed as u32)))
            }
            _ => (number("speeds", 0), None),
        };
        let store = |port: &str, call: String| {
            let words = match (size, self.bits) {
                (2, 16) => "sp_fixed_pack(v)",
                (_, 16) => "sp_fixed_pack(v.xy), u32(v.z)",
                (2, _) => "u32(v.x), u32(v.y)",
                _ => "u32(v.x), u32(v.y), u32(v.z)",
            };
            format!("let v = {call};\n{port} = array({words});")
        };
        let statements = match self.operation {
            Length => format!("lengths[0] = sp_vec{size}_length({});", vector("vectors")),
            Normalize(method, _) => {
                // Numbers that are known to be short need no registers for the long way.
                let (v, is_nearest) = (vector("vectors"), method == Method::Nearest);
                let call = match (size, self.bits) {
                    (2, 16) if method != Method::Sgdk => {
                        format!("sp_impl_normalize(vec3i({v}, 0), {speed}, {is_nearest}).xy")
                    }
                    (3, 16) => format!("sp_impl_normalize({v}, {speed}, {is_nearest})"),
                    _ => format!("sp_vec{size}_{name}_{method}({v}, {speed})"),
                };
                store("normalized", call)
            }
            MoveToward(_) => {
                let [position, target] = ["positions", "targets"].map(vector);
                store("moved", format!("sp_vec{size}_{name}({position}, {target}, {speed})"))
            }
        };
        let source = format!("{}\nfn sp_process() {{\n{statements}\n}}\n", Library::Fixed.wgsl());
        Program { parameters: Vec::from_iter(parameter), ..Program::new(source) }
    }
}
