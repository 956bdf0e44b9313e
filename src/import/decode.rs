//! Bytes into UTF-8, through gzip and UTF-16 where the first bytes call for it.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::read::MultiGzDecoder;

/// Many records long, since one that straddles two reads cannot take the shortcut.
const BUFFER_BYTES: usize = 1 << 20;

pub fn text<'a>(bytes: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let (head, bytes) = peek(bytes)?;
    let bytes: Box<dyn Read> = match head[..] {
        [0x1f, 0x8b, ..] => Box::new(Gzip(MultiGzDecoder::new(bytes))),
        _ => Box::new(bytes),
    };
    let (head, bytes) = peek(bytes)?;
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, bytes);
    // With no byte order mark, the zero byte of JSON's first character gives UTF-16 away.
    let (mark_length, to_unit): (usize, Option<ToUnit>) = match head[..] {
        [0xef, 0xbb, 0xbf] => (3, None),
        [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
        [1..=0x7f, 0, ..] => (0, Some(u16::from_le_bytes)),
        [0, 1..=0x7f, ..] => (0, Some(u16::from_be_bytes)),
        _ => (0, None),
    };
    bytes.read_exact(&mut [0; 3][..mark_length])?;
    Ok(match to_unit {
        None => Box::new(bytes),
        Some(to_unit) => Box::new(BufReader::new(Utf16 {
            bytes,
            to_unit,
            decoded: Cursor::default(),
        })),
    })
}

/// The first three bytes, and a reader that still yields them.
fn peek(mut bytes: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    bytes.by_ref().take(3).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(bytes)))
}

/// Names gzip in its errors, which otherwise read as if the JSON were at fault.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            io::Error::other(format!("the gzip data is damaged or cut short ({error})"))
        })
    }
}

type ToUnit = fn([u8; 2]) -> u16;

struct Utf16<R> {
    bytes: R,
    to_unit: ToUnit,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    fn units(&mut self, count: usize) -> io::Result<Vec<u16>> {
        let mut bytes = Vec::new();
        self.bytes
            .by_ref()
            .take(2 * count as u64)
            .read_to_end(&mut bytes)?;
        match bytes.as_chunks() {
            (pairs, []) => Ok(pairs.iter().copied().map(self.to_unit).collect()),
            _ => Err(io::Error::other("the UTF-16 text ends in half a character")),
        }
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.fill_buf()?.is_empty() {
            let mut units = self.units(BUFFER_BYTES / 2)?;
            if matches!(units.last(), Some(0xd800..=0xdbff)) {
                units.extend(self.units(1)?);
            }
            let text = String::from_utf16(&units)
                .map_err(|_| io::Error::other("the UTF-16 text holds half a surrogate pair"))?;
            self.decoded = Cursor::new(text.into_bytes());
        }
        self.decoded.read(buffer)
    }
}
