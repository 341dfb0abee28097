//! What is read of a matrix that should be symmetric.

use std::str::FromStr;

use anyhow::bail;

use crate::matrices::Float;

/// The half that a user has named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Triangle {
    Lower,
    Upper,
}

impl FromStr for Triangle {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        match name {
            "lower" => Ok(Self::Lower),
            "upper" => Ok(Self::Upper),
            _ => bail!("triangle must be 'lower' or 'upper', not {name:?}"),
        }
    }
}

/// Makes row-major `items` symmetric, from one half or else from the mean of both. Nothing in an unread half
/// can matter then.
pub fn symmetrize<T: Float>(items: &mut [T], size: usize, triangle: Option<Triangle>) {
    let pairs = &[(size, 1), (6, 2), (7, 5)][..if size == 2 { 1 } else { 3 }];
    for a in items.chunks_exact_mut(size * size) {
        for &(lower, upper) in pairs {
            let both: [f64; 2] = [a[lower].into(), a[upper].into()];
            a[lower] = match triangle {
                Some(Triangle::Upper) => a[upper],
                None if both[0] != both[1] => T::nearest(both[0] / 2.0 + both[1] / 2.0),
                Some(Triangle::Lower) | None => a[lower],
            };
            a[upper] = a[lower];
        }
    }
}
