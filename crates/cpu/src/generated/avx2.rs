//! The operations in AVX2, where a mask is a vector.

#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod single {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use crate::generated::portable::whole_quotient;

    type Lanes = __m256;
    type Mask = __m256;
    const LANES: usize = 8;

    binary!("avx2,bmi1,fma", floats:
        add = _mm256_add_ps, sub = _mm256_sub_ps, mul = _mm256_mul_ps, div = _mm256_div_ps,
        min = _mm256_min_ps, max = _mm256_max_ps, and = _mm256_and_ps, or = _mm256_or_ps, xor = _mm256_xor_ps);
    binary!("avx2,bmi1,fma", integers:
        plus = _mm256_add_epi32, minus = _mm256_sub_epi32, shift_left = _mm256_sllv_epi32,
        shift_right = _mm256_srlv_epi32, times = _mm256_mullo_epi32,
        shift_right_signed = _mm256_srav_epi32, least = _mm256_min_epu32, greatest = _mm256_max_epu32,
        greatest_size = _mm256_max_epu32, least_signed = _mm256_min_epi32,
        greatest_signed = _mm256_max_epi32);
    define! { "avx2,bmi1,fma":
        integers(a: Lanes) -> __m256i = _mm256_castps_si256(a);
        floats(a: __m256i) -> Lanes = _mm256_castsi256_ps(a);
        splat(bits: u32) -> Lanes = floats(_mm256_set1_epi32(bits as i32));
        fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm256_fmadd_ps(a, b, c);
        fnma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm256_fnmadd_ps(a, b, c);
        neg(a: Lanes) -> Lanes = xor(a, _mm256_set1_ps(-0.0));
        abs(a: Lanes) -> Lanes = _mm256_andnot_ps(_mm256_set1_ps(-0.0), a);
        sqrt(a: Lanes) -> Lanes = _mm256_sqrt_ps(a);
        floor(a: Lanes) -> Lanes = _mm256_floor_ps(a);
        less(a: Lanes, b: Lanes) -> Mask = _mm256_cmp_ps::<_CMP_LT_OQ>(a, b);
        at_most(a: Lanes, b: Lanes) -> Mask = _mm256_cmp_ps::<_CMP_LE_OQ>(a, b);
        equal(a: Lanes, b: Lanes) -> Mask = _mm256_cmp_ps::<_CMP_EQ_OQ>(a, b);
        to_integer(a: Lanes) -> Lanes = floats(_mm256_cvttps_epi32(a));
        to_float(a: Lanes) -> Lanes = _mm256_cvtepi32_ps(integers(a));
        below_signed(a: Lanes, b: Lanes) -> Mask = floats(_mm256_cmpgt_epi32(integers(b), integers(a)));
        below(a: Lanes, b: Lanes) -> Mask = below_signed(neg(a), neg(b));
        same(a: Lanes, b: Lanes) -> Mask = floats(_mm256_cmpeq_epi32(integers(a), integers(b)));
        flag(holds: bool) -> Mask = splat(if holds { !0 } else { 0 });
        both(a: Mask, b: Mask) -> Mask = and(a, b);
        either(a: Mask, b: Mask) -> Mask = or(a, b);
        not(a: Mask) -> Mask = xor(a, flag(true));
        select(mask: Mask, yes: Lanes, no: Lanes) -> Lanes = _mm256_blendv_ps(no, yes, mask);
        to_mask(a: Lanes) -> Mask = a;
        from_mask(mask: Mask) -> Lanes = mask;
        lanes_where(mask: Mask) -> i32 = _mm256_movemask_ps(mask);
        first_lane(a: Lanes) -> u32 = cast::<_, [u32; LANES]>(a)[0];
        quotient(a: Lanes, b: Lanes) -> Lanes = lanewise(a, b, whole_quotient);
    }

    #[inline(always)]
    fn lanewise(a: Lanes, b: Lanes, step: impl Fn(u32, u32) -> u32) -> Lanes {
        let [mut a, b]: [[u32; LANES]; 2] = cast([a, b]);
        a.iter_mut().zip(b).for_each(|(a, b)| *a = step(*a, b));
        cast(a)
    }

    rows_of_vectors!("avx2,bmi1,fma");
    routines!("avx2_single", f32::NAN, "avx2,bmi1,fma");
}

#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod double {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    type Lanes = __m256d;
    type Mask = __m256d;
    const LANES: usize = 4;

    /// The bits of 1.5 · 2^52, to which a small integer adds itself.
    const MIDDLE: u64 = 0x4338 << 48;

    binary!("avx2,bmi1,fma", floats:
        add = _mm256_add_pd, sub = _mm256_sub_pd, mul = _mm256_mul_pd, div = _mm256_div_pd,
        min = _mm256_min_pd, max = _mm256_max_pd, and = _mm256_and_pd, or = _mm256_or_pd, xor = _mm256_xor_pd);
    binary!("avx2,bmi1,fma", integers:
        plus = _mm256_add_epi64, minus = _mm256_sub_epi64, shift_left = _mm256_sllv_epi64,
        shift_right = _mm256_srlv_epi64);
    define! { "avx2,bmi1,fma":
        integers(a: Lanes) -> __m256i = _mm256_castpd_si256(a);
        floats(a: __m256i) -> Lanes = _mm256_castsi256_pd(a);
        splat(bits: u64) -> Lanes = floats(_mm256_set1_epi64x(bits as i64));
        fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm256_fmadd_pd(a, b, c);
        fnma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm256_fnmadd_pd(a, b, c);
        neg(a: Lanes) -> Lanes = xor(a, _mm256_set1_pd(-0.0));
        abs(a: Lanes) -> Lanes = _mm256_andnot_pd(_mm256_set1_pd(-0.0), a);
        sqrt(a: Lanes) -> Lanes = _mm256_sqrt_pd(a);
        floor(a: Lanes) -> Lanes = _mm256_floor_pd(a);
        less(a: Lanes, b: Lanes) -> Mask = _mm256_cmp_pd::<_CMP_LT_OQ>(a, b);
        at_most(a: Lanes, b: Lanes) -> Mask = _mm256_cmp_pd::<_CMP_LE_OQ>(a, b);
        equal(a: Lanes, b: Lanes) -> Mask = _mm256_cmp_pd::<_CMP_EQ_OQ>(a, b);
        below_signed(a: Lanes, b: Lanes) -> Mask = floats(_mm256_cmpgt_epi64(integers(b), integers(a)));
        below(a: Lanes, b: Lanes) -> Mask = below_signed(neg(a), neg(b));
        same(a: Lanes, b: Lanes) -> Mask = floats(_mm256_cmpeq_epi64(integers(a), integers(b)));
        flag(holds: bool) -> Mask = splat(if holds { !0 } else { 0 });
        both(a: Mask, b: Mask) -> Mask = and(a, b);
        either(a: Mask, b: Mask) -> Mask = or(a, b);
        not(a: Mask) -> Mask = xor(a, flag(true));
        select(mask: Mask, yes: Lanes, no: Lanes) -> Lanes = _mm256_blendv_pd(no, yes, mask);
        to_mask(a: Lanes) -> Mask = a;
        from_mask(mask: Mask) -> Lanes = mask;
        lanes_where(mask: Mask) -> i32 = _mm256_movemask_pd(mask);

        // It has none of these for 64 bits.
        greatest_size(a: Lanes, b: Lanes) -> Lanes = max(a, b);
        least(a: Lanes, b: Lanes) -> Lanes = select(below(a, b), a, b);
        greatest(a: Lanes, b: Lanes) -> Lanes = select(below(a, b), b, a);
        least_signed(a: Lanes, b: Lanes) -> Lanes = select(below_signed(a, b), a, b);
        greatest_signed(a: Lanes, b: Lanes) -> Lanes = select(below_signed(a, b), b, a);
        times(a: Lanes, b: Lanes) -> Lanes = lanewise(a, b, u64::wrapping_mul);
        shift_right_signed(a: Lanes, b: Lanes) -> Lanes = {
            let signs = below_signed(a, splat(0));
            xor(shift_right(xor(a, signs), b), signs)
        };
        to_integer(a: Lanes) -> Lanes = floats(_mm256_cvtepi32_epi64(_mm256_cvttpd_epi32(a)));
        to_float(a: Lanes) -> Lanes = sub(plus(a, splat(MIDDLE)), splat(MIDDLE));
        first_lane(a: Lanes) -> u64 = cast::<_, [u64; LANES]>(a)[0];
    }

    #[inline(always)]
    fn lanewise(a: Lanes, b: Lanes, step: impl Fn(u64, u64) -> u64) -> Lanes {
        let [mut a, b]: [[u64; LANES]; 2] = cast([a, b]);
        a.iter_mut().zip(b).for_each(|(a, b)| *a = step(*a, b));
        cast(a)
    }

    rows_of_vectors!("avx2,bmi1,fma");
    routines!("avx2_double", f64::NAN, "avx2,bmi1,fma");
}
