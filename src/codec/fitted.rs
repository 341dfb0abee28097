//! The kernels of fitted ranges.

use bytemuck::pod_read_unaligned as read;
use fearless_simd::Level;

use super::Fit;
use super::kernel::{PAIRS, TEXELS};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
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
        let code = |(fit, value): (&Fit, f32)| {
            let clipped = f64::from(value).clamp(*fit.range().start(), *fit.range().end());
            let of_nan = if fit.has_nodata() { u16::MAX } else { 0 };
            if value.is_nan() { of_nan } else { fit.exact_code(clipped) as u16 }
        };
        let halves = self.0.iter().zip(read::<[f32; 2]>(inputs[0]));
        Some(halves.map(code).flat_map(u16::to_be_bytes).collect())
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
