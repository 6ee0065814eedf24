//! A server on a thread of its own, inside a program that has other work, such as a window.

use std::io;
use std::thread::{self, JoinHandle};

use ejecta_config::Config;
use ejecta_system::runtime;
use tokio::sync::oneshot;

use super::{Contact, Service, StartError};

/// Dropping it tells the clients, finishes the files and ends the thread.
#[derive(Debug)]
pub struct Background {
    contact: Contact,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Background {
    /// Returns once the server listens. With no `data_dir` it keeps nothing, not even its identity.
    pub fn start(config: Config) -> Result<Background, StartError> {
        let ((tell, started), (stop, stopped)) = (std::sync::mpsc::channel(), oneshot::channel());
        let serve = move || {
            let served = runtime().map_err(StartError::from).and_then(|runtime| {
                let service = runtime.block_on(Service::start(config))?;
                let _ = tell.send(Ok(service.contact()));
                runtime.block_on(service.run(async {
                    let _ = stopped.await;
                    "the host has ended the game"
                }));
                // Dropping it would wait for a disk that hangs.
                runtime.shutdown_background();
                Ok(())
            });
            if let Err(error) = served {
                let _ = tell.send(Err(error));
            }
        };
        let thread = thread::Builder::new().name("server".into()).spawn(serve)?;
        let contact = started.recv().map_err(io::Error::other)??;
        Ok(Background { contact, running: Some((stop, thread)) })
    }

    pub fn contact(&self) -> &Contact {
        &self.contact
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
