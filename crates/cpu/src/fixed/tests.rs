use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::exact::table_log;
use super::twin::sgdk_log;

#[inline(always)]
fn twin_log<S: Simd>(simd: S, index: i32) -> i32 {
    sgdk_log::<S>(S::i32s::splat(simd, index))[0]
}

#[test]
fn the_twin_derives_every_entry_of_the_log_table() {
    for index in 0..=32768 {
        let derived = dispatch!(Level::new(), simd => twin_log(simd, index));
        assert_eq!(i64::from(derived), table_log(index.into()), "entry {index}");
    }
}
