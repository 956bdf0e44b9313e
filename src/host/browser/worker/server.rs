//! The worker's end.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::content_reader::ContentReader;
use super::{ReadRequest, SOURCE, WorkerMessage};
use crate::dataset::official;
use crate::host::browser::content::Content;
use crate::import::{Import, ImportError, Importer};

/// Samples or replies in one message, so that the page never parses for long.
const BATCH: usize = 200;
const BYTES_BETWEEN_REPORTS: usize = 4 << 20;

/// The worker's `main`.
pub fn serve() {
    let (sender, mut from_page) = unbounded();
    let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        _ = sender.unbounded_send(event.data());
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&WorkerMessage::Ready);
    wasm_bindgen_futures::spawn_local(async move {
        while let Some(message) = from_page.next().await {
            // Anything else is a blob id for a request that has failed.
            if let Some(request) = message.dyn_ref() {
                post_outcome(read_files(request, &mut from_page).await);
            }
        }
    });
}

async fn read_files(
    message: &Array,
    from_page: &mut UnboundedReceiver<JsValue>,
) -> Result<Import, ImportError> {
    let request: ReadRequest =
        serde_json::from_str(&message.get(0).as_string().unwrap_or_default())
            .map_err(|error| ImportError::new(SOURCE, error))?;
    let contents: Array = message.get(1).unchecked_into();
    let (mut importer, mut unreported) = (Importer::new(request.wanted, &official::SPLITS), 0);
    let mut count = |bytes| {
        unreported += bytes;
        if unreported >= BYTES_BETWEEN_REPORTS {
            post(&WorkerMessage::Read(std::mem::take(&mut unreported)));
        }
    };
    for (file, content) in request.files.iter().zip(contents.iter()) {
        let bytes = ContentReader::new(Content::from_message(content), &mut count);
        if file.is_hashed_by_page {
            let blob_id = async {
                let message = from_page.next().await;
                message.and_then(|it| it.as_string()).unwrap_or_default()
            };
            importer.add_hashed(&file.path, bytes, blob_id).await?;
        } else {
            importer.add(&file.path, bytes, file.picked)?;
        }
    }
    importer.finish(match request.files.as_slice() {
        [only] => &only.path,
        _ => SOURCE,
    })
}

fn post_outcome(mut outcome: Result<Import, ImportError>) {
    if let Ok(import) = &mut outcome {
        if let Some(dataset) = &mut import.dataset {
            post_in_batches(&mut dataset.samples, WorkerMessage::Samples);
        }
        for (index, file) in import.replies.iter_mut().enumerate() {
            post_in_batches(&mut file.lines, |batch| WorkerMessage::Lines(index, batch));
        }
    }
    post(&WorkerMessage::Done(Box::new(outcome)));
}

fn post_in_batches<T>(items: &mut Vec<T>, message: impl Fn(Vec<T>) -> WorkerMessage) {
    let mut items = items.drain(..);
    while items.len() > 0 {
        post(&message(items.by_ref().take(BATCH).collect()));
    }
}

fn post(message: &WorkerMessage) {
    // An empty message is an error to the page, so a failure here is still heard.
    let json = Uint8Array::from(serde_json::to_vec(message).unwrap_or_default().as_slice());
    _ = scope().post_message_with_transfer(&json, &Array::of1(&json.buffer()));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
