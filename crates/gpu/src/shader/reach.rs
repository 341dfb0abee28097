//! Leaves out the declarations that a shader does not reach. A compiler would parse and check them all.

use std::collections::HashMap;

/// Whole lines at the top level: one declaration with the comment above it, or one line of anything else.
struct Part<'a> {
    text: &'a str,
    /// If it is one of ours, and so may be left out.
    name: Option<&'a str>,
    follows_a_blank: bool,
}

/// `wgsl`, less those of our functions, structs and constants that neither `roots` nor the rest of it reach.
/// Its first comment, which has the licence, stays. Comments that belong to no declaration go.
pub fn reached(wgsl: &str, roots: &[&str]) -> String {
    let parts = split(wgsl);
    let mut unreached: HashMap<_, _> =
        parts.iter().filter_map(|it| Some((it.name?, it.text))).collect();
    let mut pending = Vec::from_iter(parts.iter().filter(|it| it.name.is_none()).map(|it| it.text));
    pending.extend(roots);
    while let Some(text) = pending.pop() {
        let words = text.lines().flat_map(|line| code(line).split(ends_a_word));
        pending
            .extend(words.filter(|word| is_ours(word)).filter_map(|word| unreached.remove(word)));
    }
    let mut text = String::new();
    for part in parts.iter().filter(|it| it.name.is_none_or(|name| !unreached.contains_key(name))) {
        text.extend([if part.follows_a_blank { "\n" } else { "" }, part.text]);
    }
    text
}

/// Whether `wgsl` has a function, struct or constant of ours with this name.
pub fn declares(wgsl: &str, name: &str) -> bool {
    wgsl.lines().any(|line| declared(line) == Some(name))
}

pub fn is_ours(name: &str) -> bool {
    let is_a_struct = name.strip_prefix("Sp").is_some_and(|it| it.starts_with(char::is_uppercase));
    is_a_struct || name.starts_with("sp_") || name.starts_with("SP_")
}

pub fn ends_a_word(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn split(wgsl: &str) -> Vec<Part<'_>> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    let (mut name, mut depth, mut follows_a_blank) = (None, 0, false);
    for line in wgsl.split_inclusive('\n') {
        end += line.len();
        let own = code(line).trim_end();
        if depth == 0 && name.is_none() && own.is_empty() {
            if line.trim().is_empty() {
                let text = &wgsl[start..end - line.len()];
                parts.extend((start == 0).then_some(Part { text, name, follows_a_blank }));
                (start, follows_a_blank) = (end, true);
            }
            continue;
        }
        // An attribute may stand on a line above an entry point, which nothing calls.
        let follows_an_attribute = || {
            parts
                .last()
                .is_some_and(|it: &Part<'_>| it.text.contains('@') && !it.text.contains(';'))
        };
        if depth == 0 && name.is_none() {
            name = declared(line).filter(|_| !follows_an_attribute());
        }
        depth += own.matches('{').count() as isize - own.matches('}').count() as isize;
        if depth == 0 && (name.is_none() || own.ends_with([';', '}'])) {
            parts.push(Part { text: &wgsl[start..end], name: name.take(), follows_a_blank });
            (start, follows_a_blank) = (end, false);
        }
    }
    parts.push(Part { text: &wgsl[start..], name: None, follows_a_blank: false });
    parts
}

fn declared(line: &str) -> Option<&str> {
    let rest = ["fn ", "struct ", "const "].iter().find_map(|word| line.strip_prefix(word))?;
    rest.split(ends_a_word).next().filter(|name| is_ours(name))
}

fn code(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}
