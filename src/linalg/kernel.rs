//! The matrix kernels' constructors and description.

use fearless_simd::Level;

use super::{Fma, Layout, Signs, judge, twin};
use crate::kernel::{Description, Port, Scalar};
use crate::shader::{Library, Program};
use crate::verdict::Bound;
use crate::{ErrorKind, Kernel, Result};

/// Far more than converge, and far fewer than would trip a driver's watchdog.
const MAX_SWEEPS: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Svd(Signs),
    Jacobi { signs: Signs, sweeps: u32, fma: Fma },
    Values(Signs),
    Polar(Signs),
    Rotation,
    Quat,
    Eigh,
    Pinv { rcond: f32 },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MatrixKernel {
    pub layout: Layout,
    pub operation: Operation,
}

/// Matrix kernels. Each reads one array of matrices, `a`. See [`linalg`](crate::linalg) for their
/// range and their treatment of NaN.
impl Kernel {
    /// The singular value decomposition by the direct method. Writes `u`, `s` and `vt`, where
    /// `a = u * diag(s) * vt` and the values descend in size.
    pub fn svd(layout: Layout, signs: Signs) -> Self {
        Self::matrix(layout, Operation::Svd(signs))
    }

    /// As [`svd`](Self::svd), by the Jacobi method of McAdams et al. It is slower and less
    /// accurate, but uses only `+` and `*`, so that a GPU can equal the CPU bit for bit.
    ///
    /// # Errors
    /// If the layout is 2×2, or `sweeps` is not from 1 to 64.
    pub fn svd_jacobi(layout: Layout, signs: Signs, sweeps: u32, fma: Fma) -> Result<Self> {
        if layout.size() != 3 {
            return Err(ErrorKind::Argument
                .because("the Jacobi method is for 3×3 matrices: use the direct method for 2×2"));
        }
        if !(1..=MAX_SWEEPS).contains(&sweeps) {
            return Err(ErrorKind::Argument
                .because(format!("sweeps must be from 1 to {MAX_SWEEPS}, not {sweeps}")));
        }
        Ok(Self::matrix(layout, Operation::Jacobi { signs, sweeps, fma }))
    }

    /// The singular values alone. Writes `s`.
    pub fn singular_values(layout: Layout, signs: Signs) -> Self {
        Self::matrix(layout, Operation::Values(signs))
    }

    /// The polar decomposition. Writes `r` and `p`, where `a = r * p`.
    pub fn polar(layout: Layout, signs: Signs) -> Self {
        Self::matrix(layout, Operation::Polar(signs))
    }

    /// The closest rotation. Writes `r`.
    pub fn closest_rotation(layout: Layout) -> Self {
        Self::matrix(layout, Operation::Rotation)
    }

    /// The closest rotation as a unit quaternion. Writes `q`: 16 bytes, x, y, z, w, with w ≥ 0.
    pub fn closest_quat(layout: Layout) -> Self {
        Self::matrix(layout, Operation::Quat)
    }

    /// The eigendecomposition of the symmetric matrix with `a`'s lower triangle. Writes `w`,
    /// ascending, and `v`, whose columns are the vectors.
    pub fn eigh(layout: Layout) -> Self {
        Self::matrix(layout, Operation::Eigh)
    }

    /// The pseudo-inverse. Writes `pinv`. Singular values of at most `rcond` times the largest
    /// count as zero; [`DEFAULT_RCOND`](super::DEFAULT_RCOND) is the usual choice.
    ///
    /// # Errors
    /// If `rcond` is negative or not finite.
    pub fn pinv(layout: Layout, rcond: f32) -> Result<Self> {
        if !(0.0..f32::INFINITY).contains(&rcond) {
            return Err(ErrorKind::Argument
                .because(format!("rcond must be finite and not negative, not {rcond}")));
        }
        Ok(Self::matrix(layout, Operation::Pinv { rcond }))
    }

    fn matrix(layout: Layout, operation: Operation) -> Self {
        Self::new(MatrixKernel { layout, operation })
    }
}

impl Operation {
    /// The sign convention of the results.
    pub fn signs(self) -> Signs {
        match self {
            Self::Svd(signs) | Self::Jacobi { signs, .. } => signs,
            Self::Values(signs) | Self::Polar(signs) => signs,
            _ => Signs::Signed,
        }
    }
}

impl MatrixKernel {
    /// WGSL that converts between this layout's words and matrices.
    fn layout_functions(&self) -> String {
        let (layout, n) = (self.layout, self.layout.size());
        let mut read = Vec::new();
        let mut written = vec![String::from("0u"); layout.words()];
        let mut values = vec![String::from("0u"); layout.vector_words()];
        for column in 0..n {
            values[column] = format!("bitcast<u32>(v[{column}])");
            for row in 0..n {
                let word = layout.word_of(column, row);
                read.push(format!("bitcast<f32>(a[{word}])"));
                written[word] = format!("bitcast<u32>(m[{column}][{row}])");
            }
        }
        let (matrix, words, vector_words) = (format!("mat{n}x{n}f"), written.len(), values.len());
        let [read, written, values] = [read, written, values].map(|list| list.join(", "));
        format!(
            "fn input_matrix() -> {matrix} {{ return {matrix}({read}); }}\n\
             fn matrix_words(m: {matrix}) -> array<u32, {words}> {{ return array({written}); }}\n\
             fn value_words(v: vec{n}f) -> array<u32, {vector_words}> {{ return array({values}); }}\n"
        )
    }
}

impl Description for MatrixKernel {
    fn id(&self) -> String {
        let layout = match self.layout {
            Layout::Mat2 => "mat2",
            Layout::Mat3 => "mat3",
            Layout::Mat3A => "mat3a",
            Layout::Mat2RowMajor => "mat2-rows",
            Layout::Mat3RowMajor => "mat3-rows",
        };
        let (name, method) = match self.operation {
            Operation::Svd(_) => ("svd", "/direct"),
            Operation::Jacobi { .. } => ("svd", "/jacobi"),
            Operation::Values(_) => ("singular-values", ""),
            Operation::Polar(_) => ("polar", ""),
            Operation::Rotation => ("closest-rotation", ""),
            Operation::Quat => ("closest-quat", ""),
            Operation::Eigh => ("eigh", ""),
            Operation::Pinv { .. } => ("pinv", ""),
        };
        let signs = if self.operation.signs() == Signs::Signed { "" } else { "-non-negative" };
        format!("{name}{signs}/{layout}{method}")
    }

    fn inputs(&self) -> Vec<Port> {
        vec![Port::new("a", Scalar::F32, self.layout.words())]
    }

    fn outputs(&self) -> Vec<Port> {
        let matrix = |name| Port::new(name, Scalar::F32, self.layout.words());
        let values = |name| Port::new(name, Scalar::F32, self.layout.vector_words());
        match self.operation {
            Operation::Svd(_) | Operation::Jacobi { .. } => {
                vec![matrix("u"), values("s"), matrix("vt")]
            }
            Operation::Values(_) => vec![values("s")],
            Operation::Polar(_) => vec![matrix("r"), matrix("p")],
            Operation::Rotation => vec![matrix("r")],
            Operation::Quat => vec![Port::new("q", Scalar::F32, 4)],
            Operation::Eigh => vec![values("w"), matrix("v")],
            Operation::Pinv { .. } => vec![matrix("pinv")],
        }
    }

    fn program(&self) -> Program {
        let (entry, parameter) = match self.operation {
            Operation::Svd(_) => (include_str!("../../shaders/entry/svd.wgsl"), 0),
            Operation::Jacobi { sweeps, .. } => {
                (include_str!("../../shaders/entry/svd_jacobi.wgsl"), sweeps)
            }
            Operation::Values(_) => (include_str!("../../shaders/entry/singular_values.wgsl"), 0),
            Operation::Polar(_) => (include_str!("../../shaders/entry/polar.wgsl"), 0),
            Operation::Rotation => (include_str!("../../shaders/entry/closest_rotation.wgsl"), 0),
            Operation::Quat => (include_str!("../../shaders/entry/closest_quat.wgsl"), 0),
            Operation::Eigh => (include_str!("../../shaders/entry/eigh.wgsl"), 0),
            Operation::Pinv { rcond } => {
                (include_str!("../../shaders/entry/pinv.wgsl"), rcond.to_bits())
            }
        };
        let source = format!(
            "{}\nconst NON_NEGATIVE = {};\n{}{}",
            Library::Linalg.wgsl(),
            self.operation.signs() == Signs::NonNegative,
            self.layout_functions(),
            entry.replace("matN", &format!("mat{}", self.layout.size())),
        );
        Program { source, parameter }
    }

    fn twin(&self, level: Level, inputs: &[&[u8]], outputs: &mut [&mut [u8]]) {
        twin::run(level, self, inputs[0], outputs);
    }

    fn bounds(&self) -> Vec<Bound> {
        judge::bounds(self.operation)
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        judge::measure(self, inputs[0], outputs, errors);
    }
}
