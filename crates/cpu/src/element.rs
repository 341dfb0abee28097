//! What can be told about a slice from the type of its elements.

use sigmapack_gpu::Scalar;

#[derive(Clone, Copy)]
pub struct Element {
    pub bytes: usize,
    pub name: &'static str,
}

impl Element {
    pub fn of<T>() -> Self {
        Self { bytes: size_of::<T>(), name: std::any::type_name::<T>() }
    }

    /// Whether it may hold a port's numbers. Only a type that is known to hold others may not.
    pub fn suits(self, scalar: Scalar) -> bool {
        match (self.number(), scalar) {
            (None, _) => true,
            // Any integer may hold a texel's bytes.
            (Some(number), Scalar::U8) => number.starts_with(['i', 'u']),
            (Some(number), _) => number == scalar.name(),
        }
    }

    /// The type of a number, of an array of them, or of one of glam's types. `u8` is raw bytes, and has none.
    ///
    /// Only the name can show this for every length of array and every version of glam. A name
    /// that is not recognized passes, as a caller's own struct must.
    pub fn number(self) -> Option<&'static str> {
        let inner = self.name.trim_start_matches('[');
        let inner = &inner[..inner.bytes().position(|byte| byte == b';').unwrap_or(inner.len())];
        let mut path = inner.as_bytes().split(|&byte| byte == b':').filter(|part| !part.is_empty());
        let number = match (path.next()?, path.next(), path.next_back()) {
            (b"sigmapack_gpu", _, Some(b"Fix16")) => b"i16",
            (b"glam", Some(module), _) => module,
            (b"half", _, Some(name)) | (name, None, _) => name,
            _ => return None,
        };
        [
            "f16", "bf16", "f32", "f64", "i16", "i32", "i64", "i128", "isize", "u16", "u32", "u64",
            "u128", "usize",
        ]
        .into_iter()
        .find(|name| name.as_bytes() == number)
    }
}
