//! A Unix socket, in a folder that only its owner can enter.

use std::fs::{Permissions, set_permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
pub(super) use std::os::unix::net::UnixStream as Stream;
use std::path::Path;

use tokio::net::{UnixListener, UnixStream};

#[derive(Debug)]
pub(super) struct Listener(UnixListener);

impl Listener {
    pub fn bind(folder: &Path, path: &Path) -> io::Result<Listener> {
        // The folder first, so that the socket is never open to others, whatever the umask.
        set_permissions(folder, Permissions::from_mode(0o700))?;
        let listener = by_short_path(path, |path| UnixListener::bind(path))?;
        set_permissions(path, Permissions::from_mode(0o600))?;
        Ok(Listener(listener))
    }

    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        Ok(self.0.accept().await?.0)
    }
}

pub(super) fn connect(path: &Path) -> io::Result<Stream> {
    let stream = by_short_path(path, |path| Stream::connect(path))?;
    stream.set_read_timeout(Some(super::PATIENCE))?;
    Ok(stream)
}

/// A socket's path holds about 100 bytes. Linux can name a deeper folder by its descriptor.
fn by_short_path<T>(path: &Path, act: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    #[cfg(target_os = "linux")]
    if std::os::unix::net::SocketAddr::from_pathname(path).is_err()
        && let (Some(folder), Some(name)) = (path.parent(), path.file_name())
    {
        let folder = std::fs::File::open(folder)?;
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(&folder);
        return act(&Path::new(&format!("/proc/self/fd/{descriptor}")).join(name));
    }
    act(path)
}
