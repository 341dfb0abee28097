//! What a device is.

use std::fmt;

use sigmapack_cpu::Level;

/// The sort of a device, fastest first among adapters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A GPU with its own memory.
    DiscreteGpu,
    /// A GPU that shares the CPU's memory.
    IntegratedGpu,
    /// A virtual GPU, or one that does not say what it is.
    OtherGpu,
    /// A driver that runs shaders on the CPU.
    Software,
    /// The SIMD twins, with no driver.
    Cpu,
}

/// A device's identity. It displays as `NAME on BACKEND (DRIVER)`, which selects it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The name that its driver gives, or `CPU`.
    pub name: String,
    /// `vulkan`, `metal`, `dx12`, `gl` or `webgpu`; for the CPU, the instruction set in use.
    pub backend: String,
    /// The driver and its version. It may be empty.
    pub driver: String,
    /// What sort of device it is.
    pub kind: Kind,
    /// Its maker's PCI id, such as `0x10de`, or zero if it tells none.
    pub vendor_id: u32,
    /// The maker's id for the model, or zero.
    pub device_id: u32,
    /// The version of Vulkan or GL that the driver has. Other back ends tell none, and nor does a lent Vulkan device.
    pub api_version: Option<String>,
    /// Whether a Vulkan driver tests bounds itself, so that wgpu adds no tests to shaders.
    #[doc(hidden)]
    pub is_robust: bool,
}

impl Info {
    pub(crate) fn cpu() -> Self {
        let backend = match Level::new() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4_2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(_) => "wasmsimd128",
            _ => "fallback",
        };
        Self {
            name: "CPU".into(),
            backend: backend.into(),
            driver: String::new(),
            kind: Kind::Cpu,
            vendor_id: 0,
            device_id: 0,
            api_version: None,
            is_robust: false,
        }
    }

    /// Whether `query` is `gpu`, this backend, or part of the displayed text, in any letter case.
    #[doc(hidden)]
    pub fn matches(&self, query: &str) -> bool {
        match query.to_lowercase().as_str() {
            "gpu" => self.kind != Kind::Cpu,
            // As a part of a name, `gl` would find every adapter from Google.
            backend @ ("vulkan" | "metal" | "dx12" | "gl" | "webgpu") => self.backend == backend,
            // Mesa's Vulkan driver for CPUs calls itself by the name of the GL one.
            "lavapipe" => self.backend == "vulkan" && self.name.starts_with("llvmpipe"),
            part => self.to_string().to_lowercase().contains(part),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.backend)?;
        if self.driver.is_empty() { Ok(()) } else { write!(f, " ({})", self.driver) }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DiscreteGpu => "discrete GPU",
            Self::IntegratedGpu => "integrated GPU",
            Self::OtherGpu => "GPU",
            Self::Software => "software adapter",
            Self::Cpu => "SIMD twin",
        })
    }
}
