//! A limit on the bytes that a socket is read at. Empty frames make no message, and so escape any count of those.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Instant;

use ejecta_room::RateLimiter;
use tokio::io::{AsyncRead, ReadBuf};

/// Above what the game's own limits allow, so that those speak first.
const BYTES_PER_SECOND: u32 = 128 * 1_024;
const BURST_BYTES: u32 = 512 * 1_024;

pub(super) struct Metered<R> {
    reader: R,
    opened: Instant,
    rate: RateLimiter,
}

impl<R> Metered<R> {
    pub fn new(reader: R) -> Metered<R> {
        let rate = RateLimiter::new(BYTES_PER_SECOND, BURST_BYTES);
        Metered { reader, opened: Instant::now(), rate }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Metered<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let (before, now) = (buffer.filled().len(), self.opened.elapsed());
        ready!(Pin::new(&mut self.reader).poll_read(context, buffer))?;
        let is_allowed = self.rate.spend_many(now, (buffer.filled().len() - before) as u32);
        Poll::Ready(if is_allowed { Ok(()) } else { Err(ErrorKind::QuotaExceeded.into()) })
    }
}
