//! Vectors and matrices of [`Real`] numbers: what WGSL has built in.

use std::ops::{Index, IndexMut, Mul, Neg};

use super::item::Item;
use super::real::Real;
use crate::unrolled::each;

#[derive(Clone, Copy)]
pub(crate) struct Vector<T, const N: usize>(pub [T; N]);

/// A square matrix, as columns.
#[derive(Clone, Copy)]
pub(crate) struct Square<T, const N: usize>(pub [Vector<T, N>; N]);

impl<T: Real, const N: usize> Vector<T, N> {
    /// The first axis.
    #[inline(always)]
    pub fn x_axis() -> Self {
        Self(each!(i in N => T::of(if i == 0 { 1.0 } else { 0.0 })))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        let mut sum = self[0] * other[0];
        for i in 1..N {
            sum = self[i].mul_add(other[i], sum);
        }
        sum
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn mul_add(self, factor: T, term: Self) -> Self {
        Self(each!(i in N => self[i].mul_add(factor, term[i])))
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        (self * self.dot(self).inverse_sqrt()).polish()
    }

    /// A Newton step towards unit length.
    #[inline(always)]
    pub fn polish(self) -> Self {
        self.mul_add(self.shortfall(), self)
    }

    /// (1 − |v|²) / 2: the share of itself by which a nearly unit vector is short.
    #[inline(always)]
    pub fn shortfall(self) -> T {
        let mut rest = T::of(1.0);
        for i in 0..N {
            rest = (-self[i]).mul_add(self[i], rest);
        }
        rest * T::of(0.5)
    }

    #[inline(always)]
    pub fn choose(condition: bool, yes: Self, no: Self) -> Self {
        Self(each!(i in N => T::choose(condition, yes[i], no[i])))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(each!(i in N => self[i].abs()))
    }

    #[inline(always)]
    pub fn times_sign(self, sign: T) -> Self {
        Self(each!(i in N => self[i].times_sign(sign)))
    }
}

impl<T: Real> Vector<T, 3> {
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self(each!(i in 3 => {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            a[j].mul_add(b[k], -(a[k] * b[j]))
        }))
    }
}

impl<T: Real, const N: usize> Square<T, N> {
    #[inline(always)]
    pub fn transpose(self) -> Self {
        Self(each!(column in N => Vector(each!(row in N => self[row][column]))))
    }

    /// The size of its largest entry.
    #[inline(always)]
    pub fn largest(self) -> T {
        let mut largest = self[0][0].abs();
        for at in 1..N * N {
            largest = largest.max(self[at / N][at % N].abs());
        }
        largest
    }

    #[inline(always)]
    pub fn choose(condition: bool, yes: Self, no: Self) -> Self {
        Self(each!(i in N => Vector::choose(condition, yes[i], no[i])))
    }

    /// The symmetric matrix with this one's lower triangle.
    #[inline(always)]
    pub fn mirror_lower(self) -> Self {
        Self(each!(c in N => Vector(each!(r in N => self[c.min(r)][c.max(r)]))))
    }

    /// `self` times the diagonal matrix of `factors`.
    #[inline(always)]
    pub fn scale_columns(self, factors: Vector<T, N>) -> Self {
        Self(each!(i in N => self[i] * factors[i]))
    }

    #[inline(always)]
    pub fn scale(self, factor: T) -> Self {
        Self(each!(i in N => self[i] * factor))
    }
}

impl<T, const N: usize> Index<usize> for Vector<T, N> {
    type Output = T;
    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        &self.0[row]
    }
}

impl<T, const N: usize> Index<usize> for Square<T, N> {
    type Output = Vector<T, N>;
    #[inline(always)]
    fn index(&self, column: usize) -> &Vector<T, N> {
        &self.0[column]
    }
}

impl<T: Real, const N: usize> Neg for Vector<T, N> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(each!(i in N => -self[i]))
    }
}

impl<T: Real, const N: usize> Mul<T> for Vector<T, N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self(each!(i in N => self[i] * factor))
    }
}

impl<T: Real, const N: usize> Mul<Vector<T, N>> for Square<T, N> {
    type Output = Vector<T, N>;
    #[inline(always)]
    fn mul(self, vector: Vector<T, N>) -> Vector<T, N> {
        let mut sum = self[0] * vector[0];
        for i in 1..N {
            sum = self[i].mul_add(vector[i], sum);
        }
        sum
    }
}

impl<T: Real, const N: usize> Mul for Square<T, N> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(each!(i in N => self * other[i]))
    }
}

impl<T: Real, const N: usize> Item<T> for Vector<T, N> {
    const PLANES: usize = N;

    #[inline(always)]
    fn load<P: IndexMut<usize, Output = T>>(planes: &[P], lane: usize) -> Self {
        Self(Item::load(planes, lane))
    }

    #[inline(always)]
    fn store<P: IndexMut<usize, Output = T>>(self, planes: &mut [P], lane: usize) {
        self.0.store(planes, lane);
    }
}

impl<T: Real, const N: usize> Item<T> for Square<T, N> {
    const PLANES: usize = N * N;

    #[inline(always)]
    fn load<P: IndexMut<usize, Output = T>>(planes: &[P], lane: usize) -> Self {
        Self(Item::load(planes, lane))
    }

    #[inline(always)]
    fn store<P: IndexMut<usize, Output = T>>(self, planes: &mut [P], lane: usize) {
        self.0.store(planes, lane);
    }
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Vectors<P>(pub [P; 3]);
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Matrices<P>(pub [Vectors<P>; 3]);
impl<T: Real, P: IndexMut<usize, Output = T>> Vectors<P> {
    #[inline(always)]
    pub fn at<const N: usize>(&self, lane: usize) -> Vector<T, N> {
        Item::load(&self.0, lane)
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, lane: usize, vector: Vector<T, N>) {
        vector.store(&mut self.0, lane);
    }
}

impl<T: Real, P: IndexMut<usize, Output = T>> Matrices<P> {
    #[inline(always)]
    pub fn at<const N: usize>(&self, lane: usize) -> Square<T, N> {
        Square(each!(column in N => self.0[column].at(lane)))
    }

    #[inline(always)]
    pub fn set<const N: usize>(&mut self, lane: usize, matrix: Square<T, N>) {
        for column in 0..N {
            self.0[column].set(lane, matrix[column]);
        }
    }
}
impl<T: Real, const N: usize> Square<T, N> {
    /// One Newton step towards the nearest orthogonal matrix: R + R (I − RᵀR) / 2.
    #[inline(always)]
    pub fn reorthogonalize(self) -> Self {
        let half = T::of(0.5);
        let defect = Self(each!(i in N => Vector(each!(j in N => {
            T::of(f64::from(i == j)) - self[i].dot(self[j])
        }))));
        let correction = self * defect.mirror_lower();
        Self(each!(i in N => correction[i].mul_add(half, self[i])))
    }

    #[inline(always)]
    pub fn symmetric_part(self) -> Self {
        let half = T::of(0.5);
        Self(
            each!(i in N => Vector(each!(j in N => if i == j { self[i][j] } else { (self[i][j] + self[j][i]) * half }))),
        )
    }

    #[inline(always)]
    pub fn plus_identity(self, amount: T) -> Self {
        Self(
            each!(i in N => Vector(each!(j in N => if i == j { self[i][j] + amount } else { self[i][j] }))),
        )
    }

    /// Itself, unless it is all zeros.
    #[inline(always)]
    pub fn or_identity(self) -> Self {
        self.plus_identity(T::choose(T::of(0.0) < self.largest(), T::of(0.0), T::of(1.0)))
    }
}
impl<T: Real> Square<T, 3> {
    /// A multiple of the turn about x that is nearest to this rotation.
    #[inline(always)]
    pub fn least_twist(self) -> Vector<T, 2> {
        let Self([x, y, z]) = self;
        let by_the_edges =
            -Vector([x[1].mul_add(y[0], x[2] * z[0]), x[2].mul_add(y[0], -(x[1] * z[0]))]);
        Vector::choose(x[0].is_negative(), by_the_edges, Vector([y[1] + z[2], y[2] - z[1]]))
    }
}

#[inline(always)]
pub(crate) fn unit_for<T: Real>(size: T) -> T {
    T::of_bits(2099 << 52).sub_bits(size.and_bits(T::of(f64::INFINITY)).max(T::of_bits(54 << 52)))
}
