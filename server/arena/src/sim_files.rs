//! The files that `sim` writes, which must harm neither each other nor those that it reads.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use ejecta_system::exit::Failure;
use same_file::Handle;

/// Tries both outputs before either is replaced. Each of the `inputs` comes with its flag.
pub(crate) fn check<'a>(
    inputs: impl Iterator<Item = (&'a str, &'a Path)>,
    trace: Option<&'a Path>,
    replay: Option<&'a Path>,
) -> Result<(), Failure> {
    if replay.is_some_and(is_standard_output) {
        return Err(Failure::bad_input("--record takes a file, not standard output"));
    }
    if trace.is_some() && trace == replay {
        return Err(Failure::bad_input("--trace and --record name the same file"));
    }
    let trace = trace.filter(|path| !is_standard_output(path));
    let outputs: Vec<_> = [("--trace", trace), ("--record", replay)]
        .into_iter()
        .filter_map(|(flag, path)| Some((flag, path?)))
        .collect();
    let new: Vec<_> = outputs.iter().filter(|(_, path)| !path.exists()).collect();
    let verdict = try_outputs(inputs.collect(), &outputs);
    for (_, path) in new.into_iter().filter(|_| verdict.is_err()) {
        let _ = path.canonicalize().and_then(fs::remove_file);
    }
    verdict
}

fn try_outputs<'a>(
    mut taken: Vec<(&'a str, &'a Path)>,
    outputs: &[(&'a str, &'a Path)],
) -> Result<(), Failure> {
    for &(flag, path) in outputs {
        // To open a pipe and close it again would end its reader.
        if path.is_file() || path.is_dir() || !path.exists() {
            let opened = File::options().write(true).create(true).truncate(false).open(path);
            opened.map_err(|cause| Failure::bad_input(cannot_write(flag, path, &cause)))?;
        }
        let Some(file) = regular_file(path) else { continue };
        let is_it = |other: &Path| regular_file(other).is_some_and(|other| other == file);
        if let Some((other, _)) = taken.iter().find(|(_, other)| is_it(other)) {
            return Err(Failure::bad_input(format!("{other} and {flag} name the same file")));
        }
        taken.push((flag, path));
    }
    Ok(())
}

pub(crate) fn open_trace(path: &Path) -> Result<Box<dyn Write>, Failure> {
    if is_standard_output(path) {
        return Ok(Box::new(io::stdout()));
    }
    let unwritable = |cause| Failure::bad_input(cannot_write("--trace", path, &cause));
    Ok(Box::new(File::create(path).map_err(unwritable)?))
}

/// As `-`, or as the file to which it is redirected.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
        || regular_file(path).is_some_and(|file| Handle::stdout().is_ok_and(|out| out == file))
}

pub(crate) fn cannot_write(flag: &str, path: &Path, cause: &io::Error) -> String {
    format!("cannot write {} for {flag}: {cause}", path.display())
}

fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}
