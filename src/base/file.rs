//! Reading text files, and writing files whole or not at all.

use crate::base::error::{Error, Result};
use crate::base::json::{MAX_BYTES, require};
use crate::base::memory;
use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The text of a JSON file in UTF-8 or UTF-16.
pub(crate) fn read_file(path: &Path) -> Result<String> {
    // UTF-16 takes up to twice the bytes.
    let (most, mut bytes) = (2 * MAX_BYTES, Vec::new());
    let size = path.metadata().map_or(0, |file| file.len());
    require!(size <= most as u64, "more than {} MiB of JSON", MAX_BYTES >> 20);
    memory::ensure(size, 4, "reading the file")?;
    File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    // A pipe has no size beforehand.
    require!(bytes.len() <= most, "more than {} MiB of JSON", MAX_BYTES >> 20);
    // JSON starts with ASCII, which shows the byte order even where no mark does.
    let mut decoder = match bytes[..] {
        [1..=0x7f, 0, ..] => UTF_16LE.new_decoder(),
        [0, 1..=0x7f, ..] => UTF_16BE.new_decoder(),
        _ => UTF_8.new_decoder(),
    };
    let mut text = String::with_capacity(bytes.len() * 3 / 2 + 8);
    // A character that the file's end cuts short is dropped, and the JSON parser then says so.
    match decoder.decode_to_string_without_replacement(&bytes, &mut text, false) {
        (DecoderResult::Malformed(length, after), read) => {
            let expected = if decoder.encoding() == UTF_8 { "UTF-8 or UTF-16" } else { "UTF-16" };
            let at = read - usize::from(length + after);
            Err(Error::format(format!("not {expected} text, at byte {at}")))
        }
        _ => Ok(text),
    }
}

/// A file being written. It replaces any old one at [`commit`](Self::commit), and not before.
pub(crate) struct Draft {
    /// The path as the user gave it, for errors.
    path: PathBuf,
    file: File,
    /// The draft's name, if it has one yet, and its target. A device or a pipe is written directly.
    rename: Option<(Option<TempPath>, PathBuf)>,
}

/// Linux can make a file with no name, which no way of killing the process can leave behind.
#[cfg(target_os = "linux")]
mod nameless {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;
    use std::{fs::File, io, path::Path};

    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = open(folder.join("."), flags, Mode::from_raw_mode(0o666)).ok()?;
        Path::new("/proc/self/fd").exists().then(|| file.into())
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        let own = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::{fs::File, io, path::Path};

    pub(super) fn create(_: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Has `make` create a hidden file beside the target.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    Ok(tempfile::Builder::new().make_in(target.parent().unwrap_or(target), make)?.into_parts())
}

impl Draft {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let attempt = || -> io::Result<_> {
            // A link is followed, so that its target changes and keeps its permissions.
            let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
            let dangling = || std::iter::successors(Some(path.into()), follow).take(40).last();
            let target = if path.exists() { path.canonicalize().ok() } else { dangling() };
            let target = target.unwrap_or_else(|| path.into());
            let old = target.metadata().ok();
            let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            if names_folder || old.as_ref().is_some_and(|old| !old.is_file()) {
                // For a folder, this gives the right error.
                return Ok((File::create(&target)?, None));
            }
            if old.is_some() {
                // Renaming over a read-only file would succeed, so it is opened first.
                File::options().write(true).open(&target)?;
            }
            let (file, draft) = match target.parent().and_then(nameless::create) {
                Some(file) => (file, None),
                None => beside(&target, |draft| File::create_new(draft))
                    .map(|(file, draft)| (file, Some(draft)))?,
            };
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok((file, Some((draft, target))))
        };
        let (file, rename) = attempt().map_err(|error| Error::io(path, error))?;
        Ok(Self { path: path.into(), file, rename })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| Error::io(&self.path, error))
    }

    pub(crate) fn commit(self) -> Result<()> {
        let Some((draft, target)) = self.rename else { return Ok(()) };
        let done = self.file.sync_all().and_then(|()| {
            let draft = match draft {
                Some(draft) => draft,
                None => beside(&target, |name| nameless::link(&self.file, name))?.1,
            };
            Ok(draft.persist(target)?)
        });
        done.map_err(|error| Error::io(&self.path, error))
    }
}

/// Writes a whole file or nothing: a failure leaves any old file as it was.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    let mut draft = Draft::create(path)?;
    draft.write(text.as_bytes())?;
    draft.commit()
}
