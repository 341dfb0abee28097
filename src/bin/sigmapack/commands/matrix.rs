//! The matrix operations.

use anyhow::{Result, ensure};
use sigmapack_files::directions::Continuity;
use sigmapack_files::matrices::{Findings, Float, Plan, Request};
use sigmapack_files::shapes::{Items, Reads};
use sigmapack_files::words::{Tally, counted};

use crate::args::{Files, Matrices, MatrixCommand, Precision};
use crate::read::{Input, Part};
use crate::run::Run;
use crate::write::{Array, Writer};

/// More shear than this is no rounding, even of a scene that was saved with five digits.
const SHEAR: f64 = 1e-4;

impl MatrixCommand {
    pub fn run(&self) -> Result<()> {
        let Matrices { files, columns, shape, precision } = &self.matrices;
        ensure!(
            !self.is_continuous || self.asked.quaternion().is_some(),
            "a rotation matrix has no sign to choose: `--continuous` goes with `--quat`"
        );
        let mut input = Input::open(&files.input, columns)?;
        input.look_for_transforms()?;
        let found = input.outline.matrices(self.request.reads(), *shape, true);
        // Without its first row, one square matrix would be none.
        if !found
            .as_ref()
            .is_ok_and(|items| !items.is_row && self.request.reads() != Reads::Transforms)
        {
            input.check_header()?;
        }
        let items = input.named(found)?;
        let is_double = precision.map(|precision| precision == Precision::F64);
        let plan = Request { is_double, device: &files.device, ..self.request }
            .plan(&items, input.is_single())?;
        match plan.is_double {
            true => self.run_in::<f64>(files, input, &items, &plan),
            false => self.run_in::<f32>(files, input, &items, &plan),
        }
    }

    fn run_in<T: Float>(
        &self,
        files: &Files,
        mut input: Input,
        items: &Items,
        plan: &Plan,
    ) -> Result<()> {
        let part = match (self.request.reads(), self.triangle) {
            (Reads::Symmetric(None), Some(triangle)) => Part::Half(triangle),
            (Reads::Symmetric(None), None) => Part::Symmetric,
            _ => Part::Whole,
        };
        let outputs = plan.outputs();
        let is_wanted = |name: &str| self.asked.outputs.iter().any(|(asked, _)| *asked == name);
        let arrays = outputs
            .iter()
            .filter(|(name, _)| is_wanted(name))
            .map(|(name, shape)| Array::new(name, shape));
        let scalar = plan.kernel.signature().outputs()[0].scalar();
        let previous =
            self.previous.as_ref().map(|path| Input::beside(path, &self.matrices.columns));
        let (mut previous, earlier) =
            (previous.transpose()?, Vec::from_iter(outputs[0].1.iter().map(|&n| n as u64)));
        previous
            .iter()
            .try_for_each(|previous| previous.check_rotations(&items.leading, &earlier))?;
        let mut writer = Writer::create(
            &files.output,
            &items.leading,
            scalar,
            arrays.collect(),
            &Vec::from_iter([&input].into_iter().chain(&previous).map(|input| &input.origin)),
        )?;

        let mut run = Run::start(files, &plan.kernel, items.leading.iter().product())?;
        let (mut findings, mut sheared) = (Findings::default(), Tally::default());
        let (mut entries, mut results) = (Vec::<T>::new(), vec![Vec::<T>::new(); outputs.len()]);
        let mut continuity = Continuity::new(&items.leading);
        for count in run.batches() {
            let first = findings.count;
            for (result, (_, shape)) in results.iter_mut().zip(&outputs) {
                result.resize(count * shape.iter().product::<usize>(), T::zeroed());
            }
            let done = input.read_matrices(count, items, part, &mut entries).and_then(|()| {
                plan.check(&entries)?;
                let mut results = Vec::from_iter(results.iter_mut().map(Vec::as_mut_slice));
                let earlier =
                    previous.as_mut().map(|it| it.read_in_turn(results[0].len())).transpose()?;
                let inputs = Vec::from_iter([&entries[..]].into_iter().chain(earlier.as_deref()));
                plan.run(&inputs, &mut results, &mut findings, |job| run.process(job))
            });
            input.locate(done, first, items.numbers)?;
            if let (Reads::Transforms, Some(shears)) = (self.request.reads(), results.last()) {
                (first..)
                    .zip(shears)
                    .for_each(|(index, &shear)| sheared.add(index, shear.into() > SHEAR));
            }
            if let Some(at) = plan.operation.quaternion().filter(|_| self.is_continuous) {
                continuity.mend(&mut results[at], outputs[at].1.iter().product());
            }
            let wanted = results.iter().zip(&outputs).filter(|(_, (name, _))| is_wanted(name));
            writer
                .append(&Vec::from_iter(wanted.map(|(result, _)| bytemuck::cast_slice(result))))?;
        }
        let remark = (sheared.count > 0).then(|| {
            let (count, first) = (counted(sheared.count, ["has", "have"]), input.place(sheared.first, items.numbers));
            format!("{count} shear, from {first}: the `shear` output says what a rotation and a scale leave out")
        });
        let summary = run.finish(["matrix", "matrices"])?;
        writer.commit()?;
        summary.tell(remark);
        findings
            .of_the_input()
            .into_iter()
            .chain(findings.of_the_results(plan.operation))
            .for_each(|w| input.warn(&w, items.numbers));
        Ok(())
    }
}
