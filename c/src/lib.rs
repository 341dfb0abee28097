//! What `include/sigmapack.h` declares. That file has each function's contract.

// SAFETY, of each `no_mangle`: the names have our prefix.
#![expect(clippy::missing_safety_doc, reason = "the header has it")]

mod arrays;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::{ptr, slice};

use arrays::Array;
use sigmapack_gpu::{Error, ErrorKind, Kernel, Result, manifest};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Keeps an error for [`sigmapack_error`]. No panic gets past it.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Option<T> {
    let message = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return Some(result),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "sigmapack failed inside, and has said why on standard error".into(),
    };
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message).unwrap_or_default()));
    None
}

fn null(name: &str) -> Error {
    ErrorKind::Argument.because(format!("{name} is null"))
}

/// `first` points at `count` values, or that is zero.
unsafe fn values<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(name)),
        // SAFETY: as the caller says.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sigmapack_kernel_new(
    id: *const c_char,
    parameters: *const f64,
    count: usize,
) -> *mut Kernel {
    let kernel = guarded(|| {
        // SAFETY: the header asks for a string, and for so many parameters.
        let (id, parameters) = unsafe {
            (
                CStr::from_ptr(id.as_ref().map(|_| id).ok_or_else(|| null("id"))?),
                values(parameters, count, "parameters")?,
            )
        };
        Kernel::from_id_and(&id.to_string_lossy(), parameters)
    });
    kernel.map_or(ptr::null_mut(), |kernel| Box::into_raw(kernel.into()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sigmapack_kernel_free(kernel: *mut Kernel) {
    if !kernel.is_null() {
        // SAFETY: it came from `sigmapack_kernel_new`, and is freed once.
        drop(unsafe { Box::from_raw(kernel) });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn sigmapack_run(
    kernel: *const Kernel,
    arrays: *const Array,
    count: usize,
    threads: usize,
) -> c_int {
    let done = guarded(|| {
        // SAFETY: the header asks for a live kernel, and for so many arrays, whose memory nothing else touches meanwhile.
        unsafe {
            let kernel = kernel.as_ref().ok_or_else(|| null("kernel"))?;
            arrays::run(
                kernel,
                values(arrays, count, "arrays")?,
                if threads == 0 { usize::MAX } else { threads },
            )
        }
    });
    done.is_none().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn sigmapack_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn sigmapack_manifest() -> *const c_char {
    static TEXT: LazyLock<CString> =
        LazyLock::new(|| CString::new(manifest::json()).unwrap_or_default());
    guarded(|| Ok(TEXT.as_ptr())).unwrap_or(ptr::null())
}
