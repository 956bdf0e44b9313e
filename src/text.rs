//! Bytes into text. A byte order mark says which encoding, and without one it is UTF-8.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub const NOT_UTF8: &str = "the text is not UTF-8; save the file as UTF-8";
pub const UNMARKED_UTF16: &str =
    "the text holds zero bytes, as UTF-16 without a byte order mark does; save the file as UTF-8";

/// UTF-8 with no mark. It is not checked, so that one bad byte can spoil just one record.
pub fn reader(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    let mut text = String::with_capacity(bytes.len());
    reader(bytes).read_to_string(&mut text).or(Err(NOT_UTF8))?;
    (!text.contains('\0')).then_some(text).ok_or(UNMARKED_UTF16)
}
