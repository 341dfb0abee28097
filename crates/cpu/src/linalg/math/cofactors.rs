//! Cofactors and determinants that are accurate beside themselves, and what rests on them: small
//! singular values, and the inverse. Scaling a row or a column only scales these, where it would
//! drown the SVD's own steps in the rounding of the largest entries.

use super::algebra::{Square, Vector};
use super::steps::{clamp_order, pair_squares, quotient, root, scale_of};
use crate::lanes::{Real, each};

/// Of a scaled matrix times [`lift`].
#[derive(Clone, Copy)]
pub(crate) struct Cofactors<T, const N: usize> {
    lifted: Square<T, N>,
    matrix: Square<T, N>,
    pub determinant: T,
}

/// What takes a scaled matrix as high as its cubes allow, which leaves the most room below.
#[inline(always)]
pub(crate) fn lift<T: Real>() -> f64 {
    const { T::PRECISION.pick(two_to(16), two_to(285)) }
}

const fn two_to(power: i64) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

impl<T: Real, const N: usize> Cofactors<T, N> {
    #[inline(always)]
    pub fn new(scaled: Square<T, N>) -> Self {
        let a = scaled.scale(T::of(lift::<T>()));
        let matrix = Square(each!(column in N => Vector(each!(row in N => {
            let (p, q, i, j) = ((column + 1) % N, (column + 2) % N, (row + 1) % N, (row + 2) % N);
            match N {
                2 if row == column => a[p][i],
                2 => -a[p][i],
                _ => cross_difference(a[p][i], a[q][j], a[p][j], a[q][i]),
            }
        }))));
        let determinant = match N {
            2 => cross_difference(a[0][0], a[1][1], a[0][1], a[1][0]),
            _ => a[0].dot(matrix[0]),
        };
        Self { lifted: a, matrix, determinant }
    }

    /// The inverse of the scaled matrix.
    #[inline(always)]
    pub fn inverse(&self) -> Square<T, N> {
        let inverse = self.matrix.transpose().scale(quotient(T::of(1.0), self.determinant));
        inverse.scale(T::of(lift::<T>()))
    }

    /// Whether rounding its entries cannot make it singular, and its least value is above about
    /// `floor` times its largest. Scaling rows or columns does not change the first.
    #[inline(always)]
    pub fn is_regular(&self, floor: f64) -> bool {
        let (size, a, c) = (self.determinant.abs(), self.lifted, self.matrix);
        let mut terms = a[0].abs().dot(c[0].abs());
        for i in 1..N {
            terms = terms + a[i].abs().dot(c[i].abs());
        }
        let rounding = terms * T::of(T::PRECISION.eps() * 2048.0);
        let floor = floor.max(const { T::PRECISION.pick(two_to(-83), two_to(-600)) });
        let least = a.largest() * T::of(floor) * c.largest();
        rounding.max(least).max(T::tiny()) < size
    }

    /// Whether the default pseudo-inverse is the inverse.
    ///
    /// Scaling cannot tell a small row from one that cancelled, as in a projector I − n nᵀ with n
    /// near an axis. So a symmetric matrix must not look like that.
    #[inline(always)]
    pub fn is_clearly_regular(&self, undo: T) -> bool {
        let (size, a) = (self.determinant.abs(), self.lifted);
        let (zero, noise) = (T::of(0.0), T::of(T::PRECISION.eps() * 8.0));
        let (largest, cofactor) = (a.largest(), self.matrix.largest().max(T::tiny()));
        let mut asymmetry = zero;
        for i in 0..N {
            asymmetry = asymmetry.max((a[i][(i + 1) % N] - a[(i + 1) % N][i]).abs());
        }
        // The least value over the one before it.
        let mut is_real = cofactor * noise < size / cofactor * largest;
        if N == 2 {
            let trace = (a[0][0] + a[1][1]) * T::of(lift::<T>().recip()) * undo;
            let is_no_projector = noise < (trace - T::of(1.0)).abs();
            let is_clear = largest * noise < size / cofactor;
            is_real = is_clear | is_no_projector | (a[0][1].abs() < T::tiny());
        }
        self.is_regular(const { T::PRECISION.pick(two_to(-50), 0.0) })
            & ((zero < asymmetry) | is_real)
    }
}

/// Whether value `i` may need mending. On scaled rows or columns the error in a value is of second
/// order, until it falls below √eps of the largest. So nearly all matrices are left as they are.
#[inline(always)]
pub(crate) fn is_small<T: Real, const N: usize>(s: Vector<T, N>, i: usize) -> bool {
    let is_large = s[0] * T::of(const { T::PRECISION.pick(two_to(-12), two_to(-26)) }) < s[i].abs();
    !is_large
}

/// The singular values `s` of the scaled matrix `a`, each accurate beside itself. In 3D, `plane`
/// is orthonormal, and holds the last right singular vector.
#[inline(always)]
pub(crate) fn mend_small_values<T: Real, const N: usize>(
    s: Vector<T, N>,
    a: Square<T, N>,
    plane: [Vector<T, N>; 2],
) -> Vector<T, N> {
    let Cofactors { matrix, determinant, .. } = Cofactors::new(a);
    let (tiny, lift, lower) = (T::tiny(), T::of(lift::<T>()), T::of(lift::<T>().recip()));
    let largest = (s[0] * lift).max(tiny);
    // The product of all values but the last, which is the largest value of the cofactors.
    let (mut product, mut exact) = (largest, s);
    if N == 3 {
        let scale = scale_of(matrix);
        let images = each!(i in 2 => matrix.scale(scale.apply) * plane[i]);
        product = root(pair_squares(images, tiny)[0]) * scale.undo;
        exact.0[1] = quotient(product, largest) * lower;
    }
    let last = quotient(determinant.abs(), product.max(tiny)) * lower;
    exact.0[N - 1] = T::choose(determinant.is_negative(), -last, last);
    // One that is right already may be exact, as on a diagonal.
    let slack = T::of(3.0 * T::PRECISION.eps());
    clamp_order(Vector(each!(i in N => {
        let is_right = (s[i] - exact[i]).abs() < exact[i].abs() * slack;
        T::choose(!is_small(s, i) | is_right, s[i], exact[i])
    })))
}

/// a b − c d, to about two roundings of itself.
#[inline(always)]
fn cross_difference<T: Real>(a: T, b: T, c: T, d: T) -> T {
    if T::FUSES {
        let product = c * d;
        return a.mul_add(b, -product) + (-c).mul_add(d, product);
    }
    let ([first, first_rest], [second, second_rest]) = (exact_product(a, b), exact_product(c, d));
    (first - second) + (first_rest - second_rest)
}

/// The rounded product and what that leaves out, by Dekker's method: halves multiply exactly.
#[inline(always)]
fn exact_product<T: Real>(a: T, b: T) -> [T; 2] {
    let upper = T::of_bits(T::PRECISION.pick(0xffff_f000, !0 << 27));
    let (a_high, b_high) = (a.and_bits(upper), b.and_bits(upper));
    let (a_low, b_low) = (a - a_high, b - b_high);
    // As in the shader, nothing can fuse across an integer operation.
    let product = (a * b).or_bits(T::of_bits(0));
    [product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low]
}
