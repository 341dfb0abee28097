//! The uniform that tells a dispatch its size: `SpLaunch` in `shaders/entry/launch.wgsl`.

use super::interface::Interface;
use crate::kernel::call::Program;
use crate::points::Waves;

/// The invocations in a workgroup.
pub const WORKGROUP: usize = 64;

pub const LAUNCH_WGSL: &str = shader_text!("entry/launch.wgsl");

#[derive(Clone, Copy, Debug, Default)]
pub struct Launch {
    /// The number of items, or the most that there can be.
    pub count: u32,
    pub origin: [u32; 2],
    pub width: u32,
    /// Of a texture's region: its layer or slice, and the texels in it.
    pub layer: u32,
    pub texels: u32,
    pub parameters: [u32; 2],
    /// Which word of the bound range holds a count that lives on the GPU.
    pub count_word: u32,
    pub group_items: u32,
    /// The most workgroups that the device allows in one dimension.
    pub grid_limit: u32,
}

impl Launch {
    /// A program's data follows these.
    pub const BYTES: u64 = 64;

    /// The bytes at which the parameters lie.
    pub const PARAMETERS: [u64; 2] = [28, 52];

    /// Completes a launch that has its count, its limit and any region.
    #[must_use]
    pub fn of(self, program: &Program, interface: &Interface) -> Self {
        let (parameters, group_items) = match program.passes[..] {
            [] => {
                (program.parameter_words(), (WORKGROUP * interface.items_per_invocation()) as u32)
            }
            _ => (self.waves().parameters(), u32::MAX),
        };
        Self { parameters, group_items, ..self }
    }

    /// For a program that has passes.
    pub fn waves(&self) -> Waves {
        Waves::new(self.count, self.grid_limit)
    }

    /// The whole uniform.
    pub fn contents(&self, program: &Program) -> Vec<u8> {
        bytemuck::cast_slice(&[&self.words()[..], &program.data].concat()).into()
    }

    /// Workgroups in equal rows, so that fewer than one for each row is spare.
    pub fn grid(&self) -> [u32; 2] {
        let groups = self.count.div_ceil(self.group_items);
        let rows = groups.div_ceil(self.grid_limit).max(1);
        [groups.div_ceil(rows), rows]
    }

    pub fn words(&self) -> [[u32; 4]; 4] {
        let [columns, rows] = self.grid();
        [
            [columns, rows, 1, self.count],
            [self.origin[0], self.origin[1], self.width, self.parameters[0]],
            [0, self.count, self.count_word, self.group_items],
            [self.grid_limit, self.parameters[1], self.layer, self.texels],
        ]
    }
}
