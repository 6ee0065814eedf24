//! The page's files, which `client/web/bundle` builds and the binary holds.

use ejecta_system::web_bundle::WebBundle;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Response, StatusCode};

pub const VERSION: &str = include_str!("../../../web/version");

pub static WEB_BUNDLE: WebBundle = WebBundle {
    html: include_str!("../../../web/index.html"),
    css: include_bytes!("../../../web/page.css"),
    page_js: include_bytes!("../../../web/page.js"),
    gl_js: include_bytes!("../../../web/gl.js"),
    wasm_gzip: include_bytes!("../../../web/ejecta.wasm.gzip"),
};

static FILES: [(&str, &str, &[u8]); 5] = [
    ("/", "text/html; charset=utf-8", WEB_BUNDLE.html.as_bytes()),
    ("/page.css", "text/css", WEB_BUNDLE.css),
    ("/page.js", "text/javascript", WEB_BUNDLE.page_js),
    ("/gl.js", "text/javascript", WEB_BUNDLE.gl_js),
    ("/ejecta.wasm.gzip", "application/octet-stream", WEB_BUNDLE.wasm_gzip),
];

/// The page asks nothing of any other site.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";

pub fn file(path: &str, request: &HeaderMap) -> Option<Response<Full<Bytes>>> {
    let path = if path == "/index.html" { "/" } else { path };
    let &(_, kind, bytes) = FILES.iter().find(|file| file.0 == path)?;
    let tag = HeaderValue::try_from(format!("\"{VERSION}\"")).ok()?;
    // A proxy that compresses puts `W/` before the tag.
    let known = request.get(header::IF_NONE_MATCH);
    let mut response = if known.is_some_and(|known| known.as_bytes().ends_with(tag.as_bytes())) {
        respond(StatusCode::NOT_MODIFIED, kind, "")
    } else {
        respond(StatusCode::OK, kind, bytes)
    };
    response.headers_mut().insert(header::ETAG, tag);
    Some(response)
}

/// A browser must ask again each time, or it would keep a page from before an upgrade.
pub fn respond(
    status: StatusCode,
    kind: &'static str,
    body: impl Into<Bytes>,
) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
