//! Reading text files, and writing files whole or not at all.

use crate::base::error::{Error, Result};
use crate::base::json::{MAX_BYTES, require};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The text of a JSON file in UTF-8 or UTF-16.
pub(crate) fn read_file(path: &Path) -> Result<String> {
    // UTF-16 takes up to twice the bytes.
    let (most, mut bytes) = (2 * MAX_BYTES, Vec::new());
    File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    require!(bytes.len() <= most, "more than {} MiB of JSON", MAX_BYTES >> 20);
    // JSON starts with ASCII, which shows the byte order even where no mark does.
    let encoding = match bytes[..] {
        [_, 0, ..] => encoding_rs::UTF_16LE,
        [0, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    Ok(encoding.decode(&bytes).0.into_owned())
}

/// A file being written. It replaces any old one at [`commit`](Self::commit), and not before.
pub(crate) struct Draft {
    /// The path as the user gave it, for errors.
    path: PathBuf,
    file: File,
    /// The draft's own name, and its target. A device or a pipe is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let attempt = || -> io::Result<_> {
            let old = path.metadata().ok();
            let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            if names_folder || old.as_ref().is_some_and(|old| !old.is_file()) {
                // For a folder, this gives the right error.
                return Ok((File::create(path)?, None));
            }
            // A link is followed, so that its target changes and keeps its permissions.
            let linked = |_| path.read_link().map(|target| path.with_file_name(target));
            let target = path.canonicalize().or_else(linked).unwrap_or_else(|_| path.into());
            let folder = target.parent().unwrap_or(&target);
            let draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
            if let Some(old) = old {
                // Renaming over a read-only file would succeed, so it is opened first.
                File::options().write(true).open(&target)?;
                draft.as_file().set_permissions(old.permissions())?;
            }
            let (file, name) = draft.into_parts();
            Ok((file, Some((name, target))))
        };
        let (file, rename) = attempt().map_err(|error| Error::io(path, error))?;
        Ok(Self { path: path.into(), file, rename })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| Error::io(&self.path, error))
    }

    pub(crate) fn commit(self) -> Result<()> {
        let Some((draft, target)) = self.rename else { return Ok(()) };
        let done = self.file.sync_all().and_then(|()| Ok(draft.persist(target)?));
        done.map_err(|error| Error::io(&self.path, error))
    }
}

/// Writes a whole file or nothing: a failure leaves any old file as it was.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    let mut draft = Draft::create(path)?;
    draft.write(text.as_bytes())?;
    draft.commit()
}
