//! Hosted servers. Starting and stopping one both use the disk, so a thread owns each.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use ejecta_config::Config;
use ejecta_server::service::{Background, Contact, StartError};

const PATIENCE: Duration = Duration::from_secs(10);

/// Each server's thread, and until it is told to stop, what keeps it running.
type Servers = Vec<(ThreadId, Option<Sender<()>>)>;

static SERVERS: Mutex<Servers> = Mutex::new(Vec::new());
static STOPPED: Condvar = Condvar::new();

/// Dropping it tells the server to stop, and does not wait.
pub(super) struct Server(ThreadId);

impl Server {
    pub fn start(config: Config) -> Result<(Server, Contact), StartError> {
        // The last one may still hold the port.
        await_stops();
        let ((tell, started), (run, stopped)) = (channel(), channel());
        let mut servers = lock();
        let owner = thread::Builder::new().name("host".into()).spawn(move || {
            match Background::start(config) {
                Ok(server) => {
                    let _ = tell.send(Ok(server.contact().clone()));
                    let _ = stopped.recv();
                }
                Err(error) => drop(tell.send(Err(error))),
            }
            lock().retain(|(owner, _)| *owner != thread::current().id());
            STOPPED.notify_all();
        })?;
        let server = Server(owner.thread().id());
        servers.push((server.0, Some(run)));
        drop(servers);
        let late = |_| io::Error::other("the server's data folder does not answer");
        Ok((server, started.recv_timeout(PATIENCE).map_err(late)??))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        lock().iter_mut().filter(|(owner, _)| *owner == self.0).for_each(|(_, run)| *run = None);
    }
}

/// Says whether they all stopped in time, and so have saved their scores.
pub fn stop_servers() -> bool {
    lock().iter_mut().for_each(|(_, run)| *run = None);
    await_stops()
}

fn await_stops() -> bool {
    let is_stopping = |servers: &mut Servers| servers.iter().any(|(_, run)| run.is_none());
    let waited = STOPPED.wait_timeout_while(lock(), PATIENCE, is_stopping);
    waited.is_ok_and(|(_, wait)| !wait.timed_out())
}

fn lock() -> MutexGuard<'static, Servers> {
    SERVERS.lock().unwrap_or_else(PoisonError::into_inner)
}
