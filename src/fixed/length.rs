//! The length of a vector, correctly rounded. It is unsigned, so that it always fits.

use fearless_simd::{Level, dispatch};

use super::raw::{WHOLE, narrow, vector, widen};
use super::reference;
use crate::kernel::Kernel;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::library::Library;

/// The length of one 2D vector, correctly rounded, in the vector's own units.
pub fn length_vec2(vector: [i16; 2]) -> u16 {
    reference::length(vector.map(i32::from)) as u16
}

/// The same in 3D.
pub fn length_vec3(vector: [i16; 3]) -> u16 {
    reference::length(vector.map(i32::from)) as u16
}

/// The same in 2D and 32 bits.
pub fn length32_vec2(vector: [i32; 2]) -> u32 {
    reference::length(vector)
}

/// The same in 3D and 32 bits.
pub fn length32_vec3(vector: [i32; 3]) -> u32 {
    reference::length(vector)
}

/// Each reads `vectors` and writes `lengths`, which is unsigned and as wide as a component.
impl Kernel {
    /// The lengths of 2D vectors of `i16`.
    pub fn length_vec2() -> Self {
        Self::new(Length::<2, 2>)
    }

    /// The lengths of 3D vectors of `i16`.
    pub fn length_vec3() -> Self {
        Self::new(Length::<3, 2>)
    }

    /// The lengths of 2D vectors of `i32`.
    pub fn length32_vec2() -> Self {
        Self::new(Length::<2, 4>)
    }

    /// The lengths of 3D vectors of `i32`.
    pub fn length32_vec3() -> Self {
        Self::new(Length::<3, 4>)
    }
}

/// Of vectors of `N` numbers, of `BYTES` each.
struct Length<const N: usize, const BYTES: usize>;

impl<const N: usize, const BYTES: usize> Description for Length<N, BYTES> {
    fn id(&self) -> String {
        format!("length{}/vec{N}", if BYTES == 2 { "" } else { "32" })
    }

    fn signature(&self) -> Signature {
        let (signed, unsigned) =
            if BYTES == 2 { (Scalar::I16, Scalar::U16) } else { (Scalar::I32, Scalar::U32) };
        Signature::new([Port::vector("vectors", signed, N)], [Port::number("lengths", unsigned)])
    }

    fn program(&self) -> Program {
        let component = |i: usize| match BYTES {
            2 => format!("sp_fixed_unpack(vectors[{}])[{}]", i / 2, i % 2),
            _ => format!("bitcast<i32>(vectors[{i}])"),
        };
        let source = format!(
            "{}\nfn sp_process() {{ lengths[0] = sp_vec{N}_length(vec{N}i({})); }}\n",
            Library::Fixed.wgsl(),
            Vec::from_iter((0..N).map(component)).join(", "),
        );
        Program { source, parameter: None }
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(Twin::Items(Box::new(move |inputs, outputs| {
            dispatch!(level, _simd => lengths::<N, BYTES>(inputs[0], outputs[0]));
        })))
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.expected(inputs).as_deref() != Some(outputs[0]));
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let mut length = vec![0; BYTES];
        narrow(reference::length(vector::<N>(inputs[0])), &mut length);
        Some(length)
    }
}

/// The twin, as a loop that the compiler turns into lanes. An `f64` leaves two candidates, n and
/// n + 1, whose midpoint's square is n² + n + ¼.
#[inline(always)]
fn lengths<const N: usize, const BYTES: usize>(vectors: &[u8], lengths: &mut [u8]) {
    let vectors = vectors.as_chunks::<BYTES>().0.as_chunks::<N>().0;
    for (vector, length) in vectors.iter().zip(lengths.as_chunks_mut::<BYTES>().0) {
        let (mut rough, mut square) = (0.0, 0);
        for component in vector {
            let component = widen(component);
            rough += f64::from(component) * f64::from(component);
            square += (i64::from(component) * i64::from(component)) as u64;
        }
        let n = u64::from((rough.sqrt() - 0.5 + WHOLE).to_bits() as u32);
        narrow(n as u32 + u32::from(n * n + n < square), length);
    }
}
