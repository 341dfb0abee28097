//! What `page.js` calls.

use sigmapack::batch::Device;
use sigmapack::codec::Packing;
use sigmapack::conformance::Suite;
use sigmapack::shader::{Language, Library};
use wasm_bindgen::prelude::*;

/// The report on `device`, which is thrown if a case failed.
#[wasm_bindgen]
pub async fn conform(device: String) -> Result<String, JsError> {
    let report = Suite::quick().run_async(&Device::select_async(&device).await?, |_| {}).await;
    let profile = report.profile.iter().map(|found| format!("\n  {}: {}", found.id, found.value));
    let text = report.to_string() + &profile.collect::<String>();
    if report.passed() { Ok(text) } else { Err(JsError::new(&text)) }
}

#[wasm_bindgen]
pub fn codec_glsl() -> Result<String, JsError> {
    Ok(Library::Codec.translate(Language::GlslEs)?)
}

/// For each texel, the bits of its first value, and then the texel that its values encode to.
#[wasm_bindgen]
pub fn decode_and_encode(format: &str, texels: &[u8]) -> Result<Vec<u8>, JsError> {
    let packing: Packing = format.parse()?;
    let pairs = texels.as_chunks().0.iter().map(|&texel| packing.decode(texel));
    let decoded = pairs.clone().flat_map(|pair| pair[0].to_be_bytes());
    Ok(decoded.chain(pairs.flat_map(|pair| packing.encode(pair))).collect())
}
