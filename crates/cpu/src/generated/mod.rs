//! The twins that the build script generates from the WGSL, and what they need of each instruction set.
//!
//! The generated text is a row of calls, such as `mul` and `select`. Each module here defines those for one
//! kind of vector, and includes it. Routines come in groups, of which a program links only those that it names.

/// Functions that are compiled for some `features`, and inlined.
#[cfg(target_arch = "x86_64")]
macro_rules! define {
    ($features:literal: $($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline]
        #[target_feature(enable = $features)]
        fn $name($($argument: $type),*) -> $result {
            $body
        }
    )*};
}

/// Those of two vectors, by an intrinsic of floats, or by one of integers.
#[cfg(target_arch = "x86_64")]
macro_rules! binary {
    ($features:literal, floats: $($name:ident = $intrinsic:ident),*) => {
        define!($features: $($name(a: Lanes, b: Lanes) -> Lanes = $intrinsic(a, b);)*);
    };
    ($features:literal, integers: $($name:ident = $intrinsic:ident),*) => {
        define!($features: $($name(a: Lanes, b: Lanes) -> Lanes = floats($intrinsic(integers(a), integers(b)));)*);
    };
}

/// The routines in a `file`, for a module that has defined its `Lanes`, `each` and `rows_where`.
macro_rules! routines {
    ($file:literal, $nan:expr $(, $features:literal)?) => {
        use bytemuck::cast_slice_mut;

        use crate::generated::{Entry, PLANE_BYTES, Rows};
        use crate::prefetch::Lookahead;

        const ROWS: usize = PLANE_BYTES / size_of::<Lanes>();
        type Plane = [Lanes; ROWS];

        /// A stage reaches its slots from here, so that each address is one register and a constant.
        #[inline(always)]
        fn from_row(frame: &mut [Plane], row: usize) -> &mut [Lanes] {
            let length = (frame.len() - 1) * ROWS + 1;
            &mut frame.as_flattened_mut()[row..row + length]
        }

        /// Makes some slots NaN, in the items for which the `mask` is as `holds` says.
        $(#[target_feature(enable = $features)])?
        #[inline(never)]
        fn poison(frame: &mut [Plane], mask: usize, holds: bool, slots: &[usize], rows: Rows) {
            let Some(rows) = rows_where(&frame[mask], holds, rows) else { return };
            let (masks, bits) = (frame[mask], if holds { [$nan.to_bits(), 0] } else { [0, $nan.to_bits()] });
            for &slot in slots {
                for row in each(rows) {
                    frame[slot][row] = or(frame[slot][row], select(to_mask(masks[row]), splat(bits[0]), splat(bits[1])));
                }
            }
        }

        include!(concat!(env!("OUT_DIR"), "/", $file, ".rs"));
    };
}

/// `each` and `rows_where` for SIMD, from `lanes_where`, which gives a bit for each lane of a mask that holds.
#[cfg(target_arch = "x86_64")]
macro_rules! rows_of_vectors {
    ($features:literal) => {
        const QUADS: u32 = size_of::<Lanes>() as u32 / 16;

        #[inline(always)]
        fn each(rows: Rows) -> impl Iterator<Item = usize> {
            let mut left = rows.0 & (u32::MAX / ((1 << QUADS) - 1));
            std::iter::from_fn(move || {
                let quad = std::num::NonZero::new(left)?.trailing_zeros();
                left &= left - 1;
                Some((quad / QUADS) as usize % ROWS)
            })
        }

        #[inline]
        #[target_feature(enable = $features)]
        fn rows_where(masks: &Plane, holds: bool, rows: Rows) -> Option<Rows> {
            let (none, mut found) = (lanes_where(flag(!holds)), 0);
            for (row, &mask) in (0..).zip(masks) {
                found |= u32::from(lanes_where(to_mask(mask)) != none) << (row * QUADS);
            }
            (found & rows.0 != 0).then_some(Rows(found & rows.0))
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(all(target_arch = "x86_64", not(disable_dispatch_avx512)))]
pub(crate) mod avx512;
mod frame;
pub(crate) mod portable;

pub use frame::Frame;
pub(crate) use frame::{Entry, PLANE_BYTES, Plane, Rows};

/// The [`Entry`] that has a key in a group, in the widest vectors of a `Level`.
macro_rules! entry {
    ($level:expr, $precision:ident::$group:ident($key:expr)) => {
        'found: {
            use $crate::generated;
            let (_level, key): (fearless_simd::Level, usize) = ($level, $key);
            #[cfg(all(target_arch = "x86_64", not(disable_dispatch_avx512)))]
            if let Some(token) = _level.as_avx512() {
                fearless_simd::kernel!(
                    fn find(_token: Avx512, key: usize) -> generated::Entry {
                        generated::avx512::$precision::$group(key)
                    }
                );
                break 'found find(token, key);
            }
            #[cfg(target_arch = "x86_64")]
            if let Some(token) = _level.as_avx2() {
                fearless_simd::kernel!(
                    fn find(_token: Avx2, key: usize) -> generated::Entry {
                        generated::avx2::$precision::$group(key)
                    }
                );
                break 'found find(token, key);
            }
            break 'found generated::portable::$precision::$group(key);
        }
    };
}
pub(crate) use entry;

/// Runs a routine of `f32` on one item, which gets the bits that it would in a block.
macro_rules! run_on_one {
    ($group:ident($key:expr, $inputs:expr, $outputs:expr)) => {{
        use $crate::generated::portable;
        let (key, inputs, outputs): (usize, &[f32], &mut [f32]) = ($key, $inputs, $outputs);
        #[cfg(target_arch = "x86_64")]
        {
            fearless_simd::kernel!(
                fn run(_token: Avx2, key: usize, inputs: &[f32], outputs: &mut [f32]) {
                    portable::alone::$group(key, inputs, outputs);
                }
            );
            match fearless_simd::Level::new().as_avx2() {
                Some(token) => run(token, key, inputs, outputs),
                None => portable::single::$group(key).run_on_one(inputs, outputs),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        portable::alone::$group(key, inputs, outputs);
    }};
}
pub(crate) use run_on_one;
