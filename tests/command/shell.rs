//! A scratch folder to run the command in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use bytemuck::Pod;

pub struct Shell(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.write("deformation.npy", include_bytes!("../../examples/data/deformation.npy"));
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Saves a .npy whose shape is written as a Python tuple.
    pub fn save<T: Pod>(&self, name: &str, dtype: &str, shape: &str, values: &[T]) {
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}");
        let header = format!("{header:117}\n");
        self.write(
            name,
            [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), bytemuck::cast_slice(values)]
                .concat(),
        );
    }

    pub fn load<T: npyz::Deserialize>(&self, name: &str) -> (Vec<u64>, Vec<T>) {
        let bytes = self.read(name);
        let file = npyz::NpyFile::new(&bytes[..]).unwrap();
        (file.shape().into(), file.into_vec().unwrap())
    }

    pub fn texels(&self, name: &str) -> ((u32, u32), Vec<u8>) {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap();
        let mut texels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut texels).unwrap();
        (reader.info().size(), texels)
    }

    pub fn save_png(
        &self,
        size: [u32; 2],
        color: png::ColorType,
        chunk: Option<&str>,
        data: &[u8],
    ) {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
        encoder.set_color(color);
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(data).unwrap();
        // After the image and compressed: the least usual place for it.
        if let Some(text) = chunk {
            writer
                .write_text_chunk(&png::text_metadata::ZTXtChunk::new("sigmapack", text))
                .unwrap();
        }
        writer.finish().unwrap();
        self.write("other.png", bytes);
    }

    /// The numbers that a command prints for a table, with no warning.
    #[track_caller]
    pub fn numbers(&self, command: &str, table: &str) -> Vec<f64> {
        self.write("in.csv", table);
        let ran = self.ok(&format!("{command} in.csv -o -")).never_says("warning");
        ran.out
            .lines()
            .skip(1)
            .flat_map(|row| row.split(','))
            .map(|cell| cell.parse().unwrap())
            .collect()
    }

    /// Each number is within this `share` of its right value, or of one if that is zero.
    #[track_caller]
    pub fn gives(&self, command: &str, table: &str, right: &[f64], share: f64) {
        let found = self.numbers(command, table);
        let is_close = |(found, &right): (&f64, &f64)| {
            (found - right).abs() <= share * if right == 0.0 { 1.0 } else { right.abs() }
        };
        assert!(
            found.len() == right.len() && found.iter().zip(right).all(is_close),
            "{command} of {table:?} gives {found:?}"
        );
    }

    #[track_caller]
    pub fn refuses(&self, command: &str, table: &str, remedy: &str) {
        let output = if command.starts_with("pack") { "refused.png" } else { "refused.npz" };
        self.write("in.csv", table);
        self.fails(2, &format!("{command} in.csv -o {output}")).says(remedy);
        assert!(!self.path(output).exists());
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sigmapack"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    /// A line for `sh`, in which `$S` is the command.
    pub fn sh(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).env("S", env!("CARGO_BIN_EXE_sigmapack")).current_dir(&self.0);
        command
    }

    pub fn script(&self, line: &str) -> Ran {
        Ran::of(&mut self.sh(line))
    }

    /// Runs as on a machine with no GPU driver.
    pub fn without_drivers(&self, arguments: &str) -> Ran {
        Ran::of(self.command(arguments).env("WGPU_BACKEND", "noop"))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments)).exited(0)
    }

    #[track_caller]
    pub fn fails(&self, code: i32, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments)).exited(code)
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8_lossy(&b).into());
        Self { code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.err.contains(text), "{text:?} in:\n{}", self.err);
        self
    }
}
