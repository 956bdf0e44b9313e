//! A file's bytes as UTF-8, through gzip if it is packed.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use flate2::bufread::MultiGzDecoder;

use super::MAX_FILE_BYTES;

const MAX_GZIP_RATIO: u64 = 1_032;
pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const BUFFER_BYTES: usize = 1 << 16;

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

/// Its last bytes say so, unless it is cut short or has several members. So that a damaged file is
/// not called too large, its start must also be packed as tightly as that would take.
pub fn unpacks_past_limit(file: &mut (impl Read + Seek), length: u64) -> io::Result<bool> {
    const SAMPLE_BYTES: u64 = 1 << 16;
    if length < MAX_FILE_BYTES / MAX_GZIP_RATIO {
        return Ok(false);
    }
    let mut stated = [0; 4];
    file.seek(SeekFrom::End(-4))?;
    file.read_exact(&mut stated)?;
    file.rewind()?;
    let mut unpacked = MultiGzDecoder::new(BufReader::new(file.take(SAMPLE_BYTES))).take(u64::MAX);
    // The sample ends in the middle of the data, and so in an error.
    _ = io::copy(&mut unpacked, &mut io::sink());
    let estimate = (u64::MAX - unpacked.limit()).saturating_mul(length) / SAMPLE_BYTES;
    file.rewind()?;
    // The stated size is the remainder after dividing by 4 GiB.
    let stated = u64::from(u32::from_le_bytes(stated));
    let size = stated + (estimate.saturating_sub(stated).saturating_add(1 << 31) >> 32 << 32);
    Ok(size > MAX_FILE_BYTES && estimate > size / 2)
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
