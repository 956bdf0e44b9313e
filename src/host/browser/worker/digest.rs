//! The page hashes a download while the worker reads it. The two take about as long, and Chromium
//! hashes on the thread that asks, so neither thread could do both at once.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::SubtleCrypto;

use crate::dataset::official::{blob_header, blob_id};
use crate::host::browser::content::Content;

/// A copy of a file as Git hashes it, since the file itself goes to the worker.
pub struct Unhashed {
    bytes: Uint8Array,
    header_length: u32,
    subtle: SubtleCrypto,
}

impl Unhashed {
    /// `None` if the worker must hash it: it is not in memory, or the page is not a secure one.
    pub fn copy_of(content: &Content) -> Option<Self> {
        let Content::Bytes(file) = content else {
            return None;
        };
        let window = web_sys::window().filter(web_sys::Window::is_secure_context)?;
        let subtle = window.crypto().ok()?.subtle();
        let header = Uint8Array::from(blob_header(file.length().into()).as_bytes());
        let bytes = Uint8Array::new_with_length(header.length() + file.length());
        bytes.set(&header, 0);
        bytes.set(file, header.length());
        Some(Self {
            bytes,
            header_length: header.length(),
            subtle,
        })
    }

    pub async fn blob_id(self) -> String {
        // A browser may refuse SHA-1, which is no reason to refuse the file.
        let id = self.hash_in_browser().await.unwrap_or_else(|_| {
            let file = self.bytes.subarray(self.header_length, self.bytes.length());
            blob_id(&file.to_vec())
        });
        // Frees the copy without a garbage collection, in browsers that can.
        _ = self.bytes.buffer().transfer_with_length(0);
        id
    }

    async fn hash_in_browser(&self) -> Result<String, JsValue> {
        let digest = (self.subtle).digest_with_str_and_buffer_source("SHA-1", &self.bytes)?;
        let digest = Uint8Array::new(&JsFuture::from(digest).await?).to_vec();
        Ok(digest.iter().map(|it| format!("{it:02x}")).collect())
    }
}
