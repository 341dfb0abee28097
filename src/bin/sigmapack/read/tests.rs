//! Damaged files give an error or some numbers, and never a panic.

use std::path::Path;

use anyhow::Context;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use sigmapack::Scalar;
use sigmapack_raster::{Flags, Unpacker};

use super::Input;
use crate::write::{Array, Writer};

fn sound_file(extension: &str) -> Vec<u8> {
    if extension == "png" {
        return include_bytes!("../../../../tests/data/stored/version1.png").into();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sound").with_extension(extension);
    let array = Array { name: "a", item: vec![2, 2] };
    let mut writer = Writer::create(&path, &[3], Scalar::F32, vec![array], &[]).unwrap();
    writer.append(&[bytemuck::cast_slice(&[1.5f32; 12])]).unwrap();
    writer.commit().unwrap();
    std::fs::read(path).unwrap()
}

fn read_all(path: &Path) -> anyhow::Result<()> {
    if path.ends_with("file.png") {
        let read = || {
            let mut reader = Unpacker::open(
                &sigmapack_raster::Stored::File(std::fs::File::open(path)?),
                &Flags::default(),
            )?;
            reader.read(reader.layout.texels() as usize, false, |mut job| Ok(job.run()?))??;
            reader.finish()
        };
        return read().context("file.png");
    }
    let mut input = Input::open(path, &Default::default())?;
    input.read_exactly(input.outline.shape.iter().product::<u64>() as usize).map(drop)
}

/// Any bytes, or those that mean something in a header or a table.
fn splice() -> impl Strategy<Value = Vec<u8>> {
    let meaningful = prop::sample::select(&b"0123456789,;\t\n\"#()[]' -.eTF<>"[..]);
    prop::collection::vec(prop_oneof![any::<u8>(), meaningful], 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_makes_a_reader_panic(
        extension in prop::sample::select(&["npy", "npz", "csv", "png"][..]),
        edits in prop::collection::vec((any::<Index>(), splice(), any::<bool>()), 1..4),
        cut in any::<Index>(),
    ) {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("file").with_extension(extension);
        let read = |bytes: &[u8]| std::fs::write(&path, bytes).map(|()| read_all(&path));
        let mut bytes = sound_file(extension);
        prop_assert!(read(&bytes)?.is_ok());
        // A table cut short can still be a table. A PNG's last checksum guards no data.
        let truncated = read(&bytes[..cut.index(bytes.len() - 4)])?;
        prop_assert!(extension == "csv" || truncated.is_err());

        for (at, new, overwrites) in edits {
            let at = at.index(bytes.len());
            let end = bytes.len().min(at + if overwrites { new.len() } else { 1 });
            bytes.splice(at..end, new);
        }
        if let Err(error) = read(&bytes)? {
            prop_assert!(error.to_string().contains("file."), "{error} does not name the file");
        }
    }
}
