//! Both ends of the worker that reads files. Each import has a worker of its own, so cancelling
//! is terminating it, and its memory goes back to the browser afterwards.

use std::io::BufReader;
use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::future::{Either, select};
use js_sys::Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent, Worker};

use super::blob_reader::BlobReader;
use super::{Browser, PickedFile, describe, own_file_url};
use crate::dataset::{Sample, official};
use crate::evaluate::ReplyLine;
use crate::import::{Import, ImportError, Importer, Picked, Wanted};
use crate::llm::Clock;

/// Samples or replies in one message, so that the page never parses for long.
const BATCH: usize = 400;
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// Each read of a blob is a round trip to the browser's main process.
const READ_BYTES: usize = 4 << 20;
const SOURCE: &str = "The chosen files";

#[derive(Serialize, Deserialize)]
struct Request {
    wanted: Wanted,
    files: Vec<(String, Picked)>,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Ready,
    Read(usize),
    Samples(Vec<Sample>),
    /// Of the file with this index.
    Lines(usize, Vec<ReplyLine>),
    /// Without the samples and lines, which went before.
    Done(Box<Result<Import, ImportError>>),
}

/// A worker that is starting. It is made early, so that it starts while files download.
pub struct Reader(Result<Connection, String>);

impl Reader {
    pub fn start() -> Self {
        Self(Connection::open().map_err(|error| describe(&error)))
    }

    /// `on_progress` gets a fraction. Dropping the future cancels it.
    pub async fn import(
        self,
        files: Vec<PickedFile>,
        wanted: Wanted,
        on_progress: impl Fn(f64),
    ) -> Result<Import, ImportError> {
        let fail = |cause: String| {
            ImportError::new(SOURCE, format!("{cause}. Reload the page and try again"))
        };
        let mut worker = self.0.map_err(fail)?;
        if !matches!(
            select(pin!(worker.receive()), pin!(Browser.sleep(START_TIMEOUT))).await,
            Either::Left((Ok(Message::Ready), _))
        ) {
            return Err(fail("the file reader did not start".to_owned()));
        }
        let request = Request {
            wanted,
            files: files
                .iter()
                .map(|file| (file.path.clone(), file.picked))
                .collect(),
        };
        let request = serde_json::to_string(&request).map_err(|error| fail(error.to_string()))?;
        let blobs: Array = files.iter().map(|file| &file.blob).collect();
        let sent = worker
            .worker
            .post_message(&Array::of2(&request.into(), &blobs));
        sent.map_err(|error| fail(describe(&error)))?;

        let (total, mut read) = (files.iter().map(|file| file.blob.size()).sum::<f64>(), 0.0);
        let (mut samples, mut lines) = (Vec::new(), Vec::new());
        let mut import = loop {
            match worker.receive().await.map_err(fail)? {
                Message::Done(outcome) => break (*outcome)?,
                Message::Read(bytes) => read += bytes as f64,
                Message::Samples(batch) => samples.extend(batch),
                Message::Lines(file, batch) => lines.push((file, batch)),
                Message::Ready => {}
            }
            on_progress((read / total).min(1.0));
        };
        if let Some(dataset) = &mut import.dataset {
            dataset.samples = samples;
        }
        lines
            .into_iter()
            .for_each(|(file, batch)| import.replies[file].lines.extend(batch));
        Ok(import)
    }
}

/// The worker's `main`.
pub fn serve() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let on_request = Closure::once_into_js(|event: MessageEvent| {
        let mut outcome = read_files(&event.data().unchecked_into());
        if let Ok(import) = &mut outcome {
            import
                .dataset
                .iter_mut()
                .for_each(|it| post_in_batches(&mut it.samples, Message::Samples));
            for (index, file) in import.replies.iter_mut().enumerate() {
                post_in_batches(&mut file.lines, |batch| Message::Lines(index, batch));
            }
        }
        post(&Message::Done(Box::new(outcome)));
    });
    scope.set_onmessage(Some(on_request.unchecked_ref()));
    post(&Message::Ready);
}

fn read_files(message: &Array) -> Result<Import, ImportError> {
    let request: Request = serde_json::from_str(&message.get(0).as_string().unwrap_or_default())
        .map_err(|error| ImportError::new(SOURCE, error))?;
    let blobs: Array = message.get(1).unchecked_into();
    let mut importer = Importer::new(request.wanted, &official::SPLITS);
    for ((path, picked), blob) in request.files.iter().zip(blobs.iter()) {
        let reader = BlobReader {
            blob: blob.unchecked_into::<Blob>(),
            position: 0,
            on_read: |bytes| post(&Message::Read(bytes)),
        };
        importer.add(path, BufReader::with_capacity(READ_BYTES, reader), *picked)?;
    }
    importer.finish(match request.files.as_slice() {
        [(only, _)] => only,
        _ => SOURCE,
    })
}

fn post_in_batches<T>(items: &mut Vec<T>, message: impl Fn(Vec<T>) -> Message) {
    let mut items = items.drain(..);
    while items.len() > 0 {
        post(&message(items.by_ref().take(BATCH).collect()));
    }
}

fn post(message: &Message) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    // An empty message is an error to the page, so a failure here is still heard.
    _ = scope.post_message(&serde_json::to_string(message).unwrap_or_default().into());
}

struct Connection {
    worker: Worker,
    events: UnboundedReceiver<JsValue>,
    _listener: Closure<dyn FnMut(JsValue)>,
}

impl Connection {
    fn open() -> Result<Self, JsValue> {
        let worker = Worker::new(&own_file_url("worker_loader.js"))?;
        let (sender, events) = unbounded();
        let listener =
            Closure::<dyn FnMut(JsValue)>::new(move |event| _ = sender.unbounded_send(event));
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Ok(Self {
            worker,
            events,
            _listener: listener,
        })
    }

    async fn receive(&mut self) -> Result<Message, String> {
        let event = self.events.next().await.unwrap_or_default();
        let text = event
            .dyn_ref::<MessageEvent>()
            .and_then(|it| it.data().as_string());
        let text = text.ok_or_else(|| format!("the file reader stopped ({})", describe(&event)))?;
        serde_json::from_str(&text).map_err(|error| error.to_string())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
