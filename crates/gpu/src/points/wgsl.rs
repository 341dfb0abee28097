//! The shaders of a fit: its passes and their order, and the same work as one dispatch.

use super::{PointsCall, Viewpoint};
use crate::kernel::call::{Lanes, Pass, Program};
use crate::shader::Library;
use crate::shader::launch::WORKGROUP;

/// What the CPU's twins share with the shaders. It needs `linalg`.
pub const SOLVE_WGSL: &str = shader_text!("points/solve.wgsl");

const LISTS: &[&str] = &["indices", "sources", "targets", "points", "weights"];

/// Those in `shaders/points/passes.wgsl`, with the ports that each may reach.
const PASSES: [(Lanes, &[&str]); 9] = [
    (Lanes::OneWorkgroup, &[]),
    (Lanes::OneWorkgroup, &[]),
    (Lanes::Items, &["sets", "indices", "sources", "targets", "points", "weights"]),
    (Lanes::Items, &[]),
    (Lanes::Items, LISTS),
    (Lanes::Workgroups, LISTS),
    (Lanes::Items, &[]),
    (Lanes::Items, &[]),
    (Lanes::Items, &["previous", "viewpoint", "viewpoints", "fits", "planes"]),
];

/// How the passes take some items: a wave at a time, so that their scratch memory is bounded.
#[derive(Clone, Copy, Debug)]
pub struct Waves {
    items: u32,
    workgroups: u32,
}

impl Waves {
    /// In a wave.
    pub const MOST_ITEMS: u32 = 1 << 17;
    /// The slots for tasks beyond each set's first, and the most workgroups that take tasks.
    pub const EXTRAS: u32 = 2048;
    /// The passes of a wave, after the one that starts it: three rounds of sums, each with its next step.
    pub const ORDER: [usize; 11] = [2, 3, 4, 5, 6, 4, 5, 7, 4, 5, 8];

    /// On a device that dispatches at most `grid_limit` workgroups.
    pub fn new(count: u32, grid_limit: u32) -> Self {
        let items = count.min(Self::MOST_ITEMS).min(grid_limit.saturating_mul(WORKGROUP as u32));
        Self { items: items.max(1), workgroups: Self::EXTRAS.min(grid_limit) }
    }

    /// For the launch.
    pub fn parameters(self) -> [u32; 2] {
        [self.items, self.workgroups]
    }

    /// Two rows of counters, a slot and a task for each item, and sums and a task for each extra.
    pub fn scratch_bytes(self) -> u64 {
        16 * u64::from(2 + 19 * self.items + 7 * Self::EXTRAS)
    }

    /// That a pass dispatches.
    pub fn workgroups(self, lanes: Lanes) -> u32 {
        match lanes {
            Lanes::Items => self.items.div_ceil(WORKGROUP as u32),
            Lanes::OneWorkgroup => 1,
            Lanes::Workgroups => self.workgroups,
        }
    }

    /// Every pass that so many items need.
    pub fn order(self, count: u32) -> impl Iterator<Item = usize> {
        (0..count.div_ceil(self.items))
            .flat_map(|wave| [usize::from(wave > 0)].into_iter().chain(Self::ORDER))
    }
}

impl PointsCall {
    pub(crate) fn program(self) -> Program {
        let Self { is_plane, fit, .. } = self;
        let kind = format!(
            "const SP_KIND = SpKind({}, {}, SP_IMPL_EPS);\nconst SP_EXTRAS = {}u;\n\
             fn sp_axes(sums: SpSums, sweep: SpSweep, kind: SpKind) -> SpSweep {{ return sp_{}_axes(sums, sweep, kind); }}\n",
            self.point.size() == 2,
            fit.scale,
            Waves::EXTRAS,
            if is_plane { "plane" } else { "fit" },
        );
        let common =
            [Library::Linalg.wgsl(), SOLVE_WGSL, shader_text!("points/rounds.wgsl"), &kind]
                .join("\n");
        let (signature, [set, lists, finish]) =
            (self.signature(), [self.set(), self.lists(), self.finish()]);
        let headed = shader_text!("points/passes.wgsl")
            .split("// ---- ")
            .skip(1)
            .filter_map(|text| text.split_once('\n'));
        let pass = |((name, text), (lanes, ports)): ((&'static str, &str), (Lanes, &[&str]))| {
            let own = [("sets", &set), ("weights", &lists), ("fits", &finish)]
                .into_iter()
                .filter(|(port, _)| ports.contains(port));
            let own = String::from_iter(own.map(|(_, text)| format!("{text}\n")));
            Pass {
                name: name.trim(),
                source: [common.as_str(), shader_text!("points/scratch.wgsl"), &own, text]
                    .join("\n"),
                ports: signature
                    .ports
                    .iter()
                    .map(|port| port.name)
                    .filter(|name| ports.contains(name))
                    .collect(),
                lanes,
            }
        };
        let whole = [&common, &set, &lists, &finish, shader_text!("points/whole.wgsl")].join("\n");
        Program { passes: headed.zip(PASSES).map(pass).collect(), ..Program::new(whole) }
    }

    fn set(self) -> String {
        let starts = if self.has_starts {
            ["sets[2], sets[3], sets[4]", "sets[2], sets[2], sets[4]"][usize::from(self.is_plane)]
        } else {
            ""
        };
        format!("fn sp_set() -> SpSet {{ return SpSet(sets[0], sets[1], vec3u({starts})); }}\n")
    }

    /// The bits of a point, from an array of its words.
    fn in_space(self, words: &str) -> String {
        format!(
            "vec3u({words}[0], {words}[1], {})",
            if self.point.size() == 2 { "0u".into() } else { format!("{words}[2]") }
        )
    }

    /// The sums, and the functions by which they reach the lists.
    fn lists(self) -> String {
        let [source, target] = if self.is_plane { ["points"; 2] } else { ["sources", "targets"] };
        let (weight, weights) = if self.fit.weights {
            ("weights(at)[0]", "weights_length()")
        } else {
            ("0x3f800000u", "0xffffffffu")
        };
        let (member, members) = if self.fit.indices {
            ("indices(at)[0]", "indices_length()")
        } else {
            ("at", "0xffffffffu")
        };
        let point = self.in_space("p");
        format!(
            "{}\nfn sp_member(at: u32) -> u32 {{ return {member}; }}\n\
             fn sp_members() -> u32 {{ return {members}; }}\n\n\
             fn sp_lengths() -> vec3u {{ return vec3u({source}_length(), {target}_length(), {weights}); }}\n\
             fn sp_weight(at: u32) -> u32 {{ return {weight}; }}\n\n\
             fn sp_source(at: u32) -> vec3u {{ let p = {source}(at); return {point}; }}\n\
             fn sp_target(at: u32) -> vec3u {{ let p = {target}(at); return {point}; }}\n",
            shader_text!("points/sums.wgsl"),
        )
    }

    /// Sets the output from the last round's sums.
    fn finish(self) -> String {
        let size = self.point.size();
        let entry = |at: usize| match (at / 3, at % 3) {
            (column, row) if self.fit.previous && column.max(row) < size => {
                format!("bitcast<f32>(previous[{}])", column * size + row)
            }
            (column, row) => format!("{}.0", u8::from(column == row)),
        };
        let eye = |words| format!("vec4f(bitcast<vec3f>({}), 1.0)", self.in_space(words));
        let (solver, last, port, members) = match (self.is_plane, self.viewpoint) {
            (false, _) => (
                "sp_fit",
                format!("mat3x3f({})", Vec::from_iter((0..9).map(entry)).join(", ")),
                "fits",
                &[("rotation", 3), ("rest", 4)][..],
            ),
            (true, Viewpoint::None) => ("sp_plane", "vec4f()".into(), "planes", &[("rows", 3)][..]),
            (true, Viewpoint::One) => {
                ("sp_plane", eye("viewpoint(0u)"), "planes", &[("rows", 3)][..])
            }
            (true, Viewpoint::Each) => {
                ("sp_plane", eye("viewpoints"), "planes", &[("rows", 3)][..])
            }
        };
        let words = members.iter().flat_map(|&(name, rows)| {
            (0..4 * rows)
                .map(move |at| format!("bitcast<u32>(found.{name}[{}][{}])", at / 4, at % 4))
        });
        format!(
            "fn sp_finish(sums: SpSums, sweep: SpSweep) {{\nlet found = {solver}(sums, sweep, SP_KIND, {last});\n\n{port} = array({});\n}}\n",
            Vec::from_iter(words).join(", "),
        )
    }
}
