//! The frame of the binary format, and the only module that knows bincode.
//!
//! ```text
//! magic (8 bytes) | version (u32) | texts | numbers | CRC-32 of all that precedes (u32)
//! ```
//!
//! bincode allocates a string at its declared length, so all strings stand in the first part, which
//! has a size limit. The second has only lists of numbers, which grow as their bytes are read.

use bincode::{
    config::{Config, legacy},
    serde::{decode_from_slice, encode_into_std_write},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result, error::intact};

const VERSION: u32 = 1;
const MAX_TEXT_BYTES: usize = 1 << 29;

pub(crate) fn seal(
    magic: &[u8; 8],
    texts: &impl Serialize,
    numbers: &impl Serialize,
) -> Result<Vec<u8>> {
    let cannot_hold = |part: String| Error::CannotHold { format: "the model file", part };
    let mut bytes = [&magic[..], &VERSION.to_le_bytes()].concat();
    let text_bytes = encode_into_std_write(texts, &mut bytes, legacy());
    if text_bytes.map_err(|error| cannot_hold(error.to_string()))? > MAX_TEXT_BYTES {
        return Err(cannot_hold(format!("more than {MAX_TEXT_BYTES} bytes of text")));
    }
    encode_into_std_write(numbers, &mut bytes, legacy())
        .map_err(|error| cannot_hold(error.to_string()))?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

pub(crate) fn open<T: DeserializeOwned, N: DeserializeOwned>(
    magic: &[u8; 8],
    bytes: &[u8],
) -> Result<(T, N)> {
    intact(bytes.starts_with(magic), "it does not start as one")?;
    let cut_short = || Error::Damaged("it is cut short".into());
    let (version, rest) = bytes[magic.len()..].split_first_chunk().ok_or_else(cut_short)?;
    let (mut payload, checksum) = rest.split_last_chunk().ok_or_else(cut_short)?;
    intact(
        crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() == *checksum,
        "its checksum is wrong, so it is damaged or cut short",
    )?;
    let found = u32::from_le_bytes(*version);
    if found > VERSION {
        return Err(Error::NewerVersion { found, supported: VERSION });
    }
    intact(found == VERSION, "its format version is unknown")?;

    let texts = take(&mut payload, legacy().with_limit::<MAX_TEXT_BYTES>())?;
    let numbers = take(&mut payload, legacy())?;
    intact(payload.is_empty(), "there are bytes after its end")?;
    Ok((texts, numbers))
}

fn take<T: DeserializeOwned>(bytes: &mut &[u8], config: impl Config) -> Result<T> {
    let (value, length) = decode_from_slice(bytes, config).map_err(|error| match error {
        bincode::error::DecodeError::OtherString(cause) => Error::Damaged(cause),
        error => Error::Damaged(format!("its structure is broken ({error})")),
    })?;
    *bytes = &bytes[length..];
    Ok(value)
}
