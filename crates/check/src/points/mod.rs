//! The judge and the cases of the kernels over sets of points.

mod cases;
mod judge;

pub(crate) use cases::{quick, timed};
pub(crate) use judge::PointsJudge;
