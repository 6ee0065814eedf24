//! A copy of what a data directory keeps, which can be made while servers use it.

use std::error::Error;
use std::fs::{self, DirBuilder, File};
use std::path::Path;

use ejecta_system::storage::refuse_pipe;

use super::Refusal;
use super::scores::{self, Table};

pub(super) const KEPT_FILES: [&str; 3] =
    ["identity.json", super::bans::FILE_NAME, scores::FILE_NAME];

/// Makes `folder`, so that no earlier backup is overwritten. A failure leaves nothing behind.
pub(crate) fn back_up(data_dir: &Path, folder: &Path) -> Result<String, Refusal> {
    let names: Vec<_> =
        KEPT_FILES.into_iter().filter(|name| data_dir.join(name).exists()).collect();
    if names.is_empty() {
        let data_dir = data_dir.display();
        return Err(Refusal(format!("no server's files can be read in {data_dir}")));
    }
    let builder = &mut DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    let cannot_make = |why| Refusal(format!("cannot make the folder {}: {why}", folder.display()));
    builder.create(folder).map_err(cannot_make)?;
    for name in &names {
        if let Err(why) = copy(&data_dir.join(name), &folder.join(name)) {
            let _ = fs::remove_dir_all(folder);
            return Err(Refusal(format!("cannot back up {name}: {why}")));
        }
    }
    Ok(format!("copied {} to {}", names.join(", "), folder.display()))
}

fn copy(from: &Path, to: &Path) -> Result<(), Box<dyn Error>> {
    refuse_pipe(from)?;
    if from.ends_with(scores::FILE_NAME) {
        Table::copy(from, to)?;
    } else {
        std::io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
        #[cfg(unix)]
        fs::set_permissions(to, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    }
    Ok(File::options().append(true).open(to)?.sync_all()?)
}
