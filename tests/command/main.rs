//! The `sigmapack` command, run as a user would. `python/tests` checks its files against NumPy.

mod codec;
mod conform;
mod losses;
mod matrices;
mod normalize;
mod output;
mod shader;
mod shell;
mod tables;
mod transforms;
