//! The length of a vector, correctly rounded. It is unsigned, so that it always fits.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::{Level, dispatch};

use super::cases32::{COUNT, any_size, edges};
use super::normalize32::WHOLE;
use super::reference;
use crate::kernel::Kernel;
use crate::kernel::case::Case;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::random::Random;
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

#[inline(always)]
fn widen(bytes: &[u8]) -> i32 {
    if bytes.len() == 2 { read::<i16>(bytes).into() } else { read(bytes) }
}

#[inline(always)]
fn narrow(number: u32, bytes: &mut [u8]) {
    match bytes.len() {
        2 => bytes.copy_from_slice(&(number as u16).to_ne_bytes()),
        _ => bytes.copy_from_slice(&number.to_ne_bytes()),
    }
}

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
        narrow(
            reference::length::<N>(std::array::from_fn(|i| {
                widen(&inputs[0][BYTES * i..][..BYTES])
            })),
            &mut length,
        );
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

pub(crate) fn timed() -> Vec<Kernel> {
    vec![
        Kernel::length_vec2(),
        Kernel::length_vec3(),
        Kernel::length32_vec2(),
        Kernel::length32_vec3(),
    ]
}

pub(crate) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for kernel in timed() {
        let port = kernel.signature().inputs()[0];
        let (size, width) = (port.shape()[0], port.scalar().bytes());
        let case = |name, family: fn(u32, &mut Random) -> Vec<[i32; 3]>| {
            Case::new(&kernel, name, move |random| {
                let vectors = family(8 * width as u32, random);
                let mut bytes = vec![0; vectors.len() * size * width];
                let numbers = vectors.iter().flat_map(|vector| &vector[..size]);
                numbers
                    .zip(bytes.chunks_mut(width))
                    .for_each(|(&number, bytes)| narrow(number as u32, bytes));
                vec![bytes]
            })
        };
        let random = case("random", |bits, random| {
            (0..COUNT).map(|_| [(); 3].map(|()| any_size(bits, random))).collect()
        });
        cases.extend(random.in_records());
        cases.extend([
            random,
            case("edges", |bits, _| edges(bits)),
            case("near-boundary", near_boundary),
        ]);
    }
    cases
}

/// Squares of n² + n and n² + n + 1, which are the nearest that any can be to a midpoint's.
fn near_boundary(bits: u32, _: &mut Random) -> Vec<[i32; 3]> {
    let roots = 1..=(i32::MAX >> (32 - bits)).isqrt();
    roots.flat_map(|k| [[k * k, k, 0], [1 - k * k, k, 0], [-k, k * k, 1]]).collect()
}
