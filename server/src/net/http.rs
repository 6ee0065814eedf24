//! An HTTP server that gives each connection one answer, little memory and little time.

use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

const MAX_REQUEST_BYTES: usize = 8 * 1_024;
const MAX_REQUESTS_AT_ONCE: usize = 32;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

/// Never ends. `handler` cannot read a request's body, and may answer `HEAD` as it does `GET`.
pub async fn serve<H>(listener: TcpListener, handler: H)
where
    H: Fn(&Request<Incoming>) -> Response<Full<Bytes>> + Clone + Send + 'static,
{
    let mut http = http1::Builder::new();
    http.max_header_size(MAX_REQUEST_BYTES).keep_alive(false).half_close(true);
    http.title_case_headers(true).auto_date_header(false);
    let permits = Arc::new(Semaphore::new(MAX_REQUESTS_AT_ONCE));
    while let Ok(permit) = Arc::clone(&permits).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Most likely out of file descriptors, which asking again at once would not cure.
            tokio::time::sleep(REQUEST_TIMEOUT).await;
            continue;
        };
        let handler = handler.clone();
        let service = service_fn(move |request| ready(Ok::<_, Infallible>(handler(&request))));
        let connection = http.serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            let _ = tokio::time::timeout(REQUEST_TIMEOUT, connection).await;
            drop(permit);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;

    async fn start() -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(serve(listener, |_| Response::new("hello".into())));
        address
    }

    /// Closes its own half first, as `nc -N` does.
    async fn ask(address: SocketAddr, request: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(address).await.unwrap(), Vec::new());
        stream.write_all(request.as_bytes()).await.unwrap();
        stream.shutdown().await.unwrap();
        // A refusal may end in a reset.
        let _ = stream.read_to_end(&mut answer).await;
        String::from_utf8(answer).unwrap()
    }

    #[tokio::test]
    async fn a_connection_gets_one_answer_and_head_gets_no_body() {
        let address = start().await;
        let head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 5\r\n\r\n";
        assert_eq!(ask(address, &"GET / HTTP/1.1\r\n\r\n".repeat(2)).await, format!("{head}hello"));
        assert_eq!(ask(address, "HEAD / HTTP/1.1\r\n\r\n").await, head);
    }

    #[tokio::test]
    async fn a_request_over_the_limit_is_refused() {
        let (address, start) = (start().await, "GET / HTTP/1.1\r\nPadding: ");
        for (bytes, status) in [(MAX_REQUEST_BYTES, "200"), (MAX_REQUEST_BYTES + 1, "431")] {
            let answer = ask(address, &format!("{start:x<0$}\r\n\r\n", bytes - 4)).await;
            assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{answer}");
        }
    }

    #[tokio::test]
    async fn silent_clients_hold_every_place_only_until_they_are_dropped() {
        let (address, mut silent) = (start().await, Vec::new());
        for _ in 0..MAX_REQUESTS_AT_ONCE {
            silent.push(TcpStream::connect(address).await.unwrap());
        }
        assert!(ask(address, "GET / HTTP/1.1\r\n\r\n").await.ends_with("hello"));
        assert!(silent.iter().any(|stream| matches!(stream.try_read(&mut [0]), Ok(0))));
    }
}
