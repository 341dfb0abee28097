//! Runs the headless layer's work on this version of wgpu, with every failure as an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use futures_channel::oneshot;

use super::staging::Stager;
use super::wgpu;
use crate::device::Device;
use crate::executor::{Collect, Executor, Pending, Work};
use crate::info::{Info, Kind};
use sigmapack_gpu::{Error, ErrorKind, Result};

/// Makes a headless [`Device`] of your own wgpu device, to run slices or conformance on it.
///
/// Unlike [`Pipelines`](super::Pipelines), it submits to `queue` and polls `device`.
pub fn lend(device: &wgpu::Device, queue: &wgpu::Queue) -> Device {
    let info = describe(&device.adapter_info());
    let exclusive = device.adapter_info().backend == wgpu::Backend::Gl;
    #[cfg_attr(target_family = "wasm", expect(clippy::arc_with_non_send_sync))]
    let gpu = Arc::new(Gpu { stager: Stager::new(device, queue), exclusive });
    Device::with_executor(info, gpu)
}

pub(crate) fn describe(info: &wgpu::AdapterInfo) -> Info {
    Info {
        name: if info.name.is_empty() { "unnamed adapter".into() } else { info.name.clone() },
        backend: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        kind: match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Kind::DiscreteGpu,
            wgpu::DeviceType::IntegratedGpu => Kind::IntegratedGpu,
            wgpu::DeviceType::Cpu => Kind::Software,
            _ => Kind::OtherGpu,
        },
        vendor_id: info.vendor,
        device_id: info.device,
        is_robust: false,
        // GL's version string starts with the number, or with "OpenGL ES" and then that.
        api_version: (info.backend == wgpu::Backend::Gl).then(|| {
            let words = info.driver_info.split_whitespace().filter(|word| *word != "OpenGL");
            Vec::from_iter(words.take(1 + usize::from(info.driver_info.starts_with("OpenGL ES"))))
                .join(" ")
        }),
    }
}

struct Gpu {
    stager: Stager,
    /// wgpu's GL backend panics if a thread waits long for a context that another one holds.
    exclusive: bool,
}

impl Gpu {
    /// Calls into wgpu, which reports some losses of a device only by a panic.
    fn enter<T>(&self, call: impl FnOnce(&Stager) -> Result<T>) -> Result<T> {
        static GL_CONTEXT: Mutex<()> = Mutex::new(());
        let _turn =
            self.exclusive.then(|| GL_CONTEXT.lock().unwrap_or_else(PoisonError::into_inner));
        catch_unwind(AssertUnwindSafe(|| call(&self.stager))).unwrap_or_else(|panic| {
            Err(failed(panic.downcast_ref::<String>().map_or("wgpu panicked", String::as_str)))
        })
    }

    /// Drives the device until the work submitted so far is done.
    #[cfg(not(target_family = "wasm"))]
    fn wait(&self) -> Result<()> {
        let done = wgpu::PollType::wait_indefinitely();
        self.enter(|stager| stager.device.poll(done).map(drop).map_err(failed))
    }
}

/// Waits on another thread, so that no caller's executor is blocked.
#[cfg(not(target_family = "wasm"))]
fn drive(gpu: Arc<Gpu>) -> impl Future<Output = Result<()>> {
    let (sender, receiver) = oneshot::channel();
    let waiter = std::thread::Builder::new().spawn(move || {
        let waited = gpu.wait();
        // Were this the last handle, the driver would be torn down while the process exits.
        drop(gpu);
        sender.send(waited)
    });
    async {
        waiter.map_err(failed)?;
        receiver.await.map_err(failed)?
    }
}

/// A browser drives its devices itself.
#[cfg(target_family = "wasm")]
async fn drive(_: Arc<Gpu>) -> Result<()> {
    Ok(())
}

impl Executor for Arc<Gpu> {
    fn capacity(&self, work: &Work<'_>) -> usize {
        self.stager.capacity(work)
    }

    fn longest_list(&self) -> usize {
        self.stager.longest_list()
    }

    fn start(&self, work: &Work<'_>) -> Pending {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let (sender, mapping) = oneshot::channel();
        let device = &self.stager.device;
        let [outer, middle, inner] =
            [Validation, OutOfMemory, Internal].map(|filter| device.push_error_scope(filter));
        let submitted = self.enter(|stager| {
            let staged = stager.stage(work)?;
            let readback = stager.submit(&staged);
            readback.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
            Ok((staged, readback))
        });
        let scopes = [inner.pop(), middle.pop(), outer.pop()];
        let (gpu, driven) = (self.clone(), drive(self.clone()));
        Box::pin(async move {
            let driven = driven.await;
            for scope in scopes {
                scope.await.map_or(Ok(()), |error| Err(failed(error)))?;
            }
            let (staged, readback) = submitted?;
            driven?;
            mapping.await.map_err(failed)?.map_err(|_| failed("it was lost"))?;
            let collect: Collect =
                Box::new(move |part| gpu.enter(|stager| stager.collect(staged, readback, part)));
            Ok(collect)
        })
    }

    #[cfg(not(target_family = "wasm"))]
    fn resident(&self, work: &Work<'_>) -> Result<crate::executor::Repeat<'_>> {
        let staged = self.enter(|stager| stager.stage(work))?;
        Ok(Box::new(move |repeats| {
            self.enter(|stager| {
                stager.submit_resident(&staged, repeats);
                Ok(())
            })?;
            self.wait()
        }))
    }

    #[cfg(not(target_family = "wasm"))]
    fn resident_copy(&self, bytes: u64) -> Result<crate::executor::Repeat<'_>> {
        let buffers = self.enter(|stager| Ok([(); 2].map(|()| stager.storage_buffer(bytes))))?;
        Ok(Box::new(move |repeats| {
            self.enter(|stager| {
                let mut encoder = stager.device.create_command_encoder(&Default::default());
                (0..repeats).for_each(|_| {
                    encoder.copy_buffer_to_buffer(&buffers[0], 0, &buffers[1], 0, bytes)
                });
                stager.queue.submit([encoder.finish()]);
                Ok(())
            })?;
            self.wait()
        }))
    }

    #[cfg(not(target_family = "wasm"))]
    fn run_shader(&self, shader: &crate::executor::Shader<'_>) -> Result<Vec<Vec<u8>>> {
        self.enter(|Stager { device, queue, .. }| {
            let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
            let readbacks = super::own_shader::submit(device, queue, shader);
            pollster::block_on(scope.pop()).map_or(Ok(()), |error| Err(failed(error)))?;
            let timeout = Some(std::time::Duration::from_secs(60));
            device
                .poll(wgpu::PollType::Wait { submission_index: None, timeout })
                .map_err(failed)?;
            readbacks.iter().map(super::own_shader::Readback::bytes).collect()
        })
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    ErrorKind::Device.because(format!("the device failed: {}", cause.to_string().trim()))
}
