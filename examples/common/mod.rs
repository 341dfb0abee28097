//! What an engine would have already: a device, readback, and a picture to draw on.

#![allow(dead_code, reason = "each example uses a part")]

pub mod lockstep;

use std::error::Error;

use sigmapack::wgpu_31::wgpu;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        println!("on {}", adapter.get_info().name);
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { device, queue })
    }

    pub fn shader(&self, parts: &[&str]) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(parts.concat().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    pub fn storage<T: bytemuck::Pod>(&self, items: &[T]) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        use wgpu::util::{BufferInitDescriptor, DeviceExt};
        let usage = Usage::STORAGE | Usage::UNIFORM | Usage::COPY_SRC | Usage::COPY_DST;
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// A texture to draw to, and then to read.
    pub fn target(&self, width: u32, height: u32) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    /// The pipeline of a shader that covers such a target with one triangle. It does not blend, which
    /// would ruin packed numbers.
    pub fn covering(&self, parts: &[&str]) -> wgpu::RenderPipeline {
        let module = &self.shader(parts);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::TextureFormat::Rgba8Unorm.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Of a target whose width is a multiple of 64.
    pub fn picture(&self, target: &wgpu::Texture) -> Result<Picture> {
        let buffer = &self.storage(&vec![0u32; (target.width() * target.height()) as usize]);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * target.width()),
            ..Default::default()
        };
        let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
        self.submit(|encoder| {
            encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size())
        });
        let pixels = self
            .read::<[u8; 4]>(buffer)?
            .into_iter()
            .map(|[r, g, b, _]| [r, g, b].map(f32::from).into());
        Ok(Picture { width: target.width() as usize, pixels: pixels.collect() })
    }

    pub fn group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: buffer.size(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, buffer.size()));
        copy.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..)?[..]))
    }
}

/// Draws one `instance` with a pipeline of `Gpu::covering`.
pub fn cover(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
    view: &wgpu::TextureView,
    instance: u32,
) {
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, instance..instance + 1);
}

pub struct Picture {
    width: usize,
    pub pixels: Vec<glam::Vec3>,
}

impl Picture {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![glam::Vec3::new(16.0, 20.0, 32.0); width * height] }
    }

    /// Points outside the picture are dropped.
    pub fn blend(&mut self, at: glam::Vec2, color: [u8; 3], opacity: f32) {
        if at.min_element() >= 0.0
            && at.x < self.width as f32
            && let Some(pixel) = self.pixels.get_mut(at.y as usize * self.width + at.x as usize)
        {
            *pixel = pixel.lerp(color.map(f32::from).into(), opacity);
        }
    }

    pub fn save(&self, path: &str) -> Result {
        let (width, height) = (self.width as u32, (self.pixels.len() / self.width) as u32);
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let bytes: Vec<_> =
            self.pixels.iter().flat_map(|p| p.to_array().map(|c| c as u8)).collect();
        encoder.write_header()?.write_image_data(&bytes)?;
        println!("wrote {path}");
        Ok(())
    }
}
