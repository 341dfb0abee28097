//! From a caller's pointers and strides to a job.

use std::ffi::c_int;
use std::ops::Range;
use std::slice;

use sigmapack_cpu::Job;
use sigmapack_gpu::kernel::sharing::cluster;
use sigmapack_gpu::{Arrangement, ErrorKind, Kernel, Result, View};

/// `sigmapack_array`.
#[repr(C)]
pub struct Array {
    data: *mut u8,
    count: usize,
    stride: usize,
    arrangement: c_int,
}

/// As `sigmapack_arrangement` numbers them, from one.
const ARRANGEMENTS: [Arrangement; 5] = {
    use Arrangement::*;
    [Packed, Padded, RowMajor, Mat4Corner, RowMajorMat4Corner]
};

/// Each array must have its items, and nothing else may touch the memory from its first to its last.
pub unsafe fn run(kernel: &Kernel, arrays: &[Array], threads: usize) -> Result<()> {
    let (inputs, mut kernel) =
        (kernel.signature().inputs().len().min(arrays.len()), kernel.clone());
    kernel.check_array_counts(inputs, arrays.len() - inputs)?;
    let spans = (0..arrays.len()).map(|port| Ok((port, place(&mut kernel, port, arrays)?)));
    let spans = spans.collect::<Result<Vec<_>>>()?;
    let count = arrays[0].count;
    if count == 0 {
        return Ok(());
    }

    // A slice that is written may overlap no other. So such ports share one, in which the job tests that they fit together.
    let mut shared = cluster(spans.clone());
    shared.retain(|it| it.ports.len() > 1 && it.ports.iter().any(|&port| port >= inputs));
    for it in &shared {
        for &port in &it.ports {
            let view = view(
                &kernel,
                port,
                &arrays[port],
                (spans[port].1.start - it.bytes.start) as usize,
            )?;
            kernel.placements[port] = kernel.placements[port].through(view)?;
        }
    }
    let bytes = |range: &Range<u64>| {
        (
            std::ptr::with_exposed_provenance_mut::<u8>(range.start as usize),
            (range.end - range.start) as usize,
        )
    };
    let mut job = Job::new(&kernel);
    for (port, span) in
        spans.iter().filter(|(port, _)| !shared.iter().any(|it| it.ports.contains(port)))
    {
        let (first, length) = bytes(span);
        // SAFETY: these are the caller's items, and no slice that is written overlaps them.
        job = unsafe {
            match *port < inputs {
                true if length == 0 => job.read::<u8>(&[]),
                true => job.read(slice::from_raw_parts(first, length)),
                false => job.write(slice::from_raw_parts_mut(first, length)),
            }
        };
    }
    for it in &shared {
        let (names, (first, length)) = (
            Vec::from_iter(it.ports.iter().map(|&port| kernel.placements[port].port.name())),
            bytes(&it.bytes),
        );
        // SAFETY: arrays that overlap lie in one object, and no other slice overlaps these.
        job = job.share(&names, unsafe { slice::from_raw_parts_mut(first, length) });
    }
    if shared.is_empty() { job } else { job.take(count) }.run_on(threads)
}

/// Gives a port its array's view. Returns the addresses from its first item to the end of its last.
fn place(kernel: &mut Kernel, port: usize, arrays: &[Array]) -> Result<Range<u64>> {
    let array @ &Array { data, count, stride, arrangement } = &arrays[port];
    if arrangement != 0 || ![0, kernel.placements[port].stride].contains(&stride) {
        let name = kernel.placements[port].port.name();
        *kernel = kernel.clone().view(name, view(kernel, port, array, 0)?)?;
    }
    let (placement, start) = (kernel.placements[port], data.expose_provenance() as u64);
    let is_possible =
        count.checked_mul(placement.stride).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    let (kind, cause) =
        match start.checked_add(if is_possible { placement.end(count) } else { u64::MAX }) {
            _ if !placement.port.is_list() && count != arrays[0].count => (
                ErrorKind::Length,
                format!("has {count} items, but the first array has {}", arrays[0].count),
            ),
            _ if data.is_null() && count > 0 => (ErrorKind::Argument, "is null".into()),
            None => (
                ErrorKind::Length,
                format!("cannot have {count} items of {} bytes", placement.stride),
            ),
            Some(end) => return Ok(start..end),
        };
    Err(kernel.blame(port, kind, cause))
}

fn view(kernel: &Kernel, port: usize, array: &Array, offset: usize) -> Result<View> {
    let own = kernel.placements[port];
    let arrangement = match usize::try_from(array.arrangement) {
        Ok(0) => own.arrangement,
        Ok(at @ 1..=5) => ARRANGEMENTS[at - 1],
        _ => {
            return Err(kernel.blame(
                port,
                ErrorKind::Argument,
                "has an arrangement that is unknown",
            ));
        }
    };
    let tight = || own.through(View::new(0, 1 << 10).arranged(arrangement)).map(|it| it.span());
    Ok(View::new(offset, if array.stride == 0 { tight()? } else { array.stride })
        .arranged(arrangement))
}
