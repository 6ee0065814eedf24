//! Port mapping: asks the router to forward the server's ports, and keeps them so.
//!
//! A thread of its own talks to the router, and sends nothing until a mapping is wanted.

mod fault;
mod gateway;
mod mapping;
mod pcp;
mod route;
#[cfg(test)]
mod tests;
mod upnp;

use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use mapping::Mapping;
use tokio::sync::watch;

/// Far more often than a lease needs, since a router that restarts forgets its mappings.
const ASK_INTERVAL: Duration = Duration::from_mins(1);
const REMOVAL_PATIENCE: Duration = Duration::from_secs(1);
/// For a request that is under way, and may yet be granted.
const REQUEST_PATIENCE: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, PartialEq)]
pub enum MapStatus {
    Closed,
    Asking,
    /// At the router's public address.
    Open(IpAddr),
    /// What went wrong, and what to do about it.
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wish {
    Closed,
    Open,
    End,
}

/// Where the server listens.
#[derive(Clone, Copy, Debug)]
pub struct Sockets {
    pub game: SocketAddr,
    pub web: Option<SocketAddr>,
}

/// Turns the mapping on and off, and says how it stands. No call waits for the router.
#[derive(Clone, Debug)]
pub struct PortMap {
    wish: watch::Sender<Wish>,
    status: watch::Receiver<MapStatus>,
}

impl PortMap {
    pub fn set_open(&self, open: bool) {
        let wanted = if open { Wish::Open } else { Wish::Closed };
        self.wish.send_if_modified(|wish| {
            *wish != Wish::End && std::mem::replace(wish, wanted) != wanted
        });
    }

    pub fn status(&self) -> MapStatus {
        let wish = *self.wish.borrow();
        match (wish, self.status.borrow().clone()) {
            (Wish::Open, MapStatus::Closed) => MapStatus::Asking,
            (Wish::Open, status) => status,
            _ => MapStatus::Closed,
        }
    }

    /// Waits for the next status. `None` once the server has stopped.
    pub async fn changed(&mut self) -> Option<MapStatus> {
        self.status.changed().await.ok().map(|()| self.status())
    }
}

/// Dropping it removes the mapping, and waits a moment for that.
pub struct PortMapper {
    handle: PortMap,
    ended: mpsc::Receiver<()>,
}

impl PortMapper {
    pub fn start(sockets: Sockets, open: bool) -> io::Result<PortMapper> {
        let mapper = PortMapper::asking(move |is_wanted| gateway::map(sockets, is_wanted))?;
        mapper.handle.set_open(open);
        Ok(mapper)
    }

    pub fn handle(&self) -> PortMap {
        self.handle.clone()
    }

    fn asking(ask: impl Ask + Send + 'static) -> io::Result<PortMapper> {
        let (wish, wishes) = watch::channel(Wish::Closed);
        let (publish, status) = watch::channel(MapStatus::Closed);
        let (end, ended) = mpsc::channel();
        thread::Builder::new().name("port map".into()).spawn(move || {
            let _until_it_returns: mpsc::Sender<()> = end;
            keep(ask, wishes, &publish)
        })?;
        Ok(PortMapper { handle: PortMap { wish, status }, ended })
    }
}

impl Drop for PortMapper {
    fn drop(&mut self) {
        let is_open = matches!(*self.handle.status.borrow(), MapStatus::Open(_));
        self.handle.wish.send_replace(Wish::End);
        let _ = self.ended.recv_timeout(if is_open { REMOVAL_PATIENCE } else { REQUEST_PATIENCE });
    }
}

/// Makes a new mapping or explains why not. It gives up early once that is no longer wanted.
trait Ask: Fn(&dyn Fn() -> bool) -> Result<Mapping, String> {}

impl<F: Fn(&dyn Fn() -> bool) -> Result<Mapping, String>> Ask for F {}

fn keep(
    ask: impl Ask,
    mut wishes: watch::Receiver<Wish>,
    status: &watch::Sender<MapStatus>,
) -> io::Result<()> {
    let timer = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let mut held: Option<Mapping> = None;
    loop {
        let wish = *wishes.borrow_and_update();
        let is_wanted = || *wishes.borrow() == Wish::Open;
        let mut pause = ASK_INTERVAL;
        match wish {
            Wish::End => return Ok(()),
            Wish::Closed => {
                held = None;
                publish(status, MapStatus::Closed);
                pause = Duration::MAX;
            }
            Wish::Open => {
                let renewed = held.take().and_then(|it| it.renew(|| ask(&is_wanted).ok()));
                match renewed.map_or_else(|| ask(&is_wanted), Ok) {
                    Ok(mapping) => {
                        publish(status, MapStatus::Open(mapping.public_ip));
                        pause = pause.min(mapping.lifetime / 2);
                        held = Some(mapping);
                    }
                    Err(why) if is_wanted() => publish(status, MapStatus::Failed(why)),
                    Err(_) => {}
                }
            }
        }
        let _ = timer.block_on(async { tokio::time::timeout(pause, wishes.changed()).await });
    }
}

fn publish(status: &watch::Sender<MapStatus>, new: MapStatus) {
    if *status.borrow() == new {
        return;
    }
    match &new {
        MapStatus::Open(address) => tracing::info!(%address, "open to the internet"),
        MapStatus::Failed(why) => tracing::warn!(why, "not open to the internet"),
        MapStatus::Closed | MapStatus::Asking => {}
    }
    status.send_replace(new);
}
