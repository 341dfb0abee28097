//! What judges matrix results, and the inputs that they are judged on.

pub(crate) mod cases;
mod checks;
mod derivative;
mod families;
mod gradients;
mod inverse;
mod judge;
mod matrix;
#[cfg(test)]
mod noisy;
mod reference;
mod subject;
mod tensors;
#[cfg(test)]
mod tests;
mod transform;
mod wider;

pub(crate) use judge::MatrixJudge;
