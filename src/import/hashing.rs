//! Working out a file's Git blob id while it is read.

use std::io::{self, Read};

use crate::dataset::official::BlobHasher;

pub struct Hashing<R> {
    bytes: R,
    pub length: u64,
    id: BlobId,
}

enum BlobId {
    Known(String),
    Pending(BlobHasher),
}

impl<R> Hashing<R> {
    pub fn new(bytes: R, length: u64, known_id: Option<String>) -> Self {
        let id = known_id.map_or_else(|| BlobId::Pending(BlobHasher::new(length)), BlobId::Known);
        Self { bytes, length, id }
    }

    pub fn finish(self) -> String {
        match self.id {
            BlobId::Known(id) => id,
            BlobId::Pending(hasher) => hasher.finish(),
        }
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        if let BlobId::Pending(hasher) = &mut self.id {
            hasher.update(&buffer[..length]);
        }
        Ok(length)
    }
}
