//! What judges matrix results, and the inputs that they are judged on.

pub(super) mod families;
pub(super) mod inverse;
pub(super) mod matrix;
pub(super) mod reference;
pub(super) mod subject;
pub(super) mod transform;
pub(super) mod wider;
