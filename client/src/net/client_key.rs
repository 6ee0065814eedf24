//! The keys by which servers know this user again, all derived from one kept secret.
//!
//! Each is bound to a server's fingerprint, so it is of no use on another. Programs that run at
//! once each lock a number of their own, and so are different pilots.

use std::cell::OnceCell;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use ejecta_session::remote::{ConnectError, Join};
use ejecta_system::storage::{JsonFile, StorageFault};
use ring::hmac;
use ring::rand::{SystemRandom, generate};
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "client_key.json";
const FORMAT: u32 = 1;
const MAX_PROGRAMS: u32 = 64;
/// A frame waits for the secret, once.
const DISK_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct ClientKeys {
    folder: Option<PathBuf>,
    instance: OnceCell<Result<Instance, ConnectError>>,
}

#[derive(Serialize, Deserialize)]
struct Secret {
    #[serde(with = "hex")]
    secret: [u8; 32],
}

struct Instance {
    secret: [u8; 32],
    number: u32,
    _lock: Option<File>,
}

impl ClientKeys {
    pub fn in_folder(folder: Option<&Path>) -> ClientKeys {
        ClientKeys { folder: folder.map(Path::to_owned), instance: OnceCell::new() }
    }

    /// A damaged secret is an error. One that cannot be read or kept gives way to one for this run.
    pub fn key_for(&self, join: &Join) -> Result<[u8; 16], ConnectError> {
        let fresh = generate(&SystemRandom::new())
            .map_err(|_| ConnectError::Local("the system gives no random numbers".into()))?
            .expose();
        let kind = if join.bot.is_some() { "bots" } else { "window" };
        let instance = self.instance.get_or_init(|| {
            let ((answer, answered), folder) = (mpsc::channel(), self.folder.clone());
            let read =
                move || answer.send(folder.and_then(|folder| Instance::kept(&folder, kind, fresh)));
            let _ = thread::Builder::new().name("key".into()).spawn(read);
            let kept = answered.recv_timeout(DISK_PATIENCE).ok().flatten();
            kept.unwrap_or(Ok(Instance { secret: fresh, number: 0, _lock: None }))
        });
        let Instance { secret, number, .. } = instance.as_ref().map_err(Clone::clone)?;
        let server = join.fingerprint.map_or_else(|| join.address.to_string(), |it| it.to_string());
        // A bot under another name is another program, which must not inherit a score.
        let bot = join.bot.map_or("0".to_owned(), |bot| format!("{bot} {}", join.name));
        let purpose = format!("{kind} {number} {bot} {server}");
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), purpose.as_bytes());
        Ok(std::array::from_fn(|index| tag.as_ref()[index]))
    }
}

impl Instance {
    fn kept(folder: &Path, kind: &str, fresh: [u8; 32]) -> Option<Result<Instance, ConnectError>> {
        let file = JsonFile { path: folder.join(FILE_NAME), format: FORMAT };
        if !file.path.exists() {
            file.create(&Secret { secret: fresh }).ok()?;
        }
        let Secret { secret } = match file.read() {
            Err(error) if matches!(error.fault, StorageFault::Damaged(_)) => {
                return Some(Err(ConnectError::Local(error.to_string())));
            }
            read => read.ok()??,
        };
        for number in 0..MAX_PROGRAMS {
            let lock = File::create(folder.join(format!("{kind}-{number}.lock"))).ok()?;
            match lock.try_lock() {
                Ok(()) => return Some(Ok(Instance { secret, number, _lock: Some(lock) })),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(_)) => break,
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use ejecta_shared::protocol::Fingerprint;

    use super::*;

    fn join(address: &str, server: u8, bot: Option<u32>) -> Join {
        let fingerprint = Some(Fingerprint([server; 32]));
        Join { fingerprint, bot, ..Join::new(address.parse().unwrap(), address) }
    }

    fn key_of_a_run(folder: &Path, join: &Join) -> [u8; 16] {
        ClientKeys::in_folder(Some(folder)).key_for(join).unwrap()
    }

    #[test]
    fn a_key_of_format_1_is_one_servers_under_any_name_or_address() {
        let folder = tempfile::tempdir().unwrap();
        let sample = include_str!("fixtures/client-key-1.json");
        std::fs::write(folder.path().join(FILE_NAME), sample).unwrap();
        let keys = ClientKeys::in_folder(Some(folder.path()));
        let key =
            |address, server| hex::encode(keys.key_for(&join(address, server, None)).unwrap());
        assert_eq!(
            [key("localhost", 1), key("127.0.0.1", 1)],
            ["07a11709e2132e10959b54f9c8aeaff3"; 2]
        );
        assert_ne!(key("localhost", 2), key("localhost", 1));
    }

    #[test]
    fn the_first_run_keeps_its_secret_for_the_next() {
        let (folder, next) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let first = key_of_a_run(folder.path(), &join("a", 1, None));
        // Elsewhere, since a process that another test is starting may hold the lock a moment longer.
        std::fs::copy(folder.path().join(FILE_NAME), next.path().join(FILE_NAME)).unwrap();
        assert_eq!(key_of_a_run(next.path(), &join("a", 1, None)), first);
    }

    #[test]
    fn windows_and_bots_that_run_at_once_are_different_pilots() {
        let folder = tempfile::tempdir().unwrap();
        let programs = [(); 4].map(|()| ClientKeys::in_folder(Some(folder.path())));
        let keys = [(0, None), (1, None), (2, Some(0)), (2, Some(1)), (3, Some(0))]
            .map(|(program, bot)| programs[program].key_for(&join("a", 1, bot)).unwrap());
        assert_eq!(std::collections::BTreeSet::from(keys).len(), keys.len());
    }

    #[test]
    fn a_bot_under_another_name_is_another_pilot() {
        let keys = ClientKeys::in_folder(None);
        assert_ne!(keys.key_for(&join("a", 1, Some(0))), keys.key_for(&join("b", 1, Some(0))));
    }

    #[test]
    fn a_damaged_secret_is_named() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE_NAME), "").unwrap();
        let error =
            ClientKeys::in_folder(Some(folder.path())).key_for(&join("a", 1, None)).unwrap_err();
        assert!(error.to_string().contains("client_key.json is damaged"), "{error}");
    }

    #[test]
    fn a_secret_that_cannot_be_kept_or_read_is_left_alone_and_a_run_has_its_own() {
        let (folder, join) = (tempfile::tempdir().unwrap(), join("a", 1, None));
        let (path, later) = (folder.path().join(FILE_NAME), "{\"format\": 2}");
        std::fs::write(&path, later).unwrap();
        for home in [folder.path(), &path.join("under a file")] {
            let keys = ClientKeys::in_folder(Some(home));
            assert_eq!(keys.key_for(&join), keys.key_for(&join));
            assert_ne!(keys.key_for(&join).unwrap(), key_of_a_run(home, &join));
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), later);
    }
}
