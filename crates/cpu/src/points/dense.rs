//! Some sets with copies of their own points, for a device that cannot take the whole lists.

use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::points::{FitOptions, PointsCall};
use sigmapack_gpu::{ErrorKind, Kernel, Result};

use super::Ports;
use super::lists::Lists;
use crate::Job;
use crate::part::Part;

pub struct Dense {
    kernel: Kernel,
    /// One for each port.
    arrays: Vec<Vec<u8>>,
    count: usize,
}

impl Dense {
    /// Of as many of the first sets of a checked `part` as fit in lists of so many `bytes`.
    ///
    /// # Errors
    /// If not even one does, or they are not sets of points.
    pub fn new(part: &Part<'_>, bytes: usize) -> Result<Self> {
        let &Call::Points(call) = part.kernel.call() else {
            return Err(ErrorKind::Limit
                .because(format!("{} has a list of over {bytes} bytes", part.kernel.id())));
        };
        let (lists, ports) = (Lists::new(part, call), Ports::new(part, call));
        let kernel = PointsCall {
            fit: FitOptions { indices: false, ..call.fit },
            has_starts: false,
            ..call
        }
        .kernel();
        let (sizes, most) = (
            [kernel.input_sizes(), kernel.output_sizes()].concat(),
            bytes / (lists.size * lists.number_bytes),
        );
        let (mut arrays, mut points, mut count) = (vec![Vec::new(); sizes.len()], 0, 0);
        for set in
            (0..part.count.min(bytes / sizes[sizes.len() - 1])).map(|item| lists.set(part, item))
        {
            if points + set.members.len() > most {
                break;
            }
            arrays[0].extend(
                [points, set.members.len()]
                    .map(|number| (number as u32).to_ne_bytes())
                    .as_flattened(),
            );
            let read = lists
                .all
                .iter()
                .zip(set.starts)
                .enumerate()
                .filter(|(at, _)| !(call.is_plane && *at == 1));
            for (port, (list, start)) in
                (1..).zip(read.filter_map(|(_, (list, start))| Some(((*list)?, start))))
            {
                let members =
                    set.members.clone().filter_map(|member| list.get(start + lists.index(member)));
                members.for_each(|member| arrays[port].extend_from_slice(&member[..sizes[port]]));
            }
            let is_shared = kernel.signature().inputs()[sizes.len() - 2].is_list();
            for &column in ports.last_input.iter().filter(|_| count == 0 || !is_shared) {
                arrays[sizes.len() - 2]
                    .extend_from_slice(&part.at(column, count)[..lists.number_bytes]);
            }
            (points, count) = (points + set.members.len(), count + 1);
        }
        if count == 0 {
            let length = lists.set(part, 0).members.len();
            return Err(ErrorKind::Limit.because(format!(
                "a set has {length} points, and this device binds at most {most}: use the CPU"
            )));
        }
        // A list must hold something, even if every set is empty.
        arrays
            .iter_mut()
            .zip(&sizes)
            .for_each(|(array, &size)| array.resize(array.len().max(size), 0));
        arrays[sizes.len() - 1].resize(count * sizes[sizes.len() - 1], 0);
        Ok(Self { kernel, arrays, count })
    }

    pub fn job(&mut self) -> Job<'_> {
        let (output, inputs) = self.arrays.split_last_mut().expect("a kernel has ports");
        inputs.iter().fold(Job::new(&self.kernel), |job, input| job.read(input)).write(output)
    }

    /// Gives the job's results to those sets, and removes them from the `part`.
    pub fn finish(self, part: &mut Part<'_>) {
        let (mut done, records) =
            (part.split_off_front(self.count), &self.arrays[self.arrays.len() - 1]);
        let &Call::Points(call) = part.kernel.call() else { return };
        let ports = Ports::new(&done, call);
        records
            .chunks(records.len() / self.count)
            .enumerate()
            .for_each(|(item, record)| ports.store(&mut done, item, record));
    }
}
