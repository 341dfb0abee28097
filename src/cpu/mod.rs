//! Jobs: a kernel with its slices, run and verified on the CPU.

mod driver;
mod element;
mod gather;
pub(crate) mod job;
pub(crate) mod part;
mod planes;
pub(crate) mod rounds;
mod slices;
pub(crate) mod trial;
pub(crate) mod verdict;
mod verify;
