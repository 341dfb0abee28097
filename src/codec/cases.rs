//! The codec kernels' conformance cases.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::Level;

use super::{Format, Packing, Rounding, reference};
use crate::Kernel;
use crate::case::{Case, bytes};
use crate::kernel::{Description, Port, Scalar};
use crate::route::Route;
use crate::shader::Program;

/// An id beside a distance.
const MIXED: Packing = Packing::mixed(Format::U16, Format::E4m11);

const ROUTES: [(&str, Route); 3] = [
    ("buffer", Route::Buffers),
    ("unorm-texture", Route::Texture { uint: false, width: 509, margin: 0 }),
    ("uint-texture", Route::Texture { uint: true, width: 509, margin: 0 }),
];

pub(crate) fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for packing in Format::ALL.iter().map(|&format| Packing::new(format)).chain([MIXED]) {
        for (name, route) in ROUTES {
            cases.push(Case::new(&Kernel::unpack(packing), name, |_| vec![every_code()]).by(route));
        }
        for shade in [Shade::Decode, Shade::RoundTrip] {
            let kernel = Kernel::new(Fragment { packing, shade });
            cases.push(Case::new(&kernel, "all-codes", |_| vec![every_code()]).by(Route::Fragment));
        }
        for &rounding in Rounding::ALL {
            let packing = packing.with_rounding(rounding);
            let edges = move || boundaries(packing.formats[1]);
            for (name, route) in ROUTES {
                cases.push(
                    Case::new(&Kernel::pack(packing), name, move |_| {
                        vec![in_both_halves(&edges())]
                    })
                    .by(route),
                );
            }
            let kernel = Kernel::new(Fragment { packing, shade: Shade::Encode });
            cases.push(
                Case::new(&kernel, "boundaries", move |_| vec![bytes(&edges())])
                    .by(Route::Fragment),
            );
        }
    }
    // Copies pad rows to 256 bytes, which is 64 texels.
    for (width, margin) in [(1, 0), (10, 0), (63, 0), (64, 0), (65, 0), (37, 5)] {
        let name = if margin == 0 { format!("width{width}") } else { "region".into() };
        let route = Route::Texture { uint: false, width, margin };
        for (kernel, words) in [(Kernel::pack(MIXED), 2), (Kernel::unpack(MIXED), 1)] {
            let case = Case::new(&kernel, &name, move |random| {
                vec![bytes(
                    &(0..1001 * words)
                        .map(|_| random.uniform(0.0, 2000.0) as f32)
                        .collect::<Vec<_>>(),
                )]
            });
            cases.push(case.by(route));
        }
    }
    cases
}

/// All 2^32 floats through each encoder.
pub(crate) fn exhaustive() -> Vec<Case> {
    let packings = Format::ALL.iter().flat_map(|&format| {
        Rounding::ALL.iter().map(move |&rounding| Packing::new(format).with_rounding(rounding))
    });
    packings.map(|packing| Case::exhaustive(&Kernel::pack(packing))).collect()
}

/// Texels that hold each code once in each half.
fn every_code() -> Vec<u8> {
    (0..=u16::MAX).flat_map(|code| [code, !code]).flat_map(u16::to_be_bytes).collect()
}

/// The bits of each code's value and of each midpoint, with their neighbours, then special values.
pub(super) fn boundaries(format: Format) -> Vec<u32> {
    let mut edges = Vec::new();
    for code in 0..=u16::MAX {
        let value = f64::from(reference::decode(format, code));
        let next = f64::from(reference::decode(format, code.wrapping_add(1)));
        edges.extend([value, value.midpoint(next)].map(|edge| (edge as f32).to_bits()));
    }
    // Among them are the midpoints past each format's largest code.
    let overflows = [2047.75, 2048.0, 65520.0, 65535.5, 65536.0, 1e9, f32::from_bits(0x7f7f_8000)];
    let specials = [&overflows[..], &[0.0, 1e-40, 0.5, f32::MAX, f32::INFINITY, f32::NAN]].concat();
    edges.extend(specials.iter().flat_map(|special| [special.to_bits(), (-special).to_bits()]));
    edges.into_iter().flat_map(|bits| [bits.wrapping_sub(1), bits, bits.wrapping_add(1)]).collect()
}

fn in_both_halves(values: &[u32]) -> Vec<u8> {
    bytes(&values.iter().zip(values.iter().rev()).map(|(&x, &y)| [x, y]).collect::<Vec<_>>())
}

#[derive(Clone, Copy)]
enum Shade {
    /// An `f32`, as the texel's four bytes, to the pair (x, x), packed.
    Encode,
    /// A packed texel to the four bytes of its second value.
    Decode,
    RoundTrip,
}

/// The library's functions in a fragment shader, from one RGBA8 texture to another.
struct Fragment {
    packing: Packing,
    shade: Shade,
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
            Shade::RoundTrip => packing.reference_texel(packing.reference_pair(texel)),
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

    fn inputs(&self) -> Vec<Port> {
        vec![Port::new("source", Scalar::Channel, 4)]
    }

    fn outputs(&self) -> Vec<Port> {
        vec![Port::new("target", Scalar::Channel, 4)]
    }

    fn program(&self) -> Program {
        let step = self.function();
        self.packing.program(&format!(
            "{}fn sp_shade(color: vec4f) -> vec4f {{ return {step}(color); }}\n",
            include_str!("../../shaders/entry/codec_fragment.wgsl"),
        ))
    }

    /// A CPU has no fragment stage, and conformance does not run these cases on it.
    fn twin(&self, _: Level, _: &[&[u8]], _: &mut [&mut [u8]]) {}

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.reference(read(inputs[0])) != outputs[0]);
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        Some(self.reference(read(inputs[0])).to_vec())
    }
}
