//! The random key from which every seed of a league comes.
//!
//! A seed is an HMAC of what it is for, so one that a bot works out tells nothing of any other.

use std::path::Path;

use ejecta_system::exit::Failure;
use ejecta_system::storage::JsonFile;
use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};
use serde::{Deserialize, Serialize};

use super::FORMAT;

#[derive(Serialize, Deserialize)]
pub(super) struct Secret {
    #[serde(with = "hex")]
    secret: [u8; 32],
}

impl Secret {
    pub(super) fn read(out: &Path) -> Result<Secret, Failure> {
        let missing = || Failure::bad_input(format!("{} has no secret.json", out.display()));
        file(out).read().map_err(Failure::bad_input)?.ok_or_else(missing)
    }

    /// Leaves alone one that is there.
    pub(super) fn create(out: &Path) -> Result<(), Failure> {
        let mut secret = [0; 32];
        let no_entropy = |_| Failure::of("the system gives no random numbers");
        SystemRandom::new().fill(&mut secret).map_err(no_entropy)?;
        file(out).create(&Secret { secret }).map_err(Failure::of)
    }

    pub(super) fn derive(&self, purpose: &str) -> Secret {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &self.secret), purpose.as_bytes());
        Secret { secret: std::array::from_fn(|at| tag.as_ref()[at]) }
    }

    pub(super) fn key(&self) -> [u8; 32] {
        self.secret
    }

    pub(super) fn seed(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|at| self.secret[at]))
    }
}

fn file(out: &Path) -> JsonFile {
    JsonFile { path: out.join("secret.json"), format: FORMAT }
}
