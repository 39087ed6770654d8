//! Replacing a file so that no failure leaves half of it.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

/// Writes a file by way of a temporary one beside it, which is synced and then renamed. After a
/// crash, a full disk or an error from `write`, the old file is still whole. On Linux the
/// temporary file has no name until it is complete, so a kill while writing leaves nothing behind.
///
/// A symbolic link is followed, an old file's permissions are kept, and a new file gets the
/// ordinary ones. A device, a pipe or an open descriptor, such as `/dev/stdout`, is simply
/// written to.
pub fn write_atomically<T, E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    let buffered = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        let result = write(&mut out)?;
        out.flush()?;
        Ok(result)
    };
    let mut path = std::path::absolute(path)?;
    let old = match fs::metadata(&path) {
        Ok(old) if !old.is_file() => return buffered(&File::create(path)?),
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    if old.is_some() {
        // Renaming would get past a read-only file's protection.
        File::options().write(true).open(&path)?;
    }
    // The links end: `metadata` has refused a cycle. Their target need not exist yet.
    while let Ok(target) = fs::read_link(&path) {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            // An open descriptor, such as a redirected standard output, would not follow a rename.
            return buffered(&File::options().append(true).open(path)?);
        }
        path.pop();
        path.push(target);
    }

    let folder = path.parent().unwrap_or(&path);
    let fill = |file: &File| {
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        let result = buffered(file)?;
        file.sync_all()?;
        Ok::<_, E>(result)
    };
    let (result, temporary) = match nameless::create(folder) {
        #[cfg(target_os = "linux")]
        Some(file) => (fill(&file)?, nameless::link(&file, folder)?),
        _ => {
            // `create_new` applies the umask, where a plain temporary file would be private.
            let named = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            (fill(named.as_file())?, named.into_temp_path())
        }
    };
    temporary.persist(&path).map_err(|failure| failure.error)?;
    // The file is in place. Not every system can sync the folder's entry as well.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(result)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use tempfile::TempPath;

    /// A file that vanishes with the process, if this folder can hold one and name it later.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let open = || rustix::fs::open(folder, flags, Mode::from(0o666)).ok().map(File::from);
        // A sandbox may forbid the link. That had better show before anything is written.
        link(&open()?, folder).ok()?;
        open()
    }

    /// Gives the file a temporary name.
    pub fn link(file: &File, folder: &Path) -> io::Result<TempPath> {
        let source = format!("/proc/self/fd/{}", file.as_raw_fd());
        let link =
            |name: &Path| Ok(rustix::fs::linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        Ok(tempfile::Builder::new().make_in(folder, link)?.into_temp_path())
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    pub fn create(_: &std::path::Path) -> Option<std::fs::File> {
        None
    }
}
