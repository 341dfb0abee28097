//! Arrays in a folder that a run would leave beside its own, as if they went together.

use std::path::Path;

use anyhow::{Result, ensure};
use sigmapack_arrays::points::{FIT_FIELDS, PLANE_FIELDS};
use sigmapack_gpu::linalg::Operation;

use crate::read::Origin;

/// Refuses to replace only some of the files that one earlier run has written in a `folder`.
pub fn check(folder: &Path, written: &[String], inputs: &[&Origin]) -> Result<()> {
    let of_matrices = Operation::ALL.iter().filter(|operation| operation.command.is_some());
    let of_matrices =
        of_matrices.map(|it| Vec::from_iter(it.outputs.iter().map(|(name, _)| *name)));
    let is_an_old_result = |name: &String| {
        let path = folder.join(name).canonicalize().ok();
        path.is_some() && inputs.iter().all(|input| input.path != path)
    };
    for outputs in of_matrices.chain([FIT_FIELDS.into(), PLANE_FIELDS.into()]) {
        let found = outputs.iter().map(|name| format!("{name}.npy")).filter(is_an_old_result);
        let (replaced, left): (Vec<_>, Vec<_>) = found.partition(|name| written.contains(name));
        ensure!(
            replaced.is_empty() || left.is_empty(),
            "cannot write {}: {} from an earlier run would be left beside a new {}. Remove the old files, or name \
             another folder",
            folder.display(),
            left.join(" and "),
            replaced[0]
        );
    }
    Ok(())
}
