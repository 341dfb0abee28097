//! The cases of the 16-bit formats.

use super::fragment::{Fragment, Shade};
use super::reference;
use crate::case::{Case, bytes};
use sigmapack_cpu::Route;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::codec::{ByteOrder, Format, Packing, Rounding};

/// An id beside a distance.
const MIXED: Packing = Packing::mixed(Format::U16, Format::E4m11);

pub(super) const ROUTES: [(&str, Route); 3] = [
    ("buffer", Route::Buffers),
    ("unorm-texture", Route::Texture { uint: false, width: 509, margin: 0 }),
    ("uint-texture", Route::Texture { uint: true, width: 509, margin: 0 }),
];

pub(crate) fn timed() -> Vec<Kernel> {
    let both = |&format| [Kernel::pack, Kernel::unpack].map(|new| new(Packing::new(format)));
    let stochastic =
        [Format::E4m11, Format::Unorm16].map(|format| stochastic(Packing::new(format)));
    Format::ALL.iter().flat_map(both).chain(stochastic).collect()
}

fn stochastic(packing: Packing) -> Kernel {
    Kernel::pack(packing).stochastic(0xdead_beef).expect("it packs")
}

/// Every code's value, the floats beside it and each midpoint; and then values of any size, and some far below a step.
fn stochastic_case(packing: Packing) -> Case {
    Case::new(&stochastic(packing), "buffer", move |random| {
        let mut values = boundaries(packing.formats()[1]);
        values.extend(
            (0..60_000)
                .map(|_| ((random.gaussian() * random.decades(-12.0, 5.0)) as f32).to_bits()),
        );
        vec![in_both_halves(&values)]
    })
}

pub(crate) fn quick() -> Vec<Case> {
    let mut cases = Vec::new();
    for packing in Format::ALL.iter().map(|&format| Packing::new(format)).chain([MIXED]) {
        for (name, route) in ROUTES {
            cases.push(Case::new(&Kernel::unpack(packing), name, |_| vec![every_code()]).by(route));
        }
        for shade in [Shade::Decode, Shade::RoundTrip] {
            cases.push(Fragment { packing, shade }.case("all-codes", every_code));
        }
        cases.push(stochastic_case(packing));
        for &rounding in Rounding::ALL {
            let packing = packing.with_rounding(rounding);
            let edges = move || boundaries(packing.formats()[1]);
            for (name, route) in ROUTES {
                cases.push(
                    Case::new(&Kernel::pack(packing), name, move |_| {
                        vec![in_both_halves(&edges())]
                    })
                    .by(route),
                );
            }
            cases.push(
                Fragment { packing, shade: Shade::Encode }
                    .case("boundaries", move || bytes(&edges())),
            );
        }
    }
    for packing in [Packing::new(Format::F16), MIXED.with_integers()] {
        let packing = packing.with_byte_order(ByteOrder::Native);
        let halves = move || {
            bytes(&Vec::from_iter((0..70_001u32).flat_map(|id| [id, id.wrapping_mul(0x9e37_79b1)])))
        };
        cases.push(Case::new(&Kernel::pack(packing), "buffer", move |_| vec![halves()]));
        cases.push(Case::new(&Kernel::unpack(packing), "buffer", |_| vec![every_code()]));
    }
    let small = |packing| {
        Case::new(&stochastic(packing), "texture", |random| {
            vec![bytes(&Vec::from_iter((0..2002).map(|_| random.uniform(0.0, 2000.0) as f32)))]
        })
    };
    cases.extend(small(MIXED).in_records());
    cases.push(small(MIXED).by(ROUTES[1].1));
    cases.push(stochastic_case(MIXED.with_integers().with_byte_order(ByteOrder::Native)));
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
            if margin > 0 {
                cases.extend(case.in_records());
                let [apart, _] = case.in_planes(1004);
                cases.push(apart);
            }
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
pub(super) fn every_code() -> Vec<u8> {
    (0..=u16::MAX).flat_map(|code| [code, !code]).flat_map(u16::to_be_bytes).collect()
}

/// The bits of each code's value and of each midpoint, with their neighbours, then special values.
fn boundaries(format: Format) -> Vec<u32> {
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
