//! A region of a part on the device, and the copies to and from it.

use std::num::NonZeroU64;

use super::wgpu;

const TEXEL_BYTES: u32 = 4;

pub(super) enum Array {
    /// Strips of `bytes` each, one every `pitch`.
    Buffer {
        buffer: wgpu::Buffer,
        bytes: usize,
        strips: usize,
        pitch: usize,
    },
    Texels {
        texture: wgpu::Texture,
        margin: u32,
        size: wgpu::Extent3d,
    },
}

/// How an array lies in the readback buffer. A strip is one row.
pub(super) struct Rows {
    pub bytes: usize,
    pub stride: usize,
    pub count: usize,
}

impl Rows {
    pub fn padded_bytes(&self) -> usize {
        self.stride * self.count
    }
}

impl Array {
    pub fn binding(&self) -> Option<wgpu::BufferBinding<'_>> {
        match self {
            // No longer than its contents, since a list fills its binding.
            &Self::Buffer { ref buffer, bytes, strips, pitch } => Some(wgpu::BufferBinding {
                buffer,
                offset: 0,
                size: NonZeroU64::new(((strips - 1) * pitch + bytes) as u64),
            }),
            Self::Texels { .. } => None,
        }
    }

    pub fn rows(&self) -> Rows {
        let (bytes, count) = match self {
            Self::Buffer { bytes, strips, .. } => (*bytes, *strips),
            Self::Texels { size, .. } => {
                ((size.width * TEXEL_BYTES) as usize, size.height as usize)
            }
        };
        let stride = bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        Rows { bytes, stride, count }
    }

    /// Pads each strip with zeros to a whole word or row.
    pub fn write<'a>(&self, queue: &wgpu::Queue, strips: impl Iterator<Item = &'a [u8]>) {
        let row = self.rows().bytes;
        for (strip, mut data) in strips.map(std::borrow::Cow::from).enumerate() {
            let length = data.len().next_multiple_of(row);
            if data.len() < length {
                data.to_mut().resize(length, 0);
            }
            match self {
                Self::Buffer { buffer, pitch, .. } => {
                    queue.write_buffer(buffer, (strip * pitch) as u64, &data);
                }
                Self::Texels { texture, margin, size } => {
                    queue.write_texture(corner(texture, *margin), &data, layout(0, row), *size);
                }
            }
        }
    }

    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Buffer, offset: u64) {
        match self {
            Self::Buffer { buffer, bytes, strips, pitch } => {
                for strip in 0..*strips {
                    let [from, to] = [*pitch, self.rows().stride].map(|step| (strip * step) as u64);
                    encoder.copy_buffer_to_buffer(buffer, from, target, offset + to, *bytes as u64);
                }
            }
            Self::Texels { texture, margin, size } => {
                let layout = layout(offset, self.rows().stride);
                let target = wgpu::TexelCopyBufferInfo { buffer: target, layout };
                encoder.copy_texture_to_buffer(corner(texture, *margin), target, *size);
            }
        }
    }
}

fn corner(texture: &wgpu::Texture, margin: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: margin, y: margin, z: 0 };
    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
}

fn layout(offset: u64, stride: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride as u32), rows_per_image: None }
}
