//! The kernels of fitted ranges, and their cases.

use bytemuck::{cast, pod_read_unaligned as read};
use fearless_simd::Level;

use super::Fit;
use super::cases::{ROUTES, every_code};
use super::kernel::{PAIRS, TEXELS};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::case::{Case, bytes};
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::Signature;
use crate::shader::library::Library;

impl Kernel {
    /// As [`pack`](Self::pack), with each half of a texel fitted to a range. Every device gives the
    /// codes of [`Fit::encode`]. The ranges are compiled into the shader.
    pub fn pack_fitted(fits: [Fit; 2]) -> Self {
        Self::new(Pack(fits))
    }

    /// Its inverse, in `f32`: within 4 eps of the largest value that a code can have.
    pub fn unpack_fitted(fits: [Fit; 2]) -> Self {
        Self::new(Unpack(fits))
    }
}

fn name(fits: [Fit; 2]) -> String {
    fits.map(|fit| format!("{}:{}:{:.3e}", fit.range().start(), fit.range().end(), fit.step()))
        .join(",")
}

/// The twins: `convert` takes each half of an item, with its fit.
fn by_halves<const FROM: usize, const TO: usize>(
    fits: [Fit; 2],
    convert: impl Fn(Fit, [u8; FROM]) -> [u8; TO] + 'static,
) -> Option<Twin<'static>> {
    Some(Twin::Items(Box::new(move |inputs, outputs| {
        for (at, (from, to)) in
            inputs[0].as_chunks().0.iter().zip(outputs[0].as_chunks_mut().0).enumerate()
        {
            *to = convert(fits[at % 2], *from);
        }
    })))
}

struct Pack([Fit; 2]);

/// As the `Fit` of `pack_fitted.wgsl`.
fn wgsl(fit: Fit) -> String {
    let (low, high) = fit.range().into_inner();
    let lowest = if f64::from(low as f32) < low { (low as f32).next_up() } else { low as f32 };
    let highest =
        if f64::from(high as f32) > high { (high as f32).next_down() } else { high as f32 };
    let [lowest, highest] = [lowest, highest]
        .map(|end| end.to_bits() ^ if end.is_sign_negative() { !0 } else { 1 << 31 });
    let [start, step] = [fit.start(), fit.in_units(fit.step())]
        .map(|n| format!("vec2u({}u, {}u)", n as u32, (n >> 32) as u32));
    format!(
        "Fit({lowest}u, {highest}u, {}u, {}u, {}, {start}, {step})",
        fit.last,
        fit.encode(f64::NAN),
        fit.unit_exponent()
    )
}

impl Description for Pack {
    fn id(&self) -> String {
        format!("pack-fitted/{}", name(self.0))
    }

    fn signature(&self) -> Signature {
        Signature::new([PAIRS], [TEXELS])
    }

    fn program(&self) -> Program {
        let ([first, second], entry) =
            (self.0.map(wgsl), include_str!("../../shaders/entry/pack_fitted.wgsl"));
        let source = format!(
            "{}\n{entry}const FIRST = {first};\nconst SECOND = {second};\n",
            Library::Codec.wgsl()
        );
        Program { source, parameter: None }
    }

    fn twin(&self, _: Level) -> Option<Twin<'_>> {
        by_halves(self.0, |fit, value| fit.encode(f32::from_ne_bytes(value).into()).to_be_bytes())
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        errors[0] = f64::from(self.expected(inputs).as_deref() != Some(outputs[0]));
    }

    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        let code = |(fit, value): (&Fit, f32)| match f64::from(value)
            .clamp(*fit.range().start(), *fit.range().end())
        {
            value if value.is_nan() => {
                if fit.has_nodata() {
                    u16::MAX
                } else {
                    0
                }
            }
            value => fit.exact_code(value) as u16,
        };
        Some(
            self.0
                .iter()
                .zip(read::<[f32; 2]>(inputs[0]))
                .map(code)
                .flat_map(u16::to_be_bytes)
                .collect(),
        )
    }
}

struct Unpack([Fit; 2]);

impl Description for Unpack {
    fn id(&self) -> String {
        format!("unpack-fitted/{}", name(self.0))
    }

    fn signature(&self) -> Signature {
        Signature::new([TEXELS], [PAIRS])
    }

    fn program(&self) -> Program {
        let both = |number: fn(Fit) -> String| self.0.map(number).join(", ");
        let source = format!(
            "{}\nconst RASTER = SpRaster(vec2f({}), vec2f({}), vec2u({}), SP_RGBA_IMAGE);\n{}",
            Library::Codec.wgsl(),
            both(|fit| format!("{:e}", *fit.range().start() as f32)),
            both(|fit| format!("{:e}", fit.step() as f32)),
            both(|fit| (65536 - u32::from(fit.has_nodata())).to_string()),
            include_str!("../../shaders/entry/unpack_fitted.wgsl"),
        );
        Program { source, parameter: None }
    }

    fn twin(&self, _: Level) -> Option<Twin<'_>> {
        by_halves(self.0, |fit, code| (fit.decode(u16::from_be_bytes(code)) as f32).to_ne_bytes())
    }

    fn bounds(&self) -> Vec<Bound> {
        vec![Bound::eps("values", 4.0)]
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        let (codes, values): ([[u8; 2]; 2], [f32; 2]) = (read(inputs[0]), read(outputs[0]));
        for ((fit, code), value) in self.0.iter().zip(codes.map(u16::from_be_bytes)).zip(values) {
            let (right, largest) =
                (fit.decode(code), fit.decode(0).abs().max(fit.decode(u16::MAX - 1).abs()));
            let error = match right.is_nan() == value.is_nan() {
                true => (f64::from(value) - right).abs() / largest / f64::from(f32::EPSILON),
                false => f64::INFINITY,
            };
            errors[0] = errors[0].max(error);
        }
    }
}

/// A wind beside heights with gaps; and a range that `f32` cannot resolve, beside one that is all ties.
fn examples() -> [[Fit; 2]; 2] {
    let fit = |low, high| Fit::new(low, high).expect("it is a range");
    let halves = fit(-9.0, 60_000.0).with_step(2.0).expect("that is few enough steps");
    [[fit(-20.1, 30.7), fit(852.0, 2475.0).with_nodata()], [fit(-1e6 - 1.0, -1e6), halves]]
}

pub(crate) fn timed() -> Vec<Kernel> {
    vec![Kernel::pack_fitted(examples()[0]), Kernel::unpack_fitted(examples()[0])]
}

pub(crate) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (fits, (name, route)) in
        examples().into_iter().flat_map(|fits| ROUTES.map(|route| (fits, route)))
    {
        cases.push(
            Case::new(&Kernel::pack_fitted(fits), name, move |_| vec![boundaries(fits)]).by(route),
        );
        cases.push(Case::new(&Kernel::unpack_fitted(fits), name, |_| vec![every_code()]).by(route));
    }
    cases.extend(cases[1].in_records());
    cases
}

/// The floats around each boundary between codes, then around special values.
fn boundaries(fits: [Fit; 2]) -> Vec<u8> {
    let edges =
        (0..=u16::MAX).map(|code| fits.map(|fit| (fit.decode(code) + fit.step() / 2.0) as f32));
    let specials = [0.0, 1e-40, 1e-20, 1e-9, f32::MAX, f32::INFINITY, f32::NAN]
        .into_iter()
        .flat_map(|x| [[x, -x], [-x, x]]);
    let around = |pair: [f32; 2]| {
        [-1, 0, 1].map(|ulps| cast::<_, [u32; 2]>(pair).map(|bits| bits.wrapping_add_signed(ulps)))
    };
    bytes(&Vec::from_iter(edges.chain(specials).flat_map(around)))
}
