//! The `sigmapack` command, run as a user would. `python/tests` checks its files against NumPy.

mod codec;
mod conform;
mod defaults;
mod library;
mod matrices;
mod normalize;
mod output;
mod rasters;
mod shader;
mod shell;
mod tables;
mod transforms;
