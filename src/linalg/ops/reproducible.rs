//! An operation in pinned arithmetic, between steps that settle its inputs and its results.

use glam::DMat3;

use super::cases::{self, COUNT};
use super::prelude::*;
use crate::error::ErrorKind;
use crate::kernel::case::{Case, bytes};
use crate::lanes::{Precision, each};
use crate::linalg::check::families::{ANY_BITS, Family, Source, any_bits};
use crate::linalg::math::method::Method;
use crate::random::Random;

/// An operation that has a reproducible form.
pub(crate) trait Pinnable: Operation {
    /// Of its signed results on [`frozen_inputs`], for 2×2 and for 3×3. They never change.
    const HASHES: [u64; 2];

    /// The first of its bounds, or all.
    const PINNED_BOUNDS: &[Bound] = Self::BOUNDS;

    /// As [`Operation::wgsl`].
    fn pinned_wgsl(self, sp: &str) -> String;
}

#[derive(Clone, Copy)]
pub(crate) struct Op<O>(pub O);

impl Kernel {
    /// The same kernel by the reproducible method: see [`reproducible`](crate::linalg::reproducible).
    ///
    /// # Errors
    /// Unless it is the direct `svd`, `polar`, `closest_rotation`, `closest_quat`, `eigh` or `pinv`,
    /// in `f32`.
    pub fn reproducible(mut self) -> Result<Self> {
        let found = self.description.reproducible().filter(|_| !self.is_for_the_cpu_alone());
        self.description = found.ok_or_else(|| {
            ErrorKind::Argument.because(format!(
                "{} has no reproducible method: svd, polar, rotation, eigh and pinv have, in f32",
                self.id()
            ))
        })?;
        Ok(self)
    }
}

impl<O: Pinnable> Operation for Op<O> {
    const NAME: &str = O::NAME;
    const OUTPUTS: &[Output] = O::OUTPUTS;
    const BOUNDS: &[Bound] = O::PINNED_BOUNDS;
    const IS_SYMMETRIC: bool = O::IS_SYMMETRIC;
    const IS_PINNED: bool = true;
    const HAS_F64: bool = false;
    const IS_FUSED: bool = false;
    const FAMILIES: &[Family] = &[ANY_BITS];

    fn new(options: Options) -> Result<Self> {
        if options.layout.precision() == Precision::Double {
            return Err(ErrorKind::Argument.because("the reproducible method is for f32"));
        }
        let rcond = options.rcond.share(Precision::Single).into();
        O::new(Options { rcond, ..options }).map(Self)
    }

    fn reproducible(self, layout: Layout) -> Option<Kernel> {
        Some(Kernel::matrix(layout, self))
    }

    fn test_item(self, a: DMat3, source: &mut Source<'_>) -> Vec<f64> {
        self.0.test_item(a, source)
    }

    fn signs(self) -> Signs {
        self.0.signs()
    }

    fn wgsl(self, sp: &str) -> String {
        self.0.pinned_wgsl(sp)
    }

    fn parameter(self) -> Option<(&'static str, u32)> {
        self.0.parameter()
    }

    #[inline(always)]
    fn prepare<T: Real, const N: usize>(self, given: impl Given<T>, work: &mut Work<T, N>) {
        self.0.prepare(Normal(given), work);
    }

    #[inline(always)]
    fn method(self) -> Method {
        self.0.method()
    }

    #[inline(always)]
    fn finish<T: Real, const N: usize>(self, work: &Work<T, N>, results: &mut impl Results<T>) {
        let (poison, normal) = (work.scale.poison, work.scale.poison.constant(LEAST_NORMAL));
        self.0.finish(work, &mut Settled { results, least: normal.or_bits(poison) });
    }

    fn judge<F: Wider>(self, it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
        self.0.judge(it, errors)
    }
}

const LEAST_NORMAL: f64 = f32::MIN_POSITIVE as f64;

/// Inputs whose subnormals are zero.
#[derive(Clone, Copy)]
struct Normal<G>(G);

impl<T: Real, G: Given<T>> Given<T> for Normal<G> {
    #[inline(always)]
    fn number(self, at: usize) -> T {
        let x = self.0.number(at);
        T::choose(x.abs().less_than(x.constant(LEAST_NORMAL)), x.constant(0.0), x)
    }
}

/// Results that are +0 unless they are above `least` in size. For a poisoned matrix that is NaN,
/// which leaves the poison's own bits.
struct Settled<'a, R, T> {
    results: &'a mut R,
    least: T,
}

impl<T: Real, R: Results<T>> Results<T> for Settled<'_, R, T> {
    #[inline(always)]
    fn given(&self) -> impl Given<T> {
        Normal(self.results.given())
    }

    #[inline(always)]
    fn output<const K: usize>(&mut self, columns: usize, numbers: [T; K]) {
        let (least, zero) = (self.least, self.least.constant(0.0));
        self.results.output(
            columns,
            each!(i in K => T::choose(least.less_than(numbers[i].abs()), numbers[i], zero)),
        );
    }
}

/// The usual cases, and one for each size whose results must have the hash that they had when released.
pub(crate) fn cases<O: Pinnable>() -> Vec<Case> {
    let frozen = [Layout::Mat2, Layout::Mat3].into_iter().zip(O::HASHES).map(|(layout, hash)| {
        let operation = Op::<O>::new(Options::new(layout)).expect("it takes both sizes");
        let kernel = Kernel::matrix(layout, operation);
        let mut case = Case::new(&kernel, "frozen", move |_| vec![frozen_inputs(layout.size())]);
        case.hash = Some(hash);
        case
    });
    cases::usual::<Op<O>>().into_iter().chain(frozen).collect()
}

/// Made in integers, so that they are the same on every machine.
fn frozen_inputs(size: usize) -> Vec<u8> {
    let mut random = Random::new(0);
    let matrices = (0..2 * COUNT).flat_map(|_| any_bits(&mut random).into_iter().take(size * size));
    bytes(&Vec::from_iter(matrices))
}
