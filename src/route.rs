//! The ways that data can take through a GPU.

/// Fills outputs before a run. As an `f32` it is 3.4e38: finite, and no kernel's right answer.
pub(crate) const POISON: u8 = 0x7f;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "conformance"), allow(dead_code, reason = "only cases take every route"))]
pub(crate) enum Route {
    /// Through buffers, as the device would by default.
    Buffers,
    /// Through buffers, staged in workgroup memory or not, whichever the default is.
    Forced { coalesced: bool },
    /// With the texels in a region of a texture, `margin` texels from its corner.
    Texture { uint: bool, width: u32, margin: u32 },
    /// From one texture to another, through a fragment shader.
    Fragment,
}
