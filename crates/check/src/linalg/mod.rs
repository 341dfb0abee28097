//! What judges matrix results, and the inputs that they are judged on.

pub(crate) mod cases;
mod checks;
mod eigen;
mod families;
mod gradients;
mod inverse;
mod judge;
pub(crate) mod matrix;
#[cfg(test)]
mod noisy;
pub(crate) mod reference;
mod rotation;
mod strain;
pub(crate) mod subject;
mod svd;
mod tensors;
#[cfg(test)]
mod tests;
mod transform;
pub(crate) mod twist;
pub(crate) mod wider;

pub(crate) use judge::MatrixJudge;
