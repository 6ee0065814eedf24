//! The certificate that a server makes once and keeps, and the fingerprint by which clients know it.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ring::digest::{SHA256, digest};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer};
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "identity.json";
const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error("cannot keep the server's identity in {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{} is damaged ({why}); restore it, or move it away to make a new identity", path.display())]
    Damaged { path: PathBuf, why: String },
    #[error("{} has format {format}, which needs a later release", path.display())]
    Later { path: PathBuf, format: u32 },
    #[error("cannot make a certificate: {0}")]
    Generate(#[from] rcgen::Error),
}

#[derive(Serialize, Deserialize)]
pub struct Identity {
    format: u32,
    /// X.509, in DER.
    #[serde(default, with = "hex")]
    certificate: Vec<u8>,
    /// PKCS #8, in DER.
    #[serde(default, with = "hex")]
    private_key: Vec<u8>,
}

impl Identity {
    pub fn generate() -> Result<Identity, IdentityError> {
        let made = rcgen::generate_simple_self_signed(["ejecta".to_owned()])?;
        Ok(Identity {
            format: FORMAT,
            certificate: made.cert.der().to_vec(),
            private_key: made.signing_key.serialize_der(),
        })
    }

    pub fn load_or_create(data_dir: &Path) -> Result<Identity, IdentityError> {
        let path = data_dir.join(FILE_NAME);
        let file_error = |source| IdentityError::File { path: path.clone(), source };
        if !path.try_exists().map_err(file_error)? {
            Identity::generate()?.store_unless_present(data_dir, &path).map_err(file_error)?;
        }
        Identity::parse(&std::fs::read(&path).map_err(file_error)?, path)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.certificate)
    }

    pub fn chain_and_key(&self) -> (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>) {
        (
            vec![self.certificate.clone().into()],
            PrivatePkcs8KeyDer::from(self.private_key.clone()).into(),
        )
    }

    fn parse(bytes: &[u8], path: PathBuf) -> Result<Identity, IdentityError> {
        let damaged = |why: String| IdentityError::Damaged { path: path.clone(), why };
        let identity: Identity =
            serde_json::from_slice(bytes).map_err(|error| damaged(error.to_string()))?;
        if identity.format > FORMAT {
            return Err(IdentityError::Later { path, format: identity.format });
        }
        let (chain, key) = identity.chain_and_key();
        let matched = rustls::sign::CertifiedKey::from_der(chain, key, &super::transport::crypto());
        matched.map(|_| identity).map_err(|error| damaged(error.to_string()))
    }

    /// A temporary file is its owner's alone from birth. Of two servers that start together, one wins.
    fn store_unless_present(&self, folder: &Path, path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        serde_json::to_writer_pretty(&mut file, self)?;
        writeln!(file)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
                Err(failure.error)
            }
            _ => Ok(()),
        }
    }
}

/// The SHA-256 of a certificate, written as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(#[serde(with = "hex")] [u8; 32]);

impl Fingerprint {
    pub fn of(certificate: &[u8]) -> Fingerprint {
        let mut hash = [0; 32];
        hash.copy_from_slice(digest(&SHA256, certificate).as_ref());
        Fingerprint(hash)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a fingerprint is 64 hexadecimal digits")]
pub struct NotAFingerprint;

impl FromStr for Fingerprint {
    type Err = NotAFingerprint;

    fn from_str(text: &str) -> Result<Fingerprint, NotAFingerprint> {
        hex::FromHex::from_hex(text.trim().replace(':', ""))
            .map(Fingerprint)
            .map_err(|_| NotAFingerprint)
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
        assert_eq!(first.to_string().to_uppercase().parse::<Fingerprint>().unwrap(), first);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode =
                std::fs::metadata(folder.path().join(FILE_NAME)).unwrap().permissions().mode();
            assert_eq!(mode & 0o077, 0);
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
