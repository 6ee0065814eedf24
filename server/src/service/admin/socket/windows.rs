//! A named pipe, whose name is kept in a file. By default Windows lets only a pipe's owner and
//! administrators write to it, and tokio refuses clients on other machines.

pub(super) use std::fs::File as Stream;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;

use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};

const PREFIX: &str = r"\\.\pipe\ejecta-";

#[derive(Debug)]
pub(super) struct Listener {
    name: String,
    waiting: NamedPipeServer,
}

impl Listener {
    pub fn bind(folder: &Path, path: &Path) -> io::Result<Listener> {
        let suffix = format!("{:016x}", RandomState::new().hash_one(folder));
        let name = format!("{PREFIX}{suffix}");
        let waiting = ServerOptions::new().first_pipe_instance(true).create(&name)?;
        std::fs::write(path, suffix)?;
        Ok(Listener { name, waiting })
    }

    pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        let connected = self.waiting.connect().await;
        let pipe = std::mem::replace(&mut self.waiting, ServerOptions::new().create(&self.name)?);
        connected.map(|()| pipe)
    }
}

pub(super) fn connect(path: &Path) -> io::Result<Stream> {
    let suffix = std::fs::read_to_string(path)?;
    Stream::options().read(true).write(true).open(format!("{PREFIX}{suffix}"))
}
