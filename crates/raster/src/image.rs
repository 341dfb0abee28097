//! The ways that codes lie in pixels.

use std::fmt;
use std::str::FromStr;

use sigmapack_gpu::{Error, Result, by_name};

/// How codes lie in pixels. It displays and parses as a name such as `terrain-rgb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Image {
    /// Two codes in a pixel.
    #[default]
    Rgba,
    /// One code as (high, low, 0); or the high bytes of two, above their low bytes.
    Opaque,
    /// One code as a 16-bit grey.
    Gray16,
    /// Mapbox's heights, in 24 bits.
    TerrainRgb,
    /// Mapzen's heights, in 24 bits.
    Terrarium,
    /// A wind map: two codes of 8 bits, in red and green.
    Rg8,
    /// One code of 24 bits, with any base and step.
    Rgb24,
}

/// No real height comes near the top of 24 bits, so in our older files it stands for NaN.
const NO_HEIGHT: u32 = 0xff_ffff;

impl Image {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Rgba,
        Self::Opaque,
        Self::Gray16,
        Self::TerrainRgb,
        Self::Terrarium,
        Self::Rg8,
        Self::Rgb24,
    ];

    /// The top code, if its codes follow a [`Scale`](super::Scale).
    pub(super) fn scaled_up_to(self) -> Option<u32> {
        match self {
            Self::Rg8 => Some(0xff),
            Self::Rgb24 => Some(0xff_ffff),
            _ => None,
        }
    }

    pub(super) fn is_terrain(self) -> bool {
        matches!(self, Self::TerrainRgb | Self::Terrarium)
    }

    /// Of a terrain image: a height's code, clipped.
    pub(super) fn code_of(self, height: f64) -> u32 {
        let code = match self {
            Self::TerrainRgb => ((height + 10_000.0) / 0.1).round_ties_even(),
            _ => (height * 256.0).floor() + 8_388_608.0,
        };
        if height.is_nan() { NO_HEIGHT } else { (code as u32).min(NO_HEIGHT - 1) }
    }

    pub(super) fn height_of(self, code: u32) -> f64 {
        match self {
            _ if code == NO_HEIGHT => f64::NAN,
            Self::TerrainRgb => (f64::from(code) - 100_000.0) / 10.0,
            _ => f64::from(code) / 256.0 - 32_768.0,
        }
    }

    pub(super) fn other_terrain(self) -> Self {
        if self == Self::Terrarium { Self::TerrainRgb } else { Self::Terrarium }
    }

    /// Those that every reader takes for heights. In Terrarium, a red of zero is a gap.
    pub(super) fn heights(self) -> std::ops::RangeInclusive<f64> {
        self.height_of(if self == Self::Terrarium { 1 << 16 } else { 0 })
            ..=self.height_of(NO_HEIGHT - 1)
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["rgba", "opaque", "gray16", "terrain-rgb", "terrarium", "rg8", "rgb24"]
                [*self as usize],
        )
    }
}

impl FromStr for Image {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("image", Self::ALL, name)
    }
}
