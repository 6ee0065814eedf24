//! A native stand-in for the page. It does what `client/web/page/link.js` does, by the same figures.

mod channel;
mod link;

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Instant;

pub use channel::Channel;
use ejecta::net::QuicConnector;
use ejecta_session::Session;
use ejecta_session::remote::{ConnectError, Connector, Join, Link, Remote};
use ejecta_shared::flight::Controls;
use link::{LinkState, PageLink};
use tokio::net::TcpStream;
use tokio::runtime::{Handle, Runtime};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::HeaderValue;

pub type Socket = WebSocketStream<TcpStream>;

/// How a page reaches its server.
#[derive(Clone, Debug)]
pub struct Page {
    pub web: SocketAddr,
    pub webrtc: bool,
    /// Where its UDP goes, in place of the address in the server's answer.
    pub relay: Option<SocketAddr>,
    /// Beside or in place of a browser's own.
    pub headers: Vec<(&'static str, String)>,
}

impl Page {
    pub fn new(web: SocketAddr, webrtc: bool) -> Page {
        Page { web, webrtc, relay: None, headers: Vec::new() }
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Page {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub async fn open_socket(&self) -> Result<Socket, Error> {
        self.upgrade(TcpStream::connect(self.web).await?).await
    }

    pub async fn upgrade(&self, stream: TcpStream) -> Result<Socket, Error> {
        stream.set_nodelay(true)?;
        let mut request = format!("ws://{}/play", self.web).into_client_request()?;
        let origin = ("origin", format!("http://{}", self.web));
        for (name, value) in [&origin].into_iter().chain(&self.headers) {
            request.headers_mut().insert(*name, HeaderValue::from_bytes(value.as_bytes())?);
        }
        Ok(tokio_tungstenite::client_async(request, stream).await?.0)
    }
}

struct PageConnector {
    runtime: Handle,
    page: Page,
    /// Of the newest link.
    state: RefCell<Arc<Mutex<LinkState>>>,
}

impl Connector for PageConnector {
    fn connect(&self, join: &Join) -> Box<dyn Link> {
        self.state.take();
        let state = self.state.borrow().clone();
        Box::new(PageLink::open(&self.runtime, self.page.clone(), join.address.clone(), state))
    }

    fn client_key(&self, join: &Join) -> Result<[u8; 16], ConnectError> {
        let mut key = [0; 16];
        key.iter_mut().zip(join.name.bytes()).for_each(|(place, byte)| *place = byte);
        Ok(key)
    }
}

/// A pilot's real connection, from a page or a desktop, on the real clock. It does not reconnect.
pub struct Client {
    pub remote: Remote,
    page: Option<Rc<PageConnector>>,
    started: Instant,
}

impl Client {
    pub fn on_page(runtime: &Runtime, page: Page, name: &str, password: &str) -> Client {
        let join = Join { password: password.to_owned(), ..Join::new(page.web.into(), name) };
        let (runtime, state) = (runtime.handle().clone(), RefCell::default());
        let page = Rc::new(PageConnector { runtime, page, state });
        let remote = Remote::new(page.clone(), join, false);
        Client { remote, page: Some(page), started: Instant::now() }
    }

    pub fn on_desktop(runtime: &Runtime, server: SocketAddr, name: &str) -> Client {
        let connector = Rc::new(QuicConnector::new(runtime.handle().clone(), None));
        let remote = Remote::new(connector, Join::new(server.into(), name), false);
        Client { remote, page: None, started: Instant::now() }
    }

    pub fn update(&mut self, pilot: impl FnMut(&mut Session) -> Controls) {
        self.remote.update(self.started.elapsed(), pilot);
    }

    /// What carries its datagrams now.
    pub fn transport(&self) -> &'static str {
        match &self.page {
            Some(page) if page.state.borrow().lock().unwrap().is_on_channel() => "webrtc",
            Some(_) => "websocket",
            None => "quic",
        }
    }
}

/// One thread for the sockets, beside the caller's.
pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap()
}
