//! What matrix results are judged by, and on.

pub(super) mod families;
pub(super) mod reference;
pub(super) mod subject;
