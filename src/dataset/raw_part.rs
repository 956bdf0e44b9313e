//! JSON that hashes and compares as its text, quickly enough to do so for every record.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use indexmap::Equivalent;
use serde_json::value::RawValue;

const HASHED_PIECES: usize = 16;
const PIECE_BYTES: usize = 32;

pub struct RawPart<T>(pub T);

/// How many bytes two texts begin with in common. WebAssembly's own `memcmp` goes byte by byte.
pub fn common_length(a: &[u8], b: &[u8]) -> usize {
    let (a_words, b_words) = (a.as_chunks::<16>().0, b.as_chunks::<16>().0);
    let mut words = 0;
    while words < a_words.len()
        && words < b_words.len()
        && u128::from_ne_bytes(a_words[words]) == u128::from_ne_bytes(b_words[words])
    {
        words += 1;
    }
    let start = 16 * words;
    start
        + a[start..]
            .iter()
            .zip(&b[start..])
            .take_while(|(a, b)| a == b)
            .count()
}

fn is_same(a: &RawValue, b: &RawValue) -> bool {
    let (a, b) = (a.get().as_bytes(), b.get().as_bytes());
    a.len() == b.len() && common_length(a, b) == a.len()
}

impl<T: Deref<Target = RawValue>> Hash for RawPart<T> {
    /// Of its length and some evenly spread pieces.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let text = self.0.get().as_bytes();
        hasher.write_usize(text.len());
        for section in text.chunks(text.len().div_ceil(HASHED_PIECES).max(PIECE_BYTES)) {
            hasher.write(&section[..section.len().min(PIECE_BYTES)]);
        }
    }
}

impl PartialEq for RawPart<Box<RawValue>> {
    fn eq(&self, other: &Self) -> bool {
        is_same(&self.0, &other.0)
    }
}

impl Eq for RawPart<Box<RawValue>> {}

impl Equivalent<RawPart<Box<RawValue>>> for RawPart<&RawValue> {
    fn equivalent(&self, other: &RawPart<Box<RawValue>>) -> bool {
        is_same(self.0, &other.0)
    }
}
