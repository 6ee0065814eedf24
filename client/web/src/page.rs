//! The one call from wasm into the page. `page/main.js` lists what can be asked.

#![expect(unsafe_code, reason = "this is the foreign interface")]

use serde::de::DeserializeOwned;

const NOTHING: i32 = -1;

#[link(wasm_import_module = "ejecta")]
unsafe extern "C" {
    /// The length of the answer, `NOTHING`, or `-2 - length` for the message of an error.
    fn call(
        name: *const u8,
        name_length: usize,
        text: *const u8,
        text_length: usize,
        bytes: *const u8,
        bytes_length: usize,
    ) -> i32;
    /// Writes that answer or message.
    fn take(into: *mut u8);
    /// Milliseconds on a clock that never goes back.
    pub safe fn now() -> f64;
}

pub fn try_ask(name: &str, text: &str, bytes: &[u8]) -> Result<Option<Vec<u8>>, String> {
    // SAFETY: the page only reads these three, and only during the call.
    let status = unsafe {
        call(name.as_ptr(), name.len(), text.as_ptr(), text.len(), bytes.as_ptr(), bytes.len())
    };
    if status == NOTHING {
        return Ok(None);
    }
    let mut answer = vec![0; if status < 0 { -2 - status } else { status } as usize];
    // SAFETY: the page writes as many bytes as it has just announced.
    unsafe { take(answer.as_mut_ptr()) };
    if status < 0 { Err(String::from_utf8_lossy(&answer).into_owned()) } else { Ok(Some(answer)) }
}

/// Where a failure is as good as no answer.
pub fn ask(name: &str, text: &str, bytes: &[u8]) -> Option<Vec<u8>> {
    try_ask(name, text, bytes).ok().flatten()
}

pub fn ask_json<T: DeserializeOwned>(name: &str, text: &str) -> Option<T> {
    serde_json::from_slice(&ask(name, text, &[])?).ok()
}
