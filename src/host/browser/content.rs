//! The bytes of a file, where the browser holds them.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

pub enum Content {
    /// It takes none of the page's memory, but each read goes through the browser's main process.
    Blob(Blob),
    /// They pass to a worker without a copy.
    Bytes(Uint8Array),
}

impl Content {
    pub fn length(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size() as u64,
            Self::Bytes(bytes) => bytes.length().into(),
        }
    }

    pub async fn text(&self) -> Result<String, JsValue> {
        let blob = match self {
            Self::Blob(blob) => blob,
            Self::Bytes(bytes) => &Blob::new_with_u8_array_sequence(&Array::of1(bytes))?,
        };
        let text = JsFuture::from(blob.text()).await?;
        Ok(text.as_string().unwrap_or_default())
    }

    /// Up to `length` bytes from the start.
    pub async fn head(&self, length: u32) -> Result<Vec<u8>, JsValue> {
        let head = match self {
            Self::Blob(blob) => {
                let head = blob.slice_with_f64_and_f64(0.0, length.into())?;
                Uint8Array::new(&JsFuture::from(head.array_buffer()).await?)
            }
            Self::Bytes(bytes) => bytes.subarray(0, length),
        };
        Ok(head.to_vec())
    }

    /// What a message carries of it, and what that message can take away instead of copying.
    pub fn to_message(&self) -> (&JsValue, Option<JsValue>) {
        match self {
            Self::Blob(blob) => (blob, None),
            Self::Bytes(bytes) => (bytes, Some(bytes.buffer().into())),
        }
    }

    pub fn from_message(carried: JsValue) -> Self {
        carried
            .dyn_into()
            .map_or_else(|it| Self::Bytes(it.unchecked_into()), Self::Blob)
    }
}
