//! fast-svd-3x3 on the widest vectors that this build may use.

use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use glam::Mat3;

use crate::contest::Contender;
use crate::contest::svd::{Factors, IN_CACHE, contender, matrices};

#[cfg(target_feature = "avx512dq")]
type Lanes = std::arch::x86_64::__m512;
#[cfg(all(target_feature = "avx2", not(target_feature = "avx512dq")))]
type Lanes = std::arch::x86_64::__m256;
#[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
type Lanes = std::arch::x86_64::__m128;
#[cfg(not(target_arch = "x86_64"))]
type Lanes = f32;

const WIDTH: usize = size_of::<Lanes>() / 4;

/// Column-major U, the values, and column-major Vᵀ.
type Group = ([Lanes; 9], [Lanes; 3], [Lanes; 9]);

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    match name {
        "fast-svd" => Some(contender(IN_CACHE, |a, out| {
            for (index, a) in a.chunks_exact(WIDTH).enumerate() {
                scatter(&svd(gather(a)), index, out);
            }
        })),
        "fast-svd-lanes" => {
            let input: Vec<_> = matrices(IN_CACHE).chunks(WIDTH).map(gather).collect();
            Some(Box::new(InLanes { output: input.iter().copied().map(svd).collect(), input }))
        }
        _ => None,
    }
}

/// The peer at its best: its data is transposed before the clock starts.
struct InLanes {
    input: Vec<[Lanes; 9]>,
    output: Vec<Group>,
}

impl Contender for InLanes {
    fn run(&mut self) -> usize {
        for (a, factors) in black_box(&self.input).iter().zip(black_box(&mut self.output)) {
            *factors = svd(*a);
        }
        IN_CACHE
    }

    fn worst_error(&self) -> f64 {
        let a = matrices(IN_CACHE);
        let mut out = Factors { u: a.clone(), s: vec![glam::Vec3::ZERO; IN_CACHE], vt: a.clone() };
        self.output.iter().enumerate().for_each(|(index, group)| scatter(group, index, &mut out));
        out.worst_residual(&a)
    }
}

#[inline(always)]
fn svd(mut a: [Lanes; 9]) -> Group {
    let (mut u, mut vt) = (a, a);
    let [a11, a21, a31, a12, a22, a32, a13, a23, a33] = &mut a;
    let [u11, u21, u31, u12, u22, u32, u13, u23, u33] = &mut u;
    let [v11, v12, v13, v21, v22, v23, v31, v32, v33] = &mut vt;
    fast_svd_3x3::svd_mat(
        a11, a12, a13, a21, a22, a23, a31, a32, a33, u11, u12, u13, u21, u22, u23, u31, u32, u33,
        v11, v12, v13, v21, v22, v23, v31, v32, v33,
    );
    (u, [a[0], a[4], a[8]], vt)
}

#[inline(always)]
fn gather(a: &[Mat3]) -> [Lanes; 9] {
    let a: &[[f32; 9]] = &cast_slice(a)[..WIDTH];
    from_fn(|word| cast(from_fn::<f32, WIDTH, _>(|lane| a[lane][word])))
}

#[inline(always)]
fn scatter((u, s, vt): &Group, index: usize, out: &mut Factors) {
    #[inline(always)]
    fn words<const N: usize>(lanes: &[Lanes; N], items: &mut [[f32; N]]) {
        let lanes = lanes.map(cast::<_, [f32; WIDTH]>);
        for (lane, item) in items[..WIDTH].iter_mut().enumerate() {
            *item = from_fn(|word| lanes[word][lane]);
        }
    }
    words(u, cast_slice_mut(&mut out.u[index * WIDTH..]));
    words(s, cast_slice_mut(&mut out.s[index * WIDTH..]));
    words(vt, cast_slice_mut(&mut out.vt[index * WIDTH..]));
}
