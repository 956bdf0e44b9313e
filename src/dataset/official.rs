//! Where the official PTBench files are, and how to tell them from any others.
//!
//! The authors' repository has no licence, so none of it ships here: the browser fetches it.

use sha1::{Digest, Sha1};

pub const REPOSITORY: &str = "hyfshadow/PTBench";
const COMMIT: &str = "9678ecc80b3b39fa9694f25662c44bf4245f0486";

pub const PROMPT_PATH: &str = "src/predict_api.py";
pub const PROMPT_BLOB_ID: &str = "c6963e0bbef1ff0f7ee8a8dd74161837773c40dc";

/// In the order in which the official scorer adds them up.
pub const SPLITS: [OfficialSplit<'static>; 2] = [
    OfficialSplit {
        name: "test_untrained_user",
        blob_id: "758405efd338080a91b695a8c5afbf24078e9714",
        records: 609,
    },
    OfficialSplit {
        name: "test_trained_user",
        blob_id: "7ad83937095ed1600dc16e6279ecc03d342c5404",
        records: 474,
    },
];

#[derive(Clone, Copy, Debug)]
pub struct OfficialSplit<'a> {
    pub name: &'a str,
    pub blob_id: &'a str,
    pub records: usize,
}

impl OfficialSplit<'_> {
    pub fn path(&self) -> String {
        format!("{}/data.json", self.name)
    }
}

pub fn url(path: &str) -> String {
    format!("https://raw.githubusercontent.com/{REPOSITORY}/{COMMIT}/{path}")
}

pub fn repository_url() -> String {
    format!("https://github.com/{REPOSITORY}/tree/{COMMIT}")
}

/// Computes the id that Git gives a file's bytes.
pub struct BlobHasher(Sha1);

impl BlobHasher {
    pub fn new(length: u64) -> Self {
        // Git hashes this ahead of a file's bytes.
        Self(Sha1::new_with_prefix(format!("blob {length}\0")))
    }

    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(self) -> String {
        format!("{:x}", self.0.finalize())
    }
}

pub fn blob_id(bytes: &[u8]) -> String {
    let mut hasher = BlobHasher::new(bytes.len() as u64);
    hasher.update(bytes);
    hasher.finish()
}
