//! The judges' own algebra, which shares nothing with the twins'. Two dimensions are padded with zeros.

use std::ops::{Add, Mul, Sub};

use super::wider::Wider;

#[derive(Clone, Copy)]
pub(crate) struct Triple<F>(pub [F; 3]);

/// As columns.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<F>(pub [Triple<F>; 3]);

impl<F: Wider> Triple<F> {
    #[inline(always)]
    pub fn new(entry: impl Fn(usize) -> F) -> Self {
        Self([entry(0), entry(1), entry(2)])
    }

    /// Up to three `numbers`, times `factor`.
    pub fn of(numbers: &[f64], factor: f64) -> Self {
        Self::new(|i| numbers.get(i).map_or(0.0, |number| number * factor).into())
    }

    pub fn rough(self) -> [f64; 3] {
        [self.0[0].rough(), self.0[1].rough(), self.0[2].rough()]
    }

    pub fn largest(self) -> f64 {
        largest(&self.rough())
    }

    #[inline]
    pub fn dot(self, other: Self) -> F {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self::new(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
    }

    pub fn length(self) -> F {
        self.dot(self).sqrt()
    }

    /// Zero stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length.rough() == 0.0 { self } else { self * (F::from(1.0) / length) }
    }

    /// With the first `size` in ascending order.
    pub fn ascending(mut self, size: usize) -> Self {
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if j < size && (self.0[j] - self.0[i]).rough() < 0.0 {
                self.0.swap(i, j);
            }
        }
        self
    }
}

impl<F: Wider> Matrix<F> {
    /// From the entry in each column and row.
    #[inline(always)]
    pub fn new(entry: impl Fn(usize, usize) -> F) -> Self {
        Self([
            Triple::new(|row| entry(0, row)),
            Triple::new(|row| entry(1, row)),
            Triple::new(|row| entry(2, row)),
        ])
    }

    /// The top left `size` × `size` of column-major `numbers` that has `rows` rows, times `factor`.
    pub fn of(numbers: &[f64], rows: usize, size: usize, factor: f64) -> Self {
        Self::new(|c, r| {
            F::from(if c < size && r < size { numbers[c * rows + r] * factor } else { 0.0 })
        })
    }

    pub fn identity() -> Self {
        Self::new(|column, row| f64::from(column == row).into())
    }

    /// That of a quaternion (x, y, z, w) of any length.
    pub fn of_quaternion(q: &[f64]) -> Self {
        let (axis, w) = (Triple::<F>::of(q, 1.0), F::from(q[3]));
        let twice = F::from(2.0) / (axis.dot(axis) + w * w);
        Self(Self::identity().0.map(|v| v + axis.cross(axis.cross(v) + v * w) * twice))
    }

    pub fn entry(&self, column: usize, row: usize) -> F {
        self.0[column].0[row]
    }

    pub fn rough(self) -> [[f64; 3]; 3] {
        [self.0[0].rough(), self.0[1].rough(), self.0[2].rough()]
    }

    pub fn transpose(self) -> Self {
        Self::new(|column, row| self.entry(row, column))
    }

    /// The symmetric matrix with this one's lower triangle.
    pub fn mirror_lower(self) -> Self {
        Self::new(|column, row| self.entry(column.min(row), column.max(row)))
    }

    pub fn symmetric_part(self) -> Self {
        (self + self.transpose()).scale(0.5.into())
    }

    /// The symmetric matrix with these columns as the vectors of `values`.
    pub fn with_values(self, values: Triple<F>) -> Self {
        self.scale_columns(values) * self.transpose()
    }

    /// The sum of the products of their entries.
    pub fn inner(self, other: Self) -> F {
        self.0[0].dot(other.0[0]) + self.0[1].dot(other.0[1]) + self.0[2].dot(other.0[2])
    }

    pub fn diagonal(self) -> Triple<F> {
        Triple::new(|i| self.entry(i, i))
    }

    /// `self` times the diagonal matrix of `factors`.
    pub fn scale_columns(self, factors: Triple<F>) -> Self {
        Self::new(|column, row| self.entry(column, row) * factors.0[column])
    }

    pub fn scale(self, factor: F) -> Self {
        self.scale_columns(Triple([factor; 3]))
    }

    pub fn determinant(self) -> F {
        self.0[0].dot(self.0[1].cross(self.0[2]))
    }

    /// A padded 2×2 matrix as a transform of space that leaves z alone.
    pub fn with_unit_corner(mut self, size: usize) -> Self {
        if size == 2 {
            self.0[2] = Self::identity().0[2];
        }
        self
    }

    /// The Frobenius norm, whose square need not fit.
    pub fn norm(self) -> f64 {
        let entries = self.rough();
        let most = largest(entries.as_flattened()).clamp(f64::MIN_POSITIVE, f64::MAX);
        let inverse = most.recip();
        most * entries
            .as_flattened()
            .iter()
            .map(|entry| (entry * inverse).powi(2))
            .sum::<f64>()
            .sqrt()
    }
}

/// In size. NaN is the largest of all.
pub(crate) fn largest(numbers: &[f64]) -> f64 {
    f64::from_bits(numbers.iter().fold(0, |most, number| number.abs().to_bits().max(most)))
}

impl<F: Wider> Add for Triple<F> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(|i| self.0[i] + other.0[i])
    }
}

impl<F: Wider> Sub for Triple<F> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(|i| self.0[i] - other.0[i])
    }
}

impl<F: Wider> Mul<F> for Triple<F> {
    type Output = Self;
    #[inline]
    fn mul(self, factor: F) -> Self {
        Self::new(|i| self.0[i] * factor)
    }
}

impl<F: Wider> Add for Matrix<F> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(|column, row| self.entry(column, row) + other.entry(column, row))
    }
}

impl<F: Wider> Sub for Matrix<F> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(|column, row| self.entry(column, row) - other.entry(column, row))
    }
}

impl<F: Wider> Mul for Matrix<F> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let rows = self.transpose();
        Self::new(|column, row| rows.0[row].dot(other.0[column]))
    }
}
