//! Probes the arithmetic that WGSL leaves to each driver.
//!
//! Each probe is a shader of its own, with operands from a buffer, so that the compiler can
//! neither fold it nor share its work with another.

use super::harness::call;
use crate::case::bytes;
use crate::random::Random;
use crate::trial::Trial;
use sigmapack_batch::{Device, Kind};
use sigmapack_cpu::Job;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Result;
use sigmapack_gpu::codec::{Format, Packing};
use sigmapack_gpu::linalg::{DEFAULT_SWEEPS, Fma, Layout, Signs};

const SAMPLES: usize = 1 << 14;

/// One fact about a device's arithmetic. It is information, and never a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `fma-fused`.
    pub id: &'static str,
    /// What was asked, in plain words.
    pub question: &'static str,
    /// The answer, such as `yes`.
    pub value: String,
}

pub(super) async fn probe(device: &Device) -> Result<Vec<Finding>> {
    if device.info().kind == Kind::Cpu {
        return Ok(Vec::new());
    }
    // The square is 1 + 2^-11 + 2^-24, and only a fused operation sees its last term.
    let near_one = [1.0 + 2f32.powi(-12), 1.0 + 2f32.powi(-12), -1.0 - 2f32.powi(-11)];
    let nonzero = async |expression, operands| -> Result<bool> {
        Ok(evaluate(device, expression, &[operands]).await?[0] != 0.0)
    };
    // In the order written, 1e8 swallows the 1. Some compilers regroup only constants.
    let cancels = async |expression| nonzero(expression, [1.0, 1e8, 0.0]).await;
    let findings = [
        ("rounding", "How is a sum rounded?", rounding(device).await?),
        ("fma-fused", "Does fma round only once?", yes(nonzero("fma(a, b, c)", near_one).await?)),
        (
            "mul-add-contracted",
            "Does a * b + c round only once?",
            yes(nonzero("a * b + c", near_one).await?),
        ),
        (
            "sums-reassociated",
            "Does the compiler regroup sums?",
            yes(cancels("(a + b) - b").await? || cancels("(a + 1e8) - 1e8").await?),
        ),
        (
            "subnormal-inputs-flushed",
            "Are inputs below 1e-38 read as zero?",
            yes(!nonzero("a * b", [1e-40, 1e10, 0.0]).await?),
        ),
        (
            "subnormal-results-flushed",
            "Do results below 1e-38 become zero?",
            yes(!nonzero("a * b", [1e-30, 1e-10, 0.0]).await?),
        ),
        (
            "divide-worst-ulp",
            "Worst error of a division, in units of the last place",
            worst_ulp(device, "a / b", |a, b| a / b).await?,
        ),
        (
            "sqrt-worst-ulp",
            "Worst error of a square root, in those units",
            worst_ulp(device, "sqrt(a)", |a, _| a.sqrt()).await?,
        ),
        (
            "inverse-sqrt-worst-ulp",
            "Worst error of an inverse square root, in those units",
            worst_ulp(device, "inverseSqrt(a)", |a, _| a.powf(-0.5)).await?,
        ),
        (
            "nan-differs-from-itself",
            "Is NaN != NaN true, as it should be?",
            yes(nonzero("f32(a != a)", [f32::NAN; 3]).await?),
        ),
        (
            "nan-equals-itself",
            "Is NaN == NaN true, as it should not be?",
            yes(nonzero("f32(a == a)", [f32::NAN; 3]).await?),
        ),
        (
            "nan-is-ordered",
            "Is NaN less or greater than a number?",
            yes(nonzero("f32(a < b || a > c)", [f32::NAN, 1.0, 0.0]).await?),
        ),
        ("pack2x16float-rounding", "How does pack2x16float round?", half_rounding(device).await?),
        (
            "pack2x16float-overflow",
            "What does pack2x16float make of too large a number?",
            half_overflow(device).await?,
        ),
        (
            "unorm8-survives",
            "Does every byte survive an 8-bit texture?",
            yes(unorm8_survives(device).await?),
        ),
        (
            "jacobi-equals-twin",
            "Does the Jacobi SVD give the same bits as on the CPU?",
            jacobi_twin(device).await?,
        ),
    ];
    Ok(findings.map(|(id, question, value)| Finding { id, question, value }).into())
}

fn yes(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}

async fn evaluate(device: &Device, expression: &str, operands: &[[f32; 3]]) -> Result<Vec<f32>> {
    let wgsl = format!("fn probe(a: f32, b: f32, c: f32) -> f32 {{ return {expression}; }}");
    call(device, &wgsl, operands).await
}

async fn worst_ulp(
    device: &Device,
    expression: &str,
    exact: fn(f64, f64) -> f64,
) -> Result<String> {
    let mut random = Random::new(0);
    // Positive, and from 2^-32 to 2^32.
    let mut operand = || f32::from_bits(0x2f80_0000 + (random.bits() as u32 >> 3));
    let operands: Vec<_> = (0..SAMPLES).map(|_| [operand(), operand(), 0.0]).collect();
    let results = evaluate(device, expression, &operands).await?;
    let errors = operands.iter().zip(results).map(|(&[a, b, _], result)| {
        let exact = exact(a.into(), b.into());
        (f64::from(result) - exact).abs() / (exact.log2().floor() - 23.0).exp2()
    });
    Ok(format!("{:.2}", errors.fold(0.0, f64::max)))
}

/// The error bounds assume the nearest.
async fn rounding(device: &Device) -> Result<String> {
    let steps = [(1.0, 0.25), (1.0, 0.75), (-1.0, 0.25), (-1.0, 0.75)];
    let operands = steps.map(|(one, share): (f32, f32)| [one, one * share * f32::EPSILON, 0.0]);
    let sums = evaluate(device, "a + b", &operands).await?;
    Ok(match Vec::from_iter(sums.iter().map(|sum| sum.abs() > 1.0))[..] {
        [false, true, false, true] => "to nearest",
        [false, false, false, false] => "toward zero",
        [true, true, false, false] => "up",
        [false, false, true, true] => "down",
        _ => "another way",
    }
    .into())
}

async fn halves(device: &Device, values: &[f32]) -> Result<Vec<u32>> {
    call(device, "fn probe(a: f32) -> u32 { return pack2x16float(vec2f(a, 0.0)); }", values).await
}

async fn half_rounding(device: &Device) -> Result<String> {
    let steps_above_one = [0.25, 0.5, 0.75, 1.5].map(|steps| 1.0 + steps / 1024.0);
    let codes = halves(device, &steps_above_one).await?;
    Ok(match codes.iter().map(|code| code ^ 0x3c00).collect::<Vec<_>>()[..] {
        [0, 0, 1, 2] => "nearest, ties to even".into(),
        [0, 1, 1, 2] => "nearest, ties away".into(),
        [0, 0, 0, 1] => "toward zero".into(),
        _ => format!("other: {codes:04x?}"),
    })
}

async fn half_overflow(device: &Device) -> Result<String> {
    Ok(match halves(device, &[1e6]).await?[0] {
        0x7bff => "saturates".into(),
        0x7c00 => "infinity".into(),
        code if code & 0x7fff > 0x7c00 => "NaN".into(),
        code => format!("other: {code:04x}"),
    })
}

/// Whether each byte comes through an `Rgba8Unorm` texture, both stored and loaded.
async fn unorm8_survives(device: &Device) -> Result<bool> {
    let texels: Vec<_> = (0..=255).map(|byte: u8| [byte; 4]).collect();
    let pairs: Vec<_> = (0..=255u16).map(|byte| [f32::from(byte * 257); 2]).collect();
    let (mut stored, mut loaded) = (vec![[0u8; 4]; 256], vec![[0f32; 2]; 256]);
    let packing = Packing::new(Format::U16);
    let (pack, unpack) = (Kernel::pack(packing), Kernel::unpack(packing));
    for job in [
        Job::new(&pack).read(&pairs).write(&mut stored),
        Job::new(&unpack).read(&texels).write(&mut loaded),
    ] {
        device.execute(&mut job.through_texture(16), true).await?;
    }
    Ok(stored == texels && loaded == pairs)
}

async fn jacobi_twin(device: &Device) -> Result<String> {
    let mut random = Random::new(0);
    let matrices: Vec<_> = (0..9 * SAMPLES).map(|_| random.gaussian() as f32).collect();
    let factors = async |device: &Device, fma| -> Result<Vec<Vec<u8>>> {
        let kernel = Kernel::svd_jacobi(Layout::Mat3, Signs::Signed, DEFAULT_SWEEPS, fma)?;
        let mut trial = Trial::new(&kernel, vec![bytes(&matrices)]);
        device.execute(&mut trial.job(), true).await?;
        Ok(trial.arrays.split_off(1))
    };
    let shader = factors(device, Fma::Fused).await?;
    let mut closest = 0;
    for (fma, name) in [(Fma::Fused, "fused"), (Fma::Unfused, "unfused")] {
        let twin = factors(&Device::cpu(), fma).await?;
        let same = |item: &usize| {
            let mut arrays = shader.iter().zip(&twin);
            arrays.all(|(a, b)| {
                let size = a.len() / SAMPLES;
                a[item * size..][..size] == b[item * size..][..size]
            })
        };
        closest = closest.max((0..SAMPLES).filter(same).count());
        if closest == SAMPLES {
            return Ok(format!("yes, {name}"));
        }
    }
    Ok(format!("no, {closest} of {SAMPLES}"))
}
