//! The cases of fitted ranges.

use bytemuck::cast;

use super::formats::{ROUTES, every_code};
use crate::case::{Case, bytes};
use sigmapack_gpu::Kernel;
use sigmapack_gpu::codec::Fit;

/// A wind beside heights with gaps; and a range that `f32` cannot resolve, beside one that is all ties.
fn examples() -> [[Fit; 2]; 2] {
    let fit = |low, high| Fit::new(low, high).expect("it is a range");
    let halves = fit(-9.0, 60_000.0).with_step(2.0).expect("that is few enough steps");
    [[fit(-20.1, 30.7), fit(852.0, 2475.0).with_nodata()], [fit(-1e6 - 1.0, -1e6), halves]]
}

pub(crate) fn timed() -> Vec<Kernel> {
    vec![
        Kernel::pack_fitted(examples()[0]),
        Kernel::unpack_fitted(examples()[0]),
        stochastic(examples()[0]),
    ]
}

fn stochastic(fits: [Fit; 2]) -> Kernel {
    Kernel::pack_fitted(fits).stochastic(7).expect("it packs")
}

pub(crate) fn quick() -> Vec<Case> {
    let mut cases = Vec::new();
    for (fits, (name, route)) in
        examples().into_iter().flat_map(|fits| ROUTES.map(|route| (fits, route)))
    {
        cases.push(
            Case::new(&Kernel::pack_fitted(fits), name, move |_| vec![boundaries(fits)]).by(route),
        );
        cases.push(Case::new(&Kernel::unpack_fitted(fits), name, |_| vec![every_code()]).by(route));
    }
    cases.extend([0, 1].map(|at| cases[at].in_records()).into_iter().flatten());
    cases.extend(examples().map(|fits| {
        Case::new(&stochastic(fits), "buffer", move |random| {
            // Each code's own value, and one anywhere up to the next.
            let pair = |code: u16, share: f64| {
                fits.map(|fit| (fit.decode(code) + share * fit.step()) as f32)
            };
            let pairs = (0..=u16::MAX)
                .flat_map(|code| [pair(code, 0.0), pair(code, random.uniform(0.0, 1.0))]);
            vec![[bytes(&Vec::from_iter(pairs)), boundaries(fits)].concat()]
        })
    }));
    cases
}

/// The floats around each boundary between codes, then around special values.
fn boundaries(fits: [Fit; 2]) -> Vec<u8> {
    let edges =
        (0..=u16::MAX).map(|code| fits.map(|fit| (fit.decode(code) + fit.step() / 2.0) as f32));
    let specials = [0.0, 1e-40, 1e-20, 1e-9, f32::MAX, f32::INFINITY, f32::NAN]
        .into_iter()
        .flat_map(|x| [[x, -x], [-x, x]]);
    let around = |pair: [f32; 2]| {
        [-1, 0, 1].map(|ulps| cast::<_, [u32; 2]>(pair).map(|bits| bits.wrapping_add_signed(ulps)))
    };
    bytes(&Vec::from_iter(edges.chain(specials).flat_map(around)))
}
