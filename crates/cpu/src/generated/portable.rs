//! The operations on single numbers. The compiler turns a stage's loop over them into whatever SIMD the
//! target has: SSE2, NEON or WebAssembly's.

macro_rules! inlined {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($argument: $type),*) -> $result {
            $body
        }
    )*};
}

/// Those of two numbers, which are read as these `integers`.
macro_rules! of_bits {
    ($integers:ty: $($name:ident($a:ident, $b:ident) = $body:expr;)*) => {
        inlined!($($name($a: Lanes, $b: Lanes) -> Lanes = {
            let ($a, $b) = ($a.to_bits() as $integers, $b.to_bits() as $integers);
            splat($body as _)
        };)*);
    };
}

macro_rules! operations {
    ($float:ty, $unsigned:ty, $signed:ty) => {
        type Lanes = $float;

        inlined! {
            splat(bits: $unsigned) -> Lanes = Lanes::from_bits(bits);
            first_lane(a: Lanes) -> $unsigned = a.to_bits();
            add(a: Lanes, b: Lanes) -> Lanes = a + b;
            sub(a: Lanes, b: Lanes) -> Lanes = a - b;
            mul(a: Lanes, b: Lanes) -> Lanes = a * b;
            div(a: Lanes, b: Lanes) -> Lanes = a / b;
            fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = a.mul_add(b, c);
            fnma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = (-a).mul_add(b, c);
            neg(a: Lanes) -> Lanes = -a;
            abs(a: Lanes) -> Lanes = a.abs();
            sqrt(a: Lanes) -> Lanes = a.sqrt();
            min(a: Lanes, b: Lanes) -> Lanes = select(a < b, a, b);
            max(a: Lanes, b: Lanes) -> Lanes = select(a > b, a, b);
            // SSE2 has no instruction for it. A sum with 1 / eps rounds to a whole number.
            floor(a: Lanes) -> Lanes = {
                let large = Lanes::EPSILON.recip().copysign(a);
                let whole = select(a.abs() < large.abs(), a + large - large, a);
                select(whole > a, whole - 1.0, whole)
            };
            to_integer(a: Lanes) -> Lanes = splat(a as i32 as _);
            to_float(a: Lanes) -> Lanes = a.to_bits() as i32 as _;
            less(a: Lanes, b: Lanes) -> bool = a < b;
            at_most(a: Lanes, b: Lanes) -> bool = a <= b;
            equal(a: Lanes, b: Lanes) -> bool = a == b;
            below(a: Lanes, b: Lanes) -> bool = a.to_bits() < b.to_bits();
            below_signed(a: Lanes, b: Lanes) -> bool = (a.to_bits() as $signed) < b.to_bits() as $signed;
            same(a: Lanes, b: Lanes) -> bool = a.to_bits() == b.to_bits();
            flag(holds: bool) -> bool = holds;
            both(a: bool, b: bool) -> bool = a & b;
            either(a: bool, b: bool) -> bool = a | b;
            not(a: bool) -> bool = !a;
            select(mask: bool, yes: Lanes, no: Lanes) -> Lanes = std::hint::select_unpredictable(mask, yes, no);
            to_mask(a: Lanes) -> bool = (a.to_bits() as $signed) < 0;
            from_mask(mask: bool) -> Lanes = splat(<$unsigned>::from(mask).wrapping_neg());
        }
        of_bits! { $unsigned:
            and(a, b) = a & b;
            or(a, b) = a | b;
            xor(a, b) = a ^ b;
            plus(a, b) = a.wrapping_add(b);
            minus(a, b) = a.wrapping_sub(b);
            times(a, b) = a.wrapping_mul(b);
            quotient(a, b) = a / b.max(1);
            shift_left(a, b) = a.wrapping_shl(b as u32);
            shift_right(a, b) = a.wrapping_shr(b as u32);
            least(a, b) = a.min(b);
            greatest(a, b) = a.max(b);
        }
        of_bits! { $signed:
            shift_right_signed(a, b) = a.wrapping_shr(b as u32);
            least_signed(a, b) = a.min(b);
            greatest_signed(a, b) = a.max(b);
        }
    };
}

macro_rules! rows_of_numbers {
    () => {
        use max as greatest_size;

        /// In whole cache lines, so that no loop needs an end for the rest.
        #[inline(always)]
        fn each(rows: Rows) -> std::ops::Range<usize> {
            0..((rows.0 | 1).ilog2() as usize / 4 % (PLANE_BYTES / 64) + 1)
                * (64 / size_of::<Lanes>())
        }

        fn rows_where(masks: &Plane, holds: bool, rows: Rows) -> Option<Rows> {
            each(rows)
                .fold(false, |found, row| found | (to_mask(masks[row]) == holds))
                .then_some(rows)
        }
    };
}

#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod single {
    operations!(f32, u32, i32);
    rows_of_numbers!();
    routines!("portable_single", f32::NAN);
}

#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod double {
    operations!(f64, u64, i64);
    rows_of_numbers!();
    routines!("portable_double", f64::NAN);
}

/// For one item, in straight code.
#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod alone {
    use greatest as greatest_size;

    operations!(f32, u32, i32);
    include!(concat!(env!("OUT_DIR"), "/alone.rs"));
}

/// No SIMD divides integers, but an `f64` has the digits to do it exactly.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn whole_quotient(a: u32, b: u32) -> u32 {
    ((f64::from(a) / f64::from(b)).floor() + f64::EPSILON.recip()).to_bits() as u32
}
