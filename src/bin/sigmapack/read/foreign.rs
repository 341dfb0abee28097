//! Kinds of file that people bring and that we do not read, each with a way to convert it.

use std::path::Path;

/// What it is called, its remedy, its marks as (offset, bytes), and its extensions.
type Kind = (&'static str, &'static str, &'static [(usize, &'static [u8])], &'static str);

const DECOMPRESS: &str = "decompress it first, or pipe it in as `-`";
const RASTER: &str = "`gdal_translate` makes a TIFF of it";
const POINTS: &str = "save its points as a .npy, or as a table of x, y and z";
const ATOMS: &str = "save its atoms' coordinates as a .npy, or as a table of x, y and z";
const ARRAY: &str = "save the array that you want as a .npy";
const TABLE: &str = "save it as CSV";

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    ("compressed by gzip", DECOMPRESS, &[(0, b"\x1f\x8b")], ""),
    ("compressed by bzip2", DECOMPRESS, &[(4, b"1AY&SY")], ""),
    ("compressed by xz", DECOMPRESS, &[(0, b"\xfd7zXZ\0")], ""),
    ("compressed by Zstandard", DECOMPRESS, &[(0, b"\x28\xb5\x2f\xfd")], ""),
    ("an archive", "unpack it first", &[(257, b"ustar"), (0, b"7z\xbc\xaf"), (0, b"Rar!\x1a")], ""),
    ("a JPEG", "its lossy compression has changed the numbers, so get it as a TIFF", &[(0, b"\xff\xd8\xff")], ""),
    ("an ESRI ASCII grid", RASTER, &[(0, b"ncols "), (0, b"ncols\t")], ""),
    ("a Surfer grid", RASTER, &[(0, b"DSAA\n"), (0, b"DSAA\r"), (0, b"DSBB"), (0, b"DSRB")], ""),
    ("a netCDF file", RASTER, &[(0, b"CDF\x01"), (0, b"CDF\x02"), (0, b"CDF\x05")], ""),
    ("a GRIB file", RASTER, &[(0, b"GRIB\0"), (0, b"GRIB\xff")], "grib grib2 grb grb2"),
    ("an OpenEXR image", RASTER, &[(0, b"\x76\x2f\x31\x01")], ""),
    ("a FITS file", ARRAY, &[(0, b"SIMPLE  =")], ""),
    ("an HDF5 or netCDF-4 file", ARRAY, &[(0, b"\x89HDF")], ""),
    ("a MATLAB file", ARRAY, &[(0, b"MATLAB 5.0"), (0, b"MATLAB 7.3")], ""),
    ("a NIfTI volume", ARRAY, &[(344, b"n+1\0"), (344, b"ni1\0"), (4, b"n+2\0")], "nii"),
    ("a DICOM image", ARRAY, &[(128, b"DICM")], "dcm"),
    ("an NRRD volume", ARRAY, &[(0, b"NRRD000")], ""),
    ("a VTK file", ARRAY, &[(0, b"# vtk DataFile")], "vtu vtp vti"),
    ("a Python pickle", ARRAY, &[], "pkl pickle"),
    ("a file of tensors", ARRAY, &[], "safetensors pt pth"),
    ("JSON", ARRAY, &[], "json"),
    ("a raw height map with no header", "load it with `numpy.fromfile`, and save it as a .npy", &[], "r16 r32 raw hgt"),
    ("a Parquet file", TABLE, &[(0, b"PAR1\x15")], "parquet"),
    ("an Arrow file", TABLE, &[(0, b"ARROW1\0")], ""),
    ("an Excel workbook", TABLE, &[(0, b"\xd0\xcf\x11\xe0")], ""),
    ("a PCD point cloud", POINTS, &[(0, b"# .PCD"), (0, b"VERSION 0.7"), (0, b"VERSION .7")], "pcd"),
    ("a LAS or LAZ point cloud", POINTS, &[], "las laz"),
    ("an E57 point cloud", POINTS, &[(0, b"ASTM-E57")], ""),
    ("an OBJ mesh", POINTS, &[], "obj"),
    ("an STL mesh", POINTS, &[], "stl"),
    ("an OFF mesh", POINTS, &[], "off"),
    ("a glTF scene", POINTS, &[(0, b"glTF\x02")], "gltf"),
    ("a PDB structure", ATOMS, &[(0, b"HEADER    "), (0, b"CRYST1 "), (0, b"MODEL     ")], "pdb ent"),
    ("a CIF structure", ATOMS, &[], "cif mmcif"),
    ("a file of molecules", ATOMS, &[], "gro mol mol2 sdf dcd xtc trr"),
];

/// The bytes that the marks lie within.
pub const START_BYTES: u64 = 512;

/// Why a file that starts so is not read, if it bears a mark.
pub fn by_mark(start: &[u8]) -> Option<String> {
    let is_there = |&(at, mark): &(usize, &[u8])| {
        start.get(at..at + mark.len()).is_some_and(|found| found.eq_ignore_ascii_case(mark))
    };
    KINDS.iter().find(|(_, _, marks, _)| marks.iter().any(is_there)).map(refusal)
}

/// Why a file was no table, if its name tells. A table may have any name, so this comes last.
pub fn by_name(path: &Path, start: &[u8]) -> Option<String> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    let first_line = start.split(|byte| *byte == b'\n').next()?.trim_ascii();
    let starts_with_a_count = !first_line.is_empty() && first_line.iter().all(u8::is_ascii_digit);
    let counted = |name, remedy| starts_with_a_count.then(|| refusal(&(name, remedy, &[], "")));
    match &*extension {
        "pts" => counted("a PTS point cloud, with a count on its first line", "remove that line"),
        "xyz" => counted(
            "an XYZ molecule, with a count and a comment on its first lines",
            "remove those two, and give `--columns 1,2,3`",
        ),
        _ => KINDS
            .iter()
            .find(|(.., all)| all.split_whitespace().any(|own| own == extension))
            .map(refusal),
    }
}

fn refusal((name, remedy, ..): &Kind) -> String {
    format!("it is {name}, which is not read: {remedy}")
}
