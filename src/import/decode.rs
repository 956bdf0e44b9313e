//! A file's bytes as UTF-8, through gzip if it is packed.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek};

use flate2::bufread::MultiGzDecoder;

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// Many records long, since one that straddles two reads cannot take the shortcut.
const BUFFER_BYTES: usize = 1 << 20;

pub fn text<'a>(bytes: impl Read + 'a) -> io::Result<impl BufRead + 'a> {
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, bytes);
    let bytes: Box<dyn Read> = if bytes.fill_buf()?.starts_with(GZIP_MAGIC) {
        Box::new(Gzip(MultiGzDecoder::new(bytes)))
    } else {
        Box::new(bytes)
    };
    Ok(BufReader::with_capacity(
        BUFFER_BYTES,
        crate::text::reader(bytes),
    ))
}

/// Finds out without reading any record. Only a file whose start is packed that tightly is a suspect.
pub fn unpacks_past(limit: u64, file: &mut (impl Read + Seek), length: u64) -> io::Result<bool> {
    const SAMPLE_BYTES: u64 = 1 << 16;
    let mut unpacked_size = |packed: u64| {
        let mut unpacked = MultiGzDecoder::new(BufReader::new(file.take(packed))).take(limit + 1);
        // Damage is for the reading to report, and a sample ends in the middle of the data.
        _ = io::copy(
            &mut unpacked,
            &mut BufWriter::with_capacity(1 << 20, io::sink()),
        );
        let size = limit + 1 - unpacked.limit();
        file.rewind().map(|()| size)
    };
    if unpacked_size(SAMPLE_BYTES)?.saturating_mul(length) / SAMPLE_BYTES.min(length) < limit / 2 {
        return Ok(false);
    }
    Ok(unpacked_size(length)? > limit)
}

/// Names gzip in its errors, which otherwise read as if the JSON were at fault.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            io::Error::other(format!("the gzip data is damaged or cut short ({error})"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gzip_is_measured_over_all_of_its_members() -> io::Result<()> {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(&[b' '; 1_000][..], Default::default())
            .read_to_end(&mut packed)?;
        let (mut file, length) = (io::Cursor::new(packed.repeat(3)), 3 * packed.len() as u64);
        assert!(
            unpacks_past(2_999, &mut file, length)? && !unpacks_past(3_000, &mut file, length)?
        );
        Ok(())
    }
}
