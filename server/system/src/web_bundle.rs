//! The game as a web page, which a server serves and a league's report holds.

#[derive(Debug)]
pub struct WebBundle {
    pub html: &'static str,
    pub css: &'static [u8],
    pub page_js: &'static [u8],
    pub gl_js: &'static [u8],
    pub wasm_gzip: &'static [u8],
}
