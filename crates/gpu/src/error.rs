//! The crate's one error type.

/// Why a call was refused or failed. The message names the cause; its wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`], for programs that act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option has no meaning, or a kernel was given the wrong number of arrays.
    Argument,
    /// A slice or buffer range does not hold the right number of items.
    Length,
    /// A buffer or texture lacks a usage flag.
    Usage,
    /// An offset is misaligned, or a range or region lies outside its buffer or texture.
    Offset,
    /// An output shares bytes with another array.
    Overlap,
    /// A texture's format, sample count or dimension cannot hold packed texels.
    Texture,
    /// The work exceeds a limit of the device.
    Limit,
    /// No adapter exists, or none matches the request.
    NoAdapter,
    /// The device failed, hung or was lost.
    Device,
    /// A shader does not compile or translate.
    Shader,
    /// An image is damaged or not described, or an array cannot be written as one.
    Image,
}

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl ErrorKind {
    /// An error of this class.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into() }
    }
}

/// Finds the one of `all` that displays as `name`, in any letter case.
pub fn by_name<T: Copy + std::fmt::Display>(what: &str, all: &[T], name: &str) -> Result<T> {
    let names: Vec<_> = all.iter().map(T::to_string).collect();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name.trim())) {
        Some(index) => Ok(all[index]),
        None => Err(ErrorKind::Argument
            .because(format!("unknown {what} {name:?}: choose from {}", names.join(", ")))),
    }
}
