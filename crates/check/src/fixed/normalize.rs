//! The cases of normalization in 16 bits.

use crate::case::{Case, bytes};
use crate::random::Random;
use sigmapack_cpu::Route;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::fixed::{Method, Speed};

/// Odd, so that 16-bit arrays end halfway through a word.
const COUNT: usize = 20_001;

const EDGES: [i16; 13] = [0, 1, -1, 2, -3, 63, 64, -64, 1446, 32415, 32767, -32767, -32768];

/// A vector, whose z is ignored in 2D, and its speed.
type Item = ([i16; 3], i16);

type Family = (&'static str, fn(usize, Method, &mut Random) -> Vec<Item>);

const FAMILIES: [Family; 4] = [
    ("edges", |_, _, _| edges()),
    ("random", |_, _, random| (0..COUNT).map(|_| any_size(random)).collect()),
    ("every-component", |_, _, _| {
        (i16::MIN..=i16::MAX).map(|x| ([x, 90, -x.max(-9)], x.wrapping_abs())).collect()
    }),
    ("near-boundary", near_boundary),
];

pub(crate) fn timed() -> Vec<Kernel> {
    let both = |&method| {
        let in_space = Kernel::normalize_vec3(method, Speed::All(64));
        [Kernel::normalize_vec2(method, Speed::All(64))].into_iter().chain(in_space)
    };
    Method::ALL.iter().flat_map(both).collect()
}

pub(crate) fn quick() -> Vec<Case> {
    let mut cases = Vec::new();
    for (size, method) in
        [2, 3].into_iter().flat_map(|size| Method::ALL.iter().map(move |&m| (size, m)))
    {
        let case = |speed, name, (_, family): Family| {
            let kernel = match size {
                2 => Kernel::normalize_vec2(method, speed),
                _ => Kernel::normalize_vec3(method, speed).ok()?,
            };
            Some(Case::new(&kernel, name, move |random| {
                arrays(&family(size, method, random), size, speed)
            }))
        };
        cases.extend(FAMILIES.iter().filter_map(|&family| case(Speed::Each, family.0, family)));
        cases.extend(
            [64, -32768].iter().filter_map(|&speed| case(Speed::All(speed), "random", FAMILIES[1])),
        );
        if method == Method::Nearest {
            cases.extend(case(Speed::Each, "", FAMILIES[1]).iter().flat_map(Case::in_records));
        }
        if size == 3 && method == Method::Nearest {
            for (name, coalesced) in [("coalesced", true), ("uncoalesced", false)] {
                cases.extend(
                    case(Speed::Each, name, FAMILIES[1]).map(|c| c.by(Route::Forced { coalesced })),
                );
            }
        }
    }
    cases
}

/// All 2^32 vectors, at 1.0 and at the highest speed.
pub(crate) fn exhaustive() -> Vec<Case> {
    let at_speeds =
        |&method| [64, 32767].map(|speed| Kernel::normalize_vec2(method, Speed::All(speed)));
    Method::ALL.iter().flat_map(at_speeds).map(|kernel| Case::exhaustive(&kernel)).collect()
}

fn arrays(items: &[Item], size: usize, speed: Speed) -> Vec<Vec<u8>> {
    let vectors: Vec<_> = items.iter().flat_map(|(vector, _)| &vector[..size]).copied().collect();
    let speeds: Vec<_> = items.iter().map(|item| item.1).collect();
    [bytes(&vectors)].into_iter().chain((speed == Speed::Each).then(|| bytes(&speeds))).collect()
}

fn edges() -> Vec<Item> {
    let n = EDGES.len();
    let digit = |index: usize, place| EDGES[index / n.pow(place) % n];
    (0..n.pow(4)).map(|i| ([digit(i, 0), digit(i, 1), digit(i, 2)], digit(i, 3))).collect()
}

/// Each number has any count of significant bits.
fn any_size(random: &mut Random) -> Item {
    let mut number = || random.bits() as i16 >> (random.bits() % 16);
    ([number(), number(), number()], number())
}

/// Items whose x lies about as close to a rounding boundary as any can: within 1e-5, and often
/// 1e-9, where `f32` resolves 2e-3. With ρ = |x| / |v|, the speeds q that bring ρq nearest to a
/// whole number are the denominators of ρ's continued fraction.
fn near_boundary(size: usize, method: Method, random: &mut Random) -> Vec<Item> {
    // Nearest changes at halves, which are the odd whole numbers of 2ρ.
    let halves = method == Method::Nearest;
    let mut items = Vec::new();
    for _ in 0..200_000 {
        let vector = [(); 3].map(|()| random.bits() as i16);
        let length = vector[..size].iter().map(|&c| f64::from(c).powi(2)).sum::<f64>().sqrt();
        let ratio = f64::from(vector[0]).abs() / length.max(1.0) * if halves { 2.0 } else { 1.0 };
        let (mut previous, mut speed, mut rest) = (0.0, 1.0, ratio.fract());
        while rest > 0.0 && speed * rest.recip().floor() + previous <= 32767.0 {
            (previous, speed) = (speed, speed * rest.recip().floor() + previous);
            rest = rest.recip().fract();
        }
        let boundary = (ratio * speed).round();
        if (ratio * speed - boundary).abs() < 1e-5 && (!halves || boundary % 2.0 == 1.0) {
            items.push((vector, (speed * random.sign()) as i16));
        }
    }
    items
}
