//! A `Blob` as a seekable reader, which only a worker can have.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use web_sys::{Blob, FileReaderSync};

use super::describe;

pub struct BlobReader<F> {
    pub blob: Blob,
    pub position: u64,
    /// Hears of each read's length.
    pub on_read: F,
}

impl<F: FnMut(usize)> Read for BlobReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position as f64;
        let bytes = (self
            .blob
            .slice_with_f64_and_f64(start, start + buffer.len() as f64))
        .and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice))
        .map(|bytes| Uint8Array::new(&bytes))
        .map_err(|error| io::Error::other(describe(&error)))?;
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        (self.on_read)(length);
        Ok(length)
    }
}

impl<F> Seek for BlobReader<F> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
