//! What `js/src/wasm.js` calls. Bytes pass through numbered slots, so no pointer is ever followed here.

// SAFETY, of each `no_mangle`: the module is linked alone, and no library in it has these names.

#[cfg(feature = "cpu")]
mod cpu;
#[cfg(feature = "webp")]
mod webp;

use std::cell::RefCell;

type Slots = [Vec<u8>; 16];

thread_local! {
    static SLOTS: RefCell<Slots> = RefCell::default();
}

/// Gives what `work` does, or else -1, with its reason in slot 0.
fn answer(work: impl FnOnce(&mut Slots) -> Result<usize, String>) -> isize {
    SLOTS.with_borrow_mut(|slots| match work(slots) {
        Ok(number) => number as isize,
        Err(reason) => {
            slots[0] = reason.into();
            -1
        }
    })
}

fn resize(slot: &mut Vec<u8>, bytes: usize) -> Result<usize, String> {
    let more = bytes.saturating_sub(slot.len());
    slot.try_reserve_exact(more).map_err(|_| "it does not fit in WebAssembly's memory")?;
    slot.resize(bytes, 0);
    Ok(0)
}

#[unsafe(no_mangle)]
extern "C" fn reserve(slot: usize, bytes: usize) -> isize {
    answer(|slots| resize(&mut slots[slot], bytes))
}

#[unsafe(no_mangle)]
extern "C" fn address(slot: usize) -> *mut u8 {
    SLOTS.with_borrow_mut(|slots| slots[slot].as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn length(slot: usize) -> usize {
    SLOTS.with_borrow(|slots| slots[slot].len())
}
