//! The cases of normalization in 32 bits.

use crate::case::{Case, bytes};
use crate::random::Random;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::fixed::{Method, Speed};

pub(super) const COUNT: usize = 20_001;

/// 1.0 in Q16.16.
const ONE: i32 = 1 << 16;

const METHODS: [Method; 2] = [Method::Nearest, Method::Truncate];

/// A vector, whose z is ignored in 2D, and its speed.
pub(super) type Item = ([i32; 3], i32);

type Family = fn(usize, Method, &mut Random) -> Vec<Item>;

fn kernel(size: usize, method: Method, speed: Speed<i32>) -> Kernel {
    let new = if size == 2 { Kernel::normalize32_vec2 } else { Kernel::normalize32_vec3 };
    new(method, speed).expect("both methods have 32 bits")
}

pub(crate) fn timed() -> Vec<Kernel> {
    METHODS
        .iter()
        .flat_map(|&method| [2, 3].map(|size| kernel(size, method, Speed::All(ONE))))
        .collect()
}

pub(crate) fn quick() -> Vec<Case> {
    let at_random: Family = |_, _, random| {
        (0..COUNT).map(|_| ([(); 3].map(|()| any_size(32, random)), any_size(32, random))).collect()
    };
    let at_edges: Family = |_, _, _| {
        edges(32).into_iter().flat_map(|vector| ends(32).map(|speed| (vector, speed))).collect()
    };
    let mut cases = Vec::new();
    for (size, method) in [2, 3].into_iter().flat_map(|size| METHODS.map(|method| (size, method))) {
        let case = |speed, name, family: Family| {
            Case::new(&kernel(size, method, speed), name, move |random| {
                let (vectors, speeds): (Vec<_>, Vec<_>) =
                    family(size, method, random).into_iter().unzip();
                let vectors = vectors.iter().flat_map(|vector| bytes(&vector[..size])).collect();
                [vectors]
                    .into_iter()
                    .chain((speed == Speed::Each).then(|| bytes(&speeds)))
                    .collect()
            })
        };
        cases.extend([
            case(Speed::Each, "edges", at_edges),
            case(Speed::Each, "random", at_random),
            case(Speed::Each, "near-boundary", near_boundary),
            case(Speed::All(ONE), "random", at_random),
        ]);
        if (size, method) == (3, Method::Nearest) {
            cases.extend(case(Speed::Each, "", at_random).in_records());
        }
    }
    cases
}

/// A number of so many `bits`, of which any count are significant.
pub(super) fn any_size(bits: u32, random: &mut Random) -> i32 {
    random.bits() as i32 >> (31 - random.bits() % u64::from(bits))
}

pub(super) fn ends(bits: u32) -> [i32; 12] {
    let (most, one) = (i32::MAX >> (32 - bits), 1 << (bits / 2));
    [0, 1, -1, 2, -3, one - 1, -one, 3 * one, 4 * one, most, -most, !most]
}

/// Every vector of the numbers at which a width ends or carries.
pub(super) fn edges(bits: u32) -> Vec<[i32; 3]> {
    let (ends, n) = (ends(bits), ends(bits).len());
    (0..n * n * n).map(|i| [ends[i % n], ends[i / n % n], ends[i / n / n]]).collect()
}

/// Items whose x lies within about 1e-9 of a rounding boundary, where `f64` resolves 2e-7. As in 16
/// bits, the speeds are the denominators of a continued fraction. A vector (n, 1) comes nearer still.
pub(super) fn near_boundary(size: usize, method: Method, random: &mut Random) -> Vec<Item> {
    let halves = method == Method::Nearest;
    let mut items: Vec<_> =
        (1..=46_340).step_by(7).map(|n| ([n, 1, 0], if halves { n * n } else { n })).collect();
    for _ in 0..COUNT {
        let vector = [(); 3].map(|()| random.bits() as i32);
        let square: u128 = vector[..size].iter().map(|&c| i64::from(c).pow(2) as u128).sum();
        let (mut above, mut below) = (
            u128::from(vector[0].unsigned_abs()) << (32 + u32::from(halves)),
            (square << 64).isqrt(),
        );
        // The last two convergents, as a numerator and a denominator.
        let (mut last, mut older, mut speed) = ([1, 0], [0, 1], 0);
        while below > 0 {
            (last, older) = ([0, 1].map(|i| above / below * last[i] + older[i]), last);
            (above, below) = (below, above % below);
            let Ok(denominator) = i32::try_from(last[1]) else { break };
            if !halves || last[0] % 2 == 1 {
                speed = denominator;
            }
        }
        items.push((vector, speed * random.sign() as i32));
    }
    items
}
