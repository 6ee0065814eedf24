//! The way in from another shell: `DATA_DIR/admin/PORT`, which only the server's owner can open.
//!
//! A connection carries one line. The answer is a line that says `ok` or `error`, and then text.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::{sleep, timeout};

use super::{Console, MAX_LINE_BYTES, Refusal};

const FOLDER: &str = "admin";
const PATIENCE: Duration = Duration::from_secs(10);
/// After a failure to accept, as when the process is out of file descriptors.
const RESPITE: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum AskError {
    #[error("no such server is running with the data directory {}; give its --data-dir", .0.display())]
    NoServer(PathBuf),
    #[error("servers are running on the ports {0:?}; choose one with --port")]
    Several(Vec<u16>),
    #[error("cannot reach the server through {}: {cause}", path.display())]
    Unreachable { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Dropping it removes its file.
#[derive(Debug)]
pub(in crate::service) struct Socket {
    listener: platform::Listener,
    path: PathBuf,
}

impl Socket {
    pub fn open(data_dir: &Path, port: u16) -> io::Result<Socket> {
        let folder = data_dir.join(FOLDER);
        let path = folder.join(port.to_string());
        if platform::connect(&path).is_ok() {
            return Err(io::Error::other("a server with the same port and data directory has it"));
        }
        std::fs::create_dir_all(&folder)?;
        // A server that was killed leaves its file behind.
        let _ = std::fs::remove_file(&path);
        Ok(Socket { listener: platform::Listener::bind(&folder, &path)?, path })
    }

    pub async fn serve(mut self, console: Console) {
        loop {
            match self.listener.accept().await {
                Ok(stream) => {
                    _ = tokio::spawn(timeout(PATIENCE, converse(stream, console.clone())))
                }
                Err(_) => sleep(RESPITE).await,
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}

async fn converse(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    console: Console,
) -> io::Result<()> {
    let mut line = String::new();
    BufReader::new((&mut stream).take(MAX_LINE_BYTES)).read_line(&mut line).await?;
    let answer = match tokio::task::spawn_blocking(move || console.ask(&line)).await? {
        Ok(text) => format!("ok\n{text}"),
        Err(refusal) => format!("error\n{refusal}"),
    };
    stream.write_all(answer.as_bytes()).await
}

/// Gives one line to the server on `port`, or to the only one that is running.
pub fn ask_server(data_dir: &Path, port: Option<u16>, line: &str) -> Result<String, AskError> {
    let path = data_dir.join(FOLDER);
    let unreachable = |cause| AskError::Unreachable { path: path.clone(), cause };
    let mut servers = running(&path, port).map_err(unreachable)?;
    let stream = match servers.as_mut_slice() {
        [] => return Err(AskError::NoServer(data_dir.into())),
        [(_, stream)] => stream,
        several => return Err(AskError::Several(several.iter().map(|server| server.0).collect())),
    };
    let mut answer = String::new();
    writeln!(stream, "{line}")
        .and_then(|()| stream.read_to_string(&mut answer))
        .map_err(unreachable)?;
    match answer.split_once('\n') {
        Some(("ok", text)) => Ok(text.to_owned()),
        Some((_, text)) => Err(Refusal(text.to_owned()).into()),
        None => Err(unreachable(ErrorKind::UnexpectedEof.into())),
    }
}

fn running(folder: &Path, wanted: Option<u16>) -> io::Result<Vec<(u16, platform::Stream)>> {
    let entries = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let connect = |entry: std::fs::DirEntry| {
        let port = entry.file_name().to_str()?.parse().ok()?;
        wanted.is_none_or(|wanted| wanted == port).then_some(())?;
        Some((port, platform::connect(&entry.path()).ok()?))
    };
    let mut servers: Vec<_> = entries.flatten().filter_map(connect).collect();
    servers.sort_by_key(|server| server.0);
    Ok(servers)
}
