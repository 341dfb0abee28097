//! The matrix operations.

use anyhow::{Result, ensure};
use sigmapack_arrays::directions::Tracks;
use sigmapack_arrays::matrices::{Findings, Float, Plan, Request};
use sigmapack_arrays::messages::{Tally, counted};
use sigmapack_arrays::shapes::{Items, Reads};

use sigmapack_arrays::triangle::Triangle;
use sigmapack_gpu::linalg::Form;

use crate::args::{Matrices, MatrixCommand, Precision};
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
        let others = self
            .others
            .iter()
            .map(|path| Input::beside(path, columns))
            .collect::<Result<Vec<_>>>()?;
        let request = Request {
            operation: self.operation,
            settings: &self.settings,
            packed: self.packed,
            // The reader checks the symmetry, and leaves every matrix symmetric.
            triangle: self.packed.is_none().then_some(Triangle::Lower),
            dim: self.dim,
            scalar_first: self.scalar_first,
            is_double: precision.map(|precision| precision == Precision::F64),
            device: &files.device,
        };
        input.look_for_transforms()?;
        let found = input.outline.matrices(request.reads(), *shape, true);
        // Without its first row, one square matrix would be none.
        if !found.as_ref().is_ok_and(|items| !items.is_row && request.reads() != Reads::Transforms)
        {
            input.check_header()?;
        }
        let items = input.named(found)?;
        // A previous result only breaks ties, so its digits do not count.
        let are_single = self.operation != self.asked || others.iter().all(Input::is_single);
        let plan = request.plan(&items, input.is_single() && are_single)?;
        let part = match request.reads() {
            Reads::Symmetric(None) => Part::Symmetric(self.triangle),
            Reads::Symmetric(Some(_)) | Reads::Squares | Reads::Transforms | Reads::Values => {
                Part::Whole
            }
        };
        let run = if plan.is_double { Self::run_in::<f64> } else { Self::run_in::<f32> };
        run(self, input, others, &items, part, &plan)
    }

    fn run_in<T: Float>(
        &self,
        mut input: Input,
        mut others: Vec<Input>,
        items: &Items,
        part: Part,
        plan: &Plan,
    ) -> Result<()> {
        let files = &self.matrices.files;
        let outputs = plan.outputs();
        let is_wanted = |name: &str| self.asked.outputs.iter().any(|(asked, _)| *asked == name);
        let arrays = outputs
            .iter()
            .filter(|(name, _)| is_wanted(name))
            .map(|(name, shape)| Array::new(name, shape));
        let scalar = plan.kernel.signature().outputs()[0].scalar();
        let shapes = plan.inputs().split_off(1);
        for (other, shape) in others.iter().zip(&shapes) {
            other.check_items(
                &items.leading,
                &Vec::from_iter(shape.iter().map(|&length| length as u64)),
                self.scalar_first,
            )?;
        }
        let mut writer = Writer::create(
            &files.output,
            &items.leading,
            scalar,
            arrays.collect(),
            &Vec::from_iter([&input].into_iter().chain(&others).map(|input| &input.origin)),
        )?;

        let mut run = Run::start(files, &plan.kernel, items.leading.iter().product())?;
        let (mut findings, mut sheared) = (Findings::default(), Tally::default());
        let (mut entries, mut results) = (Vec::<T>::new(), vec![Vec::<T>::new(); outputs.len()]);
        let mut tracks = Tracks::new(&items.leading);
        for count in run.batches() {
            let first = findings.count;
            for (result, (_, shape)) in results.iter_mut().zip(&outputs) {
                result.resize(count * shape.iter().product::<usize>(), T::zeroed());
            }
            let done = input.read_matrices(count, items, part, &mut entries).and_then(|()| {
                plan.check(&entries)?;
                let mut results = Vec::from_iter(results.iter_mut().map(Vec::as_mut_slice));
                let read = |(other, shape): (&mut Input, &Vec<usize>)| {
                    other.read_in_turn(count * shape.iter().product::<usize>())
                };
                let rest = others.iter_mut().zip(&shapes).map(read).collect::<Result<Vec<_>>>()?;
                let mut inputs = Vec::from_iter(rest.iter().map(Vec::as_slice));
                inputs.insert(0, &entries);
                plan.run(&inputs, &mut results, &mut findings, |job| run.process(job))
            });
            input.locate(done, first, items.numbers)?;
            if let (Form::Transform, Some(shears)) = (self.operation.reads(), results.last()) {
                (first..)
                    .zip(shears)
                    .for_each(|(index, &shear)| sheared.add(index, shear.into() > SHEAR));
            }
            if let Some(at) = plan.operation.quaternion().filter(|_| self.is_continuous) {
                tracks.smooth(&mut results[at], outputs[at].1.iter().product());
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
