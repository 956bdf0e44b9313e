//! Working out a file's Git blob id while it is read.

use std::io::{self, Read};
use std::panic::resume_unwind;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use crate::dataset::official::BlobHasher;

/// Without SHA instructions, hashing takes as long as reading. From this size it gets a thread.
const LEAST_BYTES_FOR_THREAD: u64 = 1 << 20;
const MAX_WAITING_CHUNKS: usize = 4;

pub struct Hashing<R> {
    bytes: R,
    pub length: u64,
    hasher: Hasher,
}

enum Hasher {
    Here(BlobHasher),
    InThread(SyncSender<Vec<u8>>, JoinHandle<String>),
}

impl<R> Hashing<R> {
    pub fn new(bytes: R, length: u64) -> Self {
        let hasher = Hasher::in_thread(length);
        Self {
            bytes,
            length,
            hasher: hasher.unwrap_or_else(|| Hasher::Here(BlobHasher::new(length))),
        }
    }

    pub fn finish(self) -> String {
        match self.hasher {
            Hasher::Here(hasher) => hasher.finish(),
            Hasher::InThread(chunks, thread) => {
                drop(chunks);
                thread.join().unwrap_or_else(|panic| resume_unwind(panic))
            }
        }
    }
}

impl Hasher {
    fn in_thread(length: u64) -> Option<Self> {
        if cfg!(target_family = "wasm") || length < LEAST_BYTES_FOR_THREAD {
            return None;
        }
        let (sender, chunks) = sync_channel::<Vec<u8>>(MAX_WAITING_CHUNKS);
        let thread = thread::Builder::new().spawn(move || {
            let mut hasher = BlobHasher::new(length);
            chunks.iter().for_each(|chunk| hasher.update(&chunk));
            hasher.finish()
        });
        Some(Self::InThread(sender, thread.ok()?))
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        let chunk = &buffer[..length];
        match &mut self.hasher {
            Hasher::Here(hasher) => hasher.update(chunk),
            // It fails only if the thread has panicked, which `finish` passes on.
            Hasher::InThread(chunks, _) => _ = chunks.send(chunk.to_vec()),
        }
        Ok(length)
    }
}
