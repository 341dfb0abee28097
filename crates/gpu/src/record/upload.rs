//! Puts a packed image on the device.

use super::{texture_descriptor, wgpu};
use crate::codec::PackedImage;
use crate::error::{ErrorKind, Result};

/// Makes an `Rgba8Unorm` texture of `image`, and queues its texels. It has one mip level, and can be bound and copied.
///
/// # Errors
/// If the image is larger than the device allows, or its texels do not fill it.
pub fn create_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &PackedImage,
) -> Result<wgpu::Texture> {
    let (&PackedImage { width, height, .. }, limit) =
        (image, device.limits().max_texture_dimension_2d);
    if width.max(height) > limit {
        let cause =
            format!("the image is {width}x{height}, and this device's textures end at {limit}");
        return Err(ErrorKind::Limit.because(cause));
    }
    if image.texels.is_empty() || image.texels.len() as u64 != u64::from(width) * u64::from(height)
    {
        let cause = format!("the image is {width}x{height}, and has {} texels", image.texels.len());
        return Err(ErrorKind::Length.because(cause));
    }
    use wgpu::TextureUsages as Usage;
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let usage = Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::COPY_SRC;
    let texture =
        device.create_texture(&texture_descriptor(size, wgpu::TextureFormat::Rgba8Unorm, usage));
    let rows = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(4 * width),
        rows_per_image: None,
    };
    queue.write_texture(texture.as_image_copy(), image.texels.as_flattened(), rows, size);
    Ok(texture)
}
