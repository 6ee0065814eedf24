//! The certificate that a server makes once and keeps.

use std::path::Path;

use ejecta_shared::protocol::Fingerprint;
use ejecta_system::quic::{crypto, fingerprint};
use ejecta_system::storage::{JsonFile, StorageError};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer};
use rustls::sign::CertifiedKey;
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "identity.json";
const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error(transparent)]
    Storage(#[from] StorageError),
    #[error("cannot make a certificate: {0}")]
    Generate(#[from] rcgen::Error),
}

#[derive(Serialize, Deserialize)]
pub struct Identity {
    /// X.509, in DER.
    #[serde(with = "hex")]
    certificate: Vec<u8>,
    /// PKCS #8, in DER.
    #[serde(with = "hex")]
    private_key: Vec<u8>,
}

impl Identity {
    pub fn generate() -> Result<Identity, IdentityError> {
        let made = rcgen::generate_simple_self_signed(["ejecta".to_owned()])?;
        Ok(Identity {
            certificate: made.cert.der().to_vec(),
            private_key: made.signing_key.serialize_der(),
        })
    }

    pub fn load_or_create(data_dir: &Path) -> Result<Identity, IdentityError> {
        let file = JsonFile { path: data_dir.join(FILE_NAME), format: FORMAT };
        let identity: Identity = match file.read()? {
            Some(kept) => kept,
            None => {
                // Read back, since another server may have made one first.
                file.create(&Identity::generate()?)?;
                file.read()?.ok_or_else(|| file.damaged("it is a broken link"))?
            }
        };
        let (chain, key) = identity.chain_and_key();
        CertifiedKey::from_der(chain, key, &crypto()).map_err(|why| file.damaged(why))?;
        #[cfg(unix)]
        keep_private(&file.path);
        Ok(identity)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint(&self.certificate)
    }

    pub fn chain_and_key(&self) -> (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>) {
        (
            vec![self.certificate.clone().into()],
            PrivatePkcs8KeyDer::from(self.private_key.clone()).into(),
        )
    }
}

/// A copy from a backup may have come with wider rights.
#[cfg(unix)]
fn keep_private(path: &Path) {
    use std::os::unix::fs::PermissionsExt;

    if path.metadata().is_ok_and(|file| file.permissions().mode() & 0o077 != 0) {
        let mended = std::fs::set_permissions(path, PermissionsExt::from_mode(0o600)).is_ok();
        let path = path.display().to_string();
        tracing::warn!(path, mended, "others could read the server's private key");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identity_is_made_once_and_kept_private() {
        let folder = tempfile::tempdir().unwrap();
        let first = Identity::load_or_create(folder.path()).unwrap().fingerprint();
        assert_eq!(Identity::load_or_create(folder.path()).unwrap().fingerprint(), first);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let path = folder.path().join(FILE_NAME);
            let rights_of_others = || path.metadata().unwrap().permissions().mode() & 0o077;
            assert_eq!(rights_of_others(), 0);
            std::fs::set_permissions(&path, PermissionsExt::from_mode(0o644)).unwrap();
            Identity::load_or_create(folder.path()).unwrap();
            assert_eq!(rights_of_others(), 0);
        }
    }

    #[test]
    fn a_fingerprint_is_read_in_each_form_that_it_is_shown_in() {
        let plain = "ab12cd34".repeat(8).parse::<Fingerprint>().unwrap();
        for shown in ["AB:12:CD:34:".repeat(8), "ab12cd34 ab12cd34\n".repeat(4), plain.to_string()]
        {
            assert_eq!(shown.parse::<Fingerprint>().unwrap(), plain);
        }
    }

    #[test]
    fn a_damaged_identity_is_named_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        for contents in ["", "{\"format\":1,\"certificate\":\"00\",\"private_key\":\"00\"}"] {
            std::fs::write(&path, contents).unwrap();
            let error = Identity::load_or_create(folder.path()).err().unwrap().to_string();
            assert!(error.contains("identity.json is damaged"), "{error}");
            assert_eq!(std::fs::read_to_string(&path).unwrap(), contents);
        }
    }
}
