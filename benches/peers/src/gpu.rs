//! Shaders on resident data. All read and write the same packed arrays.

use std::sync::LazyLock;

use glam::Mat3;
use sigmapack::Kernel;
use sigmapack::linalg::{Layout, Signs};
use sigmapack::shader::Library;
use sigmapack::wgpu_31::{Pipelines, wgpu};
use wgpu::BufferUsages as Usage;
use wgpu::util::DeviceExt;

use crate::contest::Contender;
use crate::contest::svd::{Factors, matrices};

/// 126 MB with the factors.
const COUNT: usize = 1 << 20;
const CHAIN: usize = 16;

const COPY: &str = "fn factors(a: mat3x3f) -> Factors { return Factors(a, a[0], a); }";

/// `WGPU_ADAPTER_NAME` and `WGPU_BACKEND` choose the adapter.
static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
    let adapter = pollster::block_on(adapter).expect("no GPU adapter");
    let info = adapter.get_info();
    eprintln!("adapter: {} ({:?}, {})", info.name, info.device_type, info.driver_info);
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

type Record = Box<dyn Fn(&mut wgpu::ComputePass<'_>)>;

struct Resident {
    a: Vec<Mat3>,
    /// a, u, s and vt.
    buffers: [wgpu::Buffer; 4],
    record: Record,
    repeats: usize,
    chain: usize,
    is_copy: bool,
}

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    let (source, chain) = match name {
        "gpu-svd" => (None, 1),
        "gpu-svd-inline" => (Some(ours()), CHAIN),
        "gpu-wgebra" => (Some(wgebra()), 1),
        "gpu-wgebra-inline" => (Some(wgebra()), CHAIN),
        "gpu-copy" => (Some(COPY.into()), 1),
        _ => return None,
    };
    let (device, a) = (&GPU.0, matrices(COUNT / chain));
    let buffers = [36, 36, 12, 36].map(|size| {
        let contents = &bytemuck::cast_slice(&a)[..size * a.len()];
        let usage = Usage::STORAGE | Usage::COPY_SRC;
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    });
    let record = match source {
        Some(source) => wrapped(&source, chain, &buffers),
        None => {
            let [a, u, s, vt] = buffers.each_ref().map(wgpu::Buffer::as_entire_buffer_binding);
            let kernel = Kernel::svd(Layout::Mat3, Signs::Signed);
            let dispatch =
                Pipelines::new(device).bind(&kernel, COUNT as u32, &[a], &[u, s, vt]).unwrap();
            Box::new(move |pass: &mut wgpu::ComputePass<'_>| dispatch.record(pass))
        }
    };
    // One dispatch on hardware is shorter than the wait for it.
    let repeats = if device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1 } else { 100 };
    Some(Box::new(Resident { a, buffers, record, repeats, chain, is_copy: name == "gpu-copy" }))
}

fn ours() -> String {
    let fields = "fn factors(a: mat3x3f) -> Factors { let f = sp_mat3_svd(a); return Factors(f.u, f.s, f.vt); }";
    [Library::Linalg.wgsl(), fields].concat()
}

fn wgebra() -> String {
    let fields =
        "fn factors(a: mat3x3f) -> Factors { let f = svd(a); return Factors(f.U, f.S, f.Vt); }";
    std::env::var("WGEBRA_WGSL").expect("run scripts/bench-peers") + fields
}

fn wrapped(source: &str, chain: usize, buffers: &[wgpu::Buffer; 4]) -> Record {
    let device = &GPU.0;
    let source = format!("{source}\nconst CHAIN = {chain};\n{}", include_str!("wrapper.wgsl"));
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entry = |binding| wgpu::BindGroupEntry {
        binding,
        resource: buffers[binding as usize].as_entire_binding(),
    };
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[0, 1, 2, 3].map(entry),
    });
    Box::new(move |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups((COUNT / chain / 64) as u32, 1, 1);
    })
}

fn submit(record: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let (device, queue) = &*GPU;
    let mut encoder = device.create_command_encoder(&Default::default());
    record(&mut encoder);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

fn read<T: bytemuck::Pod>(buffer: &wgpu::Buffer) -> Vec<T> {
    let (size, usage) = (buffer.size(), Usage::MAP_READ | Usage::COPY_DST);
    let copy = GPU.0.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    submit(|encoder| {
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, size);
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
    });
    bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).unwrap()[..])
}

impl Contender for Resident {
    fn run(&mut self) -> usize {
        submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            (0..self.repeats).for_each(|_| (self.record)(&mut pass));
        });
        self.repeats * self.chain * self.a.len()
    }

    fn worst_error(&self) -> f64 {
        let [_, u, s, vt] = &self.buffers;
        let factors = Factors { u: read(u), s: read(s), vt: read(vt) };
        if self.is_copy {
            let values = factors.s.iter().zip(&self.a).all(|(s, a)| *s == a.x_axis);
            let same = values && factors.u == self.a && factors.vt == self.a;
            return if same { 0.0 } else { f64::INFINITY };
        }
        factors.worst_residual(&self.a)
    }
}
