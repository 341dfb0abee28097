//! A dumped case as one page, which runs it on WebGPU.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, PreEscaped, html};

use super::dump::Files;

/// It holds all of the `files` that WebGPU can use.
pub(super) fn page(id: &str, files: &Files) -> String {
    let is_read = |name: &str| [".json", ".wgsl", ".bin"].iter().any(|end| name.ends_with(end));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Replay of " (id) }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 { "Replay of " (id) }
            p #verdict role="status" { "Running…" }
            div #details {}
            @for (name, bytes) in files.iter().filter(|(name, _)| is_read(name)) {
                script type="application/octet-stream" data-file=(name) { (BASE64_STANDARD.encode(bytes)) }
            }
            script type="module" { (PreEscaped(include_str!("replay.js"))) }
        }
    };
    page.into_string()
}
