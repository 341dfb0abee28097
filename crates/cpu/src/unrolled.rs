//! Small arrays that are sure to be built in registers.

/// `[value; N]` with `value` evaluated for each index. `array::from_fn` might not be inlined.
macro_rules! each {
    ($i:ident in $n:expr => $value:expr) => {
        $crate::unrolled::inlined::<_, { $n }>(
            #[inline(always)]
            |$i: usize| $value,
        )
    };
}
pub(crate) use each;

/// With no loop for a vector's few entries, each of their indices is a constant from the start.
#[inline(always)]
pub(crate) fn inlined<T: Copy, const N: usize>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut all = [value(0); N];
    if const { N > 1 } {
        all[1 % N] = value(1);
    }
    if const { N > 2 } {
        all[2 % N] = value(2);
    }
    if const { N > 3 } {
        for (i, slot) in all.iter_mut().enumerate().skip(3) {
            *slot = value(i);
        }
    }
    all
}
