//! The conformance cases and benchmarks of the matrix operations, which follow from the manifest.

use sigmapack_cpu::Route;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{
    Fma, Form, Layout, MatrixCall, Method, Operation, Options, Precision, Rcond, Setting, Shape,
    Side, Signs,
};

use super::checks::check_of;
use super::families::*;
use super::matrix::Matrix;
use crate::case::{Case, Search, bytes};
use crate::random::Random;

/// Whole workgroups. The Gaussian matrix that ends each case starts another.
const COUNT: usize = 4096;

/// The reference for `f64` is slow, so its quick cases do this many times less.
const SLOWER: usize = 8;

const SIZES: [Layout; 4] = [Layout::Mat3, Layout::Mat2, Layout::DMat3, Layout::DMat2];

/// An operation by one of its methods.
#[derive(Clone, Copy)]
struct Variant(Operation, Method);

/// The reproducible method's come last.
fn variants() -> impl Iterator<Item = Variant> + Clone {
    let all = Operation::ALL.iter().flat_map(|&operation| {
        operation.methods.iter().map(move |&(method, _)| Variant(operation, method))
    });
    let is_reproducible = |variant: &Variant| variant.1 == Method::Reproducible;
    all.clone().filter(move |variant| !is_reproducible(variant)).chain(all.filter(is_reproducible))
}

pub(crate) fn quick() -> Vec<Case> {
    variants()
        .flat_map(|variant| {
            [
                if check_of(variant.0).is_derived { variant.few() } else { variant.usual() },
                variant.special(),
            ]
            .concat()
        })
        .map(held_tighter)
        .collect()
}

pub(crate) fn exhaustive() -> Vec<Case> {
    variants().flat_map(|variant| variant.searches("long-search", 8, |_| 128)).collect()
}

/// The SVD in the padded layout too, which has entry points of its own.
pub(crate) fn timed() -> Vec<Kernel> {
    let mut all = Vec::from_iter(variants().flat_map(|variant| {
        SIZES.map(|layout| variant.0.kernel(variant.options(layout))).into_iter().flatten()
    }));
    all.insert(1, Kernel::svd(Layout::Mat3A, Signs::Signed));
    all
}

impl Variant {
    fn options(self, layout: Layout) -> Options {
        Options { method: self.1, rcond: self.1.usual_rcond(), ..Options::new(layout) }
    }

    /// `count` members of a family, and then one Gaussian matrix. None if it refuses the options.
    ///
    /// A family may be its own answer, as rotations are to the closest rotation. The last matrix is
    /// not, so that no case passes on a device that returns its input.
    fn case(self, options: Options, name: &str, family: Family, count: usize) -> Option<Case> {
        let (kernel, size, precision) =
            (self.0.kernel(options).ok()?, options.layout.size(), options.layout.precision());
        let (symmetric, item) = (
            matches!(self.0.reads(), Form::Symmetric | Form::Tensor | Form::Values),
            check_of(self.0).item,
        );
        let lengths = Vec::from_iter(
            kernel.signature().inputs().iter().map(|port| port.shape().iter().product()),
        );
        Some(Case::new(&kernel, name, move |random| {
            let mut source = Source { random, size, precision, symmetric, index: 0 };
            let mut inputs = vec![Vec::new(); lengths.len()];
            for (_, member) in std::iter::repeat_n(family, count).chain([GAUSSIAN]) {
                let mut a = member(&mut source);
                // With no upper limit, that clamp changes only a matrix that is inside out.
                if self.0 == Operation::ClampSingularValues && source.index == count {
                    let sign = Matrix::<f64>::of(&a.to_cols_array(), 3, size, 1.0)
                        .with_unit_corner(size)
                        .determinant();
                    a.x_axis *= -sign.signum();
                }
                let mut numbers = item(a, &mut source, &options).into_iter();
                for (input, &length) in inputs.iter_mut().zip(&lengths) {
                    numbers.by_ref().take(length).for_each(|number| match precision {
                        Precision::Single => input.extend((number as f32).to_ne_bytes()),
                        Precision::Double => input.extend(number.to_ne_bytes()),
                    });
                }
                source.index += 1;
            }
            inputs
        }))
    }

    fn of_family(self, options: Options, family: Family) -> Option<Case> {
        self.case(options, family.0, family, COUNT / options.layout.precision().pick(1, SLOWER))
    }

    /// Every size and convention on every family, and short searches. Layouts and views only move
    /// words, so one family shows them.
    fn usual(self) -> Vec<Case> {
        let own =
            if self.1 == Method::Reproducible { &[ANY_BITS] } else { check_of(self.0).families };
        let mut cases = Vec::new();
        for layout in SIZES {
            let Some(moved) = self.of_family(self.options(layout), NON_FINITE) else { continue };
            let families = [FAMILIES, own, layout.precision().pick(&[], DEEPER)].concat();
            for &signs in
                &[Signs::Signed, Signs::NonNegative][..1 + usize::from(self.0.signed.is_some())]
            {
                cases.extend(families.iter().flat_map(|&family| {
                    self.of_family(Options { signs, ..self.options(layout) }, family)
                }));
            }
            cases.extend(moved.in_records());
            if layout.size() == 3 {
                cases.extend(moved.in_planes(COUNT + 3));
            }
            if self.0.reads() == Form::Symmetric {
                cases.push(moved.in_tensors(["yy,xy,xx", "zz,xy,yz,xx,xz,yy"][layout.size() - 2]));
            }
        }
        let others = Layout::ALL.iter().filter(|layout| !SIZES.contains(layout));
        cases.extend(others.flat_map(|&layout| self.of_family(self.options(layout), NON_FINITE)));
        cases.extend(self.both_forms(Layout::Mat3));
        cases.extend(self.searches("search", 1, |precision| 16 / precision.pick(1, SLOWER as u32)));
        cases
    }

    /// For an operation that only adds a last step.
    fn few(self) -> Vec<Case> {
        let essential = FAMILIES.iter().filter(|(name, _)| ESSENTIAL.contains(name));
        let families = Vec::from_iter(essential.chain(check_of(self.0).families).copied());
        let mut cases = Vec::new();
        for layout in SIZES {
            let (usual, count) =
                (self.options(layout), COUNT / layout.precision().pick(4, 4 * SLOWER));
            cases.extend(
                families.iter().flat_map(|&family| self.case(usual, family.0, family, count)),
            );
            for setting in self.0.settings() {
                let (name, other) = match setting {
                    Setting::Min => ("two-limits", Options { limits: [-0.5, 0.75], ..usual }),
                    Setting::Side => (GAUSSIAN.0, Options { side: Side::Left, ..usual }),
                    Setting::Signed => (GAUSSIAN.0, Options { signs: Signs::NonNegative, ..usual }),
                    Setting::Max | Setting::Method | Setting::Rcond => continue,
                };
                cases.extend(self.case(other, name, GAUSSIAN, count));
            }
            // Those of snow, which often lie between two close values.
            if self.0.takes(Setting::Min) {
                let narrow = Options { limits: [0.975, 1.0045], ..usual };
                cases.extend(self.case(narrow, "narrow-limits", SEARCH_STARTS, count));
            }
            // A floor that is lost in the rounding of a flat matrix.
            let faint = Options { limits: [1e-20, f64::INFINITY], ..usual };
            let flat = FAMILIES.iter().filter(|(name, _)| {
                self.0 == Operation::Clamp && ["rank1", "rank2"].contains(name)
            });
            cases.extend(flat.flat_map(|&family| {
                self.case(faint, &format!("faint-floor/{}", family.0), family, count)
            }));
        }
        if let Some(moved) =
            self.case(self.options(Layout::Mat3), NON_FINITE.0, NON_FINITE, COUNT / 16)
        {
            let [strided, _] = moved.in_records();
            cases.push(if self.0.reads() == Form::Tensor {
                moved.in_tensors("zz,xy,yz,xx,xz,yy")
            } else {
                strided
            });
        }
        cases.extend(
            self.searches("search", 1, |precision| precision.pick(2, 1))
                .into_iter()
                .filter(|case| !case.kernel.is_for_the_cpu_alone()),
        );
        cases
    }

    /// Those of its method and its options, and for the SVD some larger ones.
    fn special(self) -> Vec<Case> {
        let (usual, mut cases) = (self.options(Layout::Mat3), Vec::new());
        match self.1 {
            Method::Reproducible => return self.frozen(),
            Method::Jacobi => {
                let fused = |&family: &Family| {
                    self.case(
                        Options { fma: Fma::Fused, ..usual },
                        &format!("fused/{}", family.0),
                        family,
                        COUNT,
                    )
                };
                return FAMILIES.iter().flat_map(fused).collect();
            }
            Method::Direct => {}
        }
        if self.0 == Operation::Svd {
            cases.extend(self.case(usual, "all-integers", INTEGERS, 5usize.pow(9)));
            // Equal values are where errors run closest to their bounds, and only a large sample shows it.
            cases.extend(self.case(usual, "many-rotations", SCALED_ROTATION, 1 << 20));
            cases.extend(self.case(usual, "one", GAUSSIAN, 0));
            cases.extend(
                [Layout::Mat3A, Layout::Mat2]
                    .into_iter()
                    .flat_map(|layout| self.both_forms(layout)),
            );
        }
        // A cut-off that most matrices meet; and none, on rows that the SVD cannot invert.
        for layout in [Layout::Mat3, Layout::Mat2, Layout::DMat3]
            .into_iter()
            .filter(|_| self.0.takes(Setting::Rcond))
        {
            for (name, share, family) in
                [("cut-off", 0.25, GAUSSIAN), ("no-cut-off", 0.0, SCALED_ROWS)]
            {
                cases.extend(self.case(
                    Options { rcond: Rcond::Relative(share), ..self.options(layout) },
                    name,
                    family,
                    COUNT,
                ));
            }
        }
        for shape in
            [Shape::Linear, Shape::Affine].into_iter().filter(|_| self.0.reads() == Form::Transform)
        {
            for layout in [Layout::Mat3, Layout::Mat3A, Layout::Mat3RowMajor, Layout::DMat3] {
                cases.extend(self.case(
                    Options { shape, ..self.options(layout) },
                    TRANSFORMS[1].0,
                    TRANSFORMS[1],
                    COUNT,
                ));
            }
        }
        cases
    }

    /// Each way through a GPU's memory, whichever is the device's own.
    fn both_forms(self, layout: Layout) -> impl Iterator<Item = Case> {
        let case = move |(name, coalesced)| {
            Some(
                self.case(self.options(layout), name, NON_FINITE, COUNT)?
                    .by(Route::Forced { coalesced }),
            )
        };
        [("coalesced", true), ("uncoalesced", false)].into_iter().flat_map(case)
    }

    /// A search for each size and measure, of so many `climbs`. The sign convention rounds nothing.
    fn searches(self, name: &str, climbs: u32, rounds: fn(Precision) -> u32) -> Vec<Case> {
        /// With the Gaussian matrix and three variations for each, a round is 2,048.
        const FRESH: usize = 511;
        let (starts, bounds) =
            (check_of(self.0).search_starts, self.0.bounds(self.1).unwrap_or_default());
        let search = |(layout, measure): (Layout, usize)| {
            let name = format!("{name}/{}", bounds[measure].name.replace(' ', "-"));
            let mut case = self.case(
                self.options(layout),
                &name,
                starts[measure.min(starts.len() - 1)],
                FRESH,
            )?;
            (case.search, case.batches) =
                (Some(Search { measure, rounds: rounds(layout.precision()) }), climbs);
            Some(case)
        };
        SIZES
            .into_iter()
            .flat_map(|layout| (0..bounds.len()).map(move |measure| (layout, measure)))
            .flat_map(search)
            .collect()
    }

    /// Its results must have the hash that they had when released. The inputs are made in integers, so
    /// that they are the same on every machine.
    fn frozen(self) -> Vec<Case> {
        let case = |(layout, hash): (Layout, u64)| {
            let mut case =
                Case::new(&self.0.kernel(self.options(layout)).ok()?, "frozen", move |_| {
                    let mut random = Random::new(0);
                    let matrices = (0..2 * COUNT)
                        .flat_map(|_| any_bits(&mut random).into_iter().take(layout.size().pow(2)));
                    vec![bytes(&Vec::from_iter(matrices))]
                });
            case.hash = Some(hash);
            Some(case)
        };
        [Layout::Mat2, Layout::Mat3]
            .into_iter()
            .zip(check_of(self.0).hashes)
            .flat_map(case)
            .collect()
    }
}

/// The Jacobi method promises more for Gaussian input.
fn held_tighter(mut case: Case) -> Case {
    let is_jacobi = matches!(
        case.kernel.call(),
        Call::Matrix(MatrixCall { options: Options { method: Method::Jacobi, .. }, .. })
    );
    if is_jacobi && [GAUSSIAN.0, SCALED.0].iter().any(|name| case.id.ends_with(&format!("/{name}")))
    {
        case.bounds
            .iter_mut()
            .zip([16.0, 24.0, 10.0])
            .for_each(|(bound, limit)| bound.limit = limit);
    }
    case
}
