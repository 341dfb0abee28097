//! Transforms of the plane, as those of space that leave z alone.

use super::decompose;

/// A transform of the plane that scales, then rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform2d {
    /// The last column.
    pub translation: [f32; 2],
    /// In radians, from −π to π.
    pub angle: f32,
    /// Along each axis. For a mirror, x is negative.
    pub scale: [f32; 2],
    /// What those fail to rebuild of the worst column of the 2×2 part, over that column's length.
    pub shear: f32,
}

/// Takes a column-major 3×3 transform of the plane apart, as [`decompose`] does one of space.
pub fn decompose_2d(m: [f32; 9]) -> Transform2d {
    let parts = decompose(bytemuck::cast(in_space(|column, row| m[3 * column + row])));
    let ([x, y, _], [width, height, _]) = (parts.translation, parts.scale);
    let angle = angle_about_z(parts.rotation.map(f64::from)) as f32;
    Transform2d { translation: [x, y], angle, scale: [width, height], shear: parts.shear }
}

/// The 4×4 transform with these entries of a 3×3 one. Either may be by rows, if the other is.
#[doc(hidden)]
#[inline]
pub fn in_space<T: Copy + Default>(entry: impl Fn(usize, usize) -> T) -> [[T; 4]; 4] {
    let (zero, line) =
        (T::default(), |at| [entry(at, 0), entry(at, 1), T::default(), entry(at, 2)]);
    [line(0), line(1), [zero, zero, entry(2, 2), zero], line(2)]
}

#[doc(hidden)]
#[inline]
pub fn angle_about_z([_, _, z, w]: [f64; 4]) -> f64 {
    2.0 * z.atan2(w)
}
