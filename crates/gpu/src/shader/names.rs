//! The libraries' names, and the contracts above them.

use std::collections::HashMap;

use super::reach::ends_a_word;

/// The `///` lines above each declaration of a library.
pub struct Contracts(HashMap<&'static str, String>);

impl Contracts {
    pub fn new(wgsl: &'static str) -> Self {
        let (mut contracts, mut comment) = (HashMap::new(), String::new());
        for line in wgsl.split_inclusive('\n') {
            if line.starts_with("///") {
                comment += line;
            } else if let Some(name) =
                line.split([' ', '(', ':']).nth(1).filter(|_| !comment.is_empty())
            {
                contracts.insert(name, std::mem::take(&mut comment));
            }
        }
        Self(contracts)
    }

    pub fn of(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }
}

pub fn is_private(name: &str) -> bool {
    name.starts_with("sp_impl_")
}

/// A function's or constant's name with no prefix, and with no shape such as `mat3_` after that.
pub fn without_shape(name: &str) -> &str {
    let rest = &name["sp_".len()..];
    let shapes = ["mat2_", "mat3_", "mat4_", "vec2_", "vec3_"];
    shapes.iter().find_map(|shape| rest.strip_prefix(shape)).unwrap_or(rest)
}

/// `text` with each word for which `new_name` has one replaced.
pub fn rename(text: &str, new_name: impl Fn(&str) -> Option<String>) -> String {
    let renamed = text.split_inclusive(ends_a_word).map(|piece| {
        let word = piece.trim_end_matches(ends_a_word);
        new_name(word).map_or(piece.into(), |name| name + &piece[word.len()..])
    });
    renamed.collect()
}
