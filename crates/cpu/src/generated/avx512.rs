//! The operations in AVX-512, where a mask has a bit for each lane.

#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod single {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use crate::generated::portable::whole_quotient;

    type Lanes = __m512;
    type Mask = __mmask16;
    const LANES: usize = 16;

    binary!("avx512f,avx512dq,bmi1", floats:
        add = _mm512_add_ps, sub = _mm512_sub_ps, mul = _mm512_mul_ps, div = _mm512_div_ps,
        min = _mm512_min_ps, max = _mm512_max_ps, and = _mm512_and_ps, or = _mm512_or_ps, xor = _mm512_xor_ps);
    binary!("avx512f,avx512dq,bmi1", integers:
        plus = _mm512_add_epi32, minus = _mm512_sub_epi32, shift_left = _mm512_sllv_epi32,
        shift_right = _mm512_srlv_epi32, times = _mm512_mullo_epi32,
        shift_right_signed = _mm512_srav_epi32, least = _mm512_min_epu32, greatest = _mm512_max_epu32,
        greatest_size = _mm512_max_epu32, least_signed = _mm512_min_epi32,
        greatest_signed = _mm512_max_epi32);
    define! { "avx512f,avx512dq,bmi1":
        integers(a: Lanes) -> __m512i = _mm512_castps_si512(a);
        floats(a: __m512i) -> Lanes = _mm512_castsi512_ps(a);
        splat(bits: u32) -> Lanes = floats(_mm512_set1_epi32(bits as i32));
        fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm512_fmadd_ps(a, b, c);
        fnma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm512_fnmadd_ps(a, b, c);
        neg(a: Lanes) -> Lanes = xor(a, _mm512_set1_ps(-0.0));
        abs(a: Lanes) -> Lanes = _mm512_andnot_ps(_mm512_set1_ps(-0.0), a);
        sqrt(a: Lanes) -> Lanes = _mm512_sqrt_ps(a);
        floor(a: Lanes) -> Lanes = _mm512_roundscale_ps::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(a);
        less(a: Lanes, b: Lanes) -> Mask = _mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b);
        at_most(a: Lanes, b: Lanes) -> Mask = _mm512_cmp_ps_mask::<_CMP_LE_OQ>(a, b);
        equal(a: Lanes, b: Lanes) -> Mask = _mm512_cmp_ps_mask::<_CMP_EQ_OQ>(a, b);
        to_integer(a: Lanes) -> Lanes = floats(_mm512_cvttps_epi32(a));
        to_float(a: Lanes) -> Lanes = _mm512_cvtepi32_ps(integers(a));
        below(a: Lanes, b: Lanes) -> Mask = _mm512_cmplt_epu32_mask(integers(a), integers(b));
        below_signed(a: Lanes, b: Lanes) -> Mask = _mm512_cmplt_epi32_mask(integers(a), integers(b));
        same(a: Lanes, b: Lanes) -> Mask = _mm512_cmpeq_epi32_mask(integers(a), integers(b));
        flag(holds: bool) -> Mask = if holds { !0 } else { 0 };
        both(a: Mask, b: Mask) -> Mask = a & b;
        either(a: Mask, b: Mask) -> Mask = a | b;
        not(a: Mask) -> Mask = !a;
        select(mask: Mask, yes: Lanes, no: Lanes) -> Lanes = _mm512_mask_blend_ps(mask, no, yes);
        to_mask(a: Lanes) -> Mask = _mm512_movepi32_mask(integers(a));
        from_mask(mask: Mask) -> Lanes = floats(_mm512_movm_epi32(mask));
        lanes_where(mask: Mask) -> Mask = mask;
        first_lane(a: Lanes) -> u32 = cast::<_, [u32; LANES]>(a)[0];
        quotient(a: Lanes, b: Lanes) -> Lanes = lanewise(a, b, whole_quotient);
    }

    #[inline(always)]
    fn lanewise(a: Lanes, b: Lanes, step: impl Fn(u32, u32) -> u32) -> Lanes {
        let [mut a, b]: [[u32; LANES]; 2] = cast([a, b]);
        a.iter_mut().zip(b).for_each(|(a, b)| *a = step(*a, b));
        cast(a)
    }

    rows_of_vectors!("avx512f,avx512dq,bmi1");
    routines!("avx512_single", f32::NAN, "avx512f,avx512dq,bmi1");
}

#[allow(unused, clippy::all, reason = "it is generated, and needs only some operations")]
pub mod double {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    type Lanes = __m512d;
    type Mask = __mmask8;
    const LANES: usize = 8;

    binary!("avx512f,avx512dq,bmi1", floats:
        add = _mm512_add_pd, sub = _mm512_sub_pd, mul = _mm512_mul_pd, div = _mm512_div_pd,
        min = _mm512_min_pd, max = _mm512_max_pd, and = _mm512_and_pd, or = _mm512_or_pd, xor = _mm512_xor_pd);
    binary!("avx512f,avx512dq,bmi1", integers:
        plus = _mm512_add_epi64, minus = _mm512_sub_epi64, shift_left = _mm512_sllv_epi64,
        shift_right = _mm512_srlv_epi64, times = _mm512_mullo_epi64,
        shift_right_signed = _mm512_srav_epi64, least = _mm512_min_epu64, greatest = _mm512_max_epu64,
        greatest_size = _mm512_max_epu64, least_signed = _mm512_min_epi64,
        greatest_signed = _mm512_max_epi64);
    define! { "avx512f,avx512dq,bmi1":
        integers(a: Lanes) -> __m512i = _mm512_castpd_si512(a);
        floats(a: __m512i) -> Lanes = _mm512_castsi512_pd(a);
        splat(bits: u64) -> Lanes = floats(_mm512_set1_epi64(bits as i64));
        fma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm512_fmadd_pd(a, b, c);
        fnma(a: Lanes, b: Lanes, c: Lanes) -> Lanes = _mm512_fnmadd_pd(a, b, c);
        neg(a: Lanes) -> Lanes = xor(a, _mm512_set1_pd(-0.0));
        abs(a: Lanes) -> Lanes = _mm512_andnot_pd(_mm512_set1_pd(-0.0), a);
        sqrt(a: Lanes) -> Lanes = _mm512_sqrt_pd(a);
        floor(a: Lanes) -> Lanes = _mm512_roundscale_pd::<{ _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC }>(a);
        less(a: Lanes, b: Lanes) -> Mask = _mm512_cmp_pd_mask::<_CMP_LT_OQ>(a, b);
        at_most(a: Lanes, b: Lanes) -> Mask = _mm512_cmp_pd_mask::<_CMP_LE_OQ>(a, b);
        equal(a: Lanes, b: Lanes) -> Mask = _mm512_cmp_pd_mask::<_CMP_EQ_OQ>(a, b);
        to_integer(a: Lanes) -> Lanes = floats(_mm512_cvttpd_epi64(a));
        to_float(a: Lanes) -> Lanes = _mm512_cvtepi64_pd(integers(a));
        below(a: Lanes, b: Lanes) -> Mask = _mm512_cmplt_epu64_mask(integers(a), integers(b));
        below_signed(a: Lanes, b: Lanes) -> Mask = _mm512_cmplt_epi64_mask(integers(a), integers(b));
        same(a: Lanes, b: Lanes) -> Mask = _mm512_cmpeq_epi64_mask(integers(a), integers(b));
        flag(holds: bool) -> Mask = if holds { !0 } else { 0 };
        both(a: Mask, b: Mask) -> Mask = a & b;
        either(a: Mask, b: Mask) -> Mask = a | b;
        not(a: Mask) -> Mask = !a;
        select(mask: Mask, yes: Lanes, no: Lanes) -> Lanes = _mm512_mask_blend_pd(mask, no, yes);
        to_mask(a: Lanes) -> Mask = _mm512_movepi64_mask(integers(a));
        from_mask(mask: Mask) -> Lanes = floats(_mm512_movm_epi64(mask));
        lanes_where(mask: Mask) -> Mask = mask;
        first_lane(a: Lanes) -> u64 = cast::<_, [u64; LANES]>(a)[0];
    }

    rows_of_vectors!("avx512f,avx512dq,bmi1");
    routines!("avx512_double", f64::NAN, "avx512f,avx512dq,bmi1");
}
