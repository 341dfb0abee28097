//! Compiles `gpu/` once for each wgpu.

#![allow(clippy::duplicate_mod, reason = "one source serves every wgpu version")]

macro_rules! version {
    ($module:ident) => {
        use engine::texture_descriptor;
        pub use gpu::executor::lend;
        use sigmapack_gpu::$module as engine;
    };
}

#[cfg(feature = "wgpu-29")]
#[path = "."]
pub mod wgpu_29 {
    mod gpu;
    version!(wgpu_29);
}

#[cfg(feature = "wgpu-30")]
#[path = "."]
pub mod wgpu_30 {
    mod gpu;
    version!(wgpu_30);
}

#[path = "."]
pub mod wgpu_31 {
    mod gpu;
    version!(wgpu_31);

    pub(crate) use gpu::executor::describe;
}
