//! Finds adapters and opens them.

use wgpu31 as wgpu;

use super::device::Device;
use super::info::Info;
use crate::versions::wgpu_31::{describe, lend};
use sigmapack_gpu::{ErrorKind, Result};

const REMEDY: &str = "install a GPU driver, or Mesa's software drivers \
    (Debian, Ubuntu: apt-get install mesa-vulkan-drivers libvulkan1)";

/// A GPU or software driver that can run compute shaders, not yet opened.
#[derive(Clone, Debug)]
pub struct Adapter {
    adapter: wgpu::Adapter,
    info: Info,
}

impl Adapter {
    /// The adapters that `query` matches, best first: all of them for `gpu`, those of a backend
    /// for its name, and otherwise those with `query` in their [`Info`], in any letter case.
    ///
    /// wgpu's environment variables, such as `WGPU_BACKEND`, apply.
    ///
    /// # Errors
    /// If none matches. The message lists those that there are, or says how to get one.
    #[cfg(not(target_family = "wasm"))]
    pub fn find(query: &str) -> Result<Vec<Self>> {
        pollster::block_on(Self::find_async(query))
    }

    /// Finds the adapters that `find` does, without blocking.
    pub async fn find_async(query: &str) -> Result<Vec<Self>> {
        Self::find_among(wgpu::Backends::all(), query).await
    }

    /// As `find_async`, but GL is loaded only if no other backend has a match. Mesa's GL makes its LLVM's
    /// symbols global, and a program that then loads another LLVM, as PyTorch does, crashes.
    pub(crate) async fn find_sparingly(query: &str) -> Result<Vec<Self>> {
        match Self::find_among(!wgpu::Backends::GL, query).await {
            Err(_) => Self::find_async(query).await,
            found => found,
        }
    }

    async fn find_among(backends: wgpu::Backends, query: &str) -> Result<Vec<Self>> {
        let (found, others): (Vec<_>, Vec<_>) =
            Self::all(backends).await.into_iter().partition(|adapter| adapter.info.matches(query));
        if !found.is_empty() {
            return Ok(found);
        }
        let others: Vec<_> = others.iter().map(|adapter| adapter.info.to_string()).collect();
        Err(ErrorKind::NoAdapter.because(if others.is_empty() {
            format!("no GPU adapter was found: {REMEDY}")
        } else {
            format!("no adapter matches `{query}`; there are: {}", others.join("; "))
        }))
    }

    async fn all(backends: wgpu::Backends) -> Vec<Self> {
        let defaults = wgpu::InstanceDescriptor {
            // A debug build would otherwise ask for validation layers, and run other code.
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let mut descriptor = defaults.with_env();
        descriptor.backends &= backends;
        let instance = wgpu::Instance::new(descriptor);
        let computes = |adapter: &wgpu::Adapter| {
            let flags = adapter.get_downlevel_capabilities().flags;
            flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        };
        let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await.into_iter();
        let mut all: Vec<_> = adapters
            .filter(computes)
            .map(|adapter| Self {
                info: with_vulkan_details(describe(&adapter.get_info()), &adapter),
                adapter,
            })
            .collect();
        all.sort_by_key(|adapter| (adapter.info.kind, adapter.info.backend == "gl"));
        all
    }

    /// What it is.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Opens a device with the adapter's own limits and no optional feature.
    ///
    /// # Errors
    /// If the driver refuses.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(&self) -> Result<Device> {
        pollster::block_on(self.open_async())
    }

    /// Opens the adapter, without blocking.
    pub async fn open_async(&self) -> Result<Device> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("sigmapack"),
            required_limits: self.adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = self.adapter.request_device(&descriptor).await.map_err(|error| {
            ErrorKind::Device.because(format!("cannot open {}: {error}", self.info))
        })?;
        Ok(Device { info: self.info.clone(), ..lend(&device, &queue) })
    }
}

/// A bug report needs them, and wgpu has no safe way to ask.
#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
#[expect(unsafe_code)]
fn with_vulkan_details(info: Info, adapter: &wgpu::Adapter) -> Info {
    // SAFETY: this only reads properties that wgpu has stored. It calls no driver, and destroys nothing.
    let Some(raw) = (unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }) else { return info };
    let device = raw.physical_device_capabilities();
    let version = device.properties().api_version;
    Info {
        api_version: Some(format!(
            "{}.{}.{}",
            version >> 22 & 0x7f,
            version >> 12 & 0x3ff,
            version & 0xfff
        )),
        is_robust: device.supports_extension(c"VK_EXT_robustness2"),
        ..info
    }
}

#[cfg(not(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd")))]
fn with_vulkan_details(info: Info, _: &wgpu::Adapter) -> Info {
    info
}

impl Device {
    /// The CPU for `cpu`, and otherwise the best adapter that [`Adapter::find`] gives for `query`.
    /// GL is tried only if no other backend has a match.
    ///
    /// # Errors
    /// If `query` is empty, no adapter matches, or it cannot be opened.
    #[cfg(not(target_family = "wasm"))]
    pub fn select(query: &str) -> Result<Self> {
        pollster::block_on(Self::select_async(query))
    }

    /// Opens the device that `select` would, without blocking.
    pub async fn select_async(query: &str) -> Result<Self> {
        if query.trim().is_empty() {
            let cause = "the device's name is empty: give cpu, gpu, or part of an adapter's name";
            return Err(ErrorKind::Argument.because(cause));
        }
        if query.eq_ignore_ascii_case("cpu") {
            return Ok(Self::cpu());
        }
        Adapter::find_sparingly(query).await?[0].open_async().await
    }
}
