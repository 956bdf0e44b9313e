//! Working out a file's Git blob id while it is read.

use std::io::{self, Read};

use crate::dataset::official::BlobHasher;

pub struct Hashing<R> {
    bytes: R,
    pub length: u64,
    hasher: BlobHasher,
}

impl<R> Hashing<R> {
    pub fn new(bytes: R, length: u64) -> Self {
        Self {
            bytes,
            length,
            hasher: BlobHasher::new(length),
        }
    }

    pub fn finish(self) -> String {
        self.hasher.finish()
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        self.hasher.update(&buffer[..length]);
        Ok(length)
    }
}
