//! The ways that data can take through a GPU.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Through buffers, as the device would by default.
    Buffers,
    /// Through buffers, staged in workgroup memory or not, whichever the default is.
    Forced { coalesced: bool },
    /// With the texels in a region of a texture, `margin` texels from its corner.
    Texture { uint: bool, width: u32, margin: u32 },
    /// From one texture to another, through a fragment shader.
    Fragment,
}

impl Route {
    /// The width and margin with which it lays items out in a texture, if it has one.
    pub fn fold(self) -> Option<(u32, u32)> {
        match self {
            Self::Buffers | Self::Forced { .. } => None,
            Self::Texture { width, margin, .. } => Some((width, margin)),
            Self::Fragment => Some((512, 0)),
        }
    }
}
