//! Both ends of the worker that reads files. Each load has a worker of its own, so cancelling is
//! terminating it, and its memory goes back to the browser afterwards.

use std::pin::pin;
use std::time::Duration;

use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::future::{Either, select};
use futures::lock::Mutex;
use futures::{FutureExt, StreamExt};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Worker};

use super::content::Content;
use super::content_reader::ContentReader;
use super::{Browser, PickedFile, describe, own_file_url};
use crate::dataset::{Sample, official};
use crate::evaluate::ReplyLine;
use crate::import::{Import, ImportError, Importer, Picked, Wanted};
use crate::llm::Clock;

/// Samples or replies in one message, so that the page never parses for long.
const BATCH: usize = 200;
const START_TIMEOUT: Duration = Duration::from_secs(60);
const BYTES_BETWEEN_REPORTS: usize = 4 << 20;
const SOURCE: &str = "The chosen files";

#[derive(Serialize, Deserialize)]
struct Request {
    wanted: Wanted,
    /// The path of each, how it was picked, and its blob id if that is known.
    files: Vec<(String, Picked, Option<String>)>,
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

/// A worker, which takes its imports in turn. It takes a while to start, so it is made early.
pub struct Reader(Mutex<Result<Connection, String>>);

impl Reader {
    pub fn start() -> Self {
        Self(Mutex::new(Connection::open().map_err(|it| describe(&it))))
    }

    /// False if it could not start, as when the network was down at the time.
    pub fn is_usable(&mut self) -> bool {
        self.0.get_mut().as_mut().is_ok_and(|worker| {
            let heard = worker.receive().now_or_never();
            worker.is_ready |= matches!(heard, Some(Ok(Message::Ready)));
            !matches!(heard, Some(Err(_)))
        })
    }

    /// `on_progress` gets a fraction.
    pub async fn import(
        &self,
        files: Vec<PickedFile>,
        wanted: Wanted,
        on_progress: impl Fn(f64),
    ) -> Result<Import, ImportError> {
        let fail = |cause: String| {
            ImportError::new(SOURCE, format!("{cause}. Reload the page and try again"))
        };
        let mut turn = self.0.lock().await;
        let worker = turn.as_mut().map_err(|cause| fail(cause.clone()))?;
        let (total, mut read) = (files.iter().map(|it| it.content.length()).sum::<u64>(), 0);
        worker.send(files, wanted).await.map_err(fail)?;

        let (mut samples, mut lines) = (Vec::new(), Vec::new());
        let mut import = loop {
            match worker.receive().await.map_err(fail)? {
                Message::Done(outcome) => break (*outcome)?,
                Message::Read(bytes) => read += bytes as u64,
                Message::Samples(batch) => samples.extend(batch),
                Message::Lines(file, batch) => lines.push((file, batch)),
                Message::Ready => {}
            }
            on_progress((read as f64 / total as f64).min(1.0));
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
    let on_request = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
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
    scope.set_onmessage(Some(on_request.into_js_value().unchecked_ref()));
    post(&Message::Ready);
}

fn read_files(message: &Array) -> Result<Import, ImportError> {
    let request: Request = serde_json::from_str(&message.get(0).as_string().unwrap_or_default())
        .map_err(|error| ImportError::new(SOURCE, error))?;
    let contents: Array = message.get(1).unchecked_into();
    let (mut importer, mut unreported) = (Importer::new(request.wanted, &official::SPLITS), 0);
    let mut count = |bytes| {
        unreported += bytes;
        if unreported >= BYTES_BETWEEN_REPORTS {
            post(&Message::Read(std::mem::take(&mut unreported)));
        }
    };
    for ((path, picked, blob_id), content) in request.files.iter().zip(contents.iter()) {
        let file = ContentReader::new(Content::from_message(content), &mut count);
        importer.add_hashed(path, file, *picked, blob_id.clone())?;
    }
    importer.finish(match request.files.as_slice() {
        [(only, ..)] => only,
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
    let json = Uint8Array::from(serde_json::to_vec(message).unwrap_or_default().as_slice());
    _ = scope.post_message_with_transfer(&json, &Array::of1(&json.buffer()));
}

struct Connection {
    worker: Worker,
    is_ready: bool,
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
            is_ready: false,
            events,
            _listener: listener,
        })
    }

    async fn send(&mut self, files: Vec<PickedFile>, wanted: Wanted) -> Result<(), String> {
        self.is_ready = self.is_ready
            || matches!(
                select(pin!(self.receive()), pin!(Browser.sleep(START_TIMEOUT))).await,
                Either::Left((Ok(Message::Ready), _))
            );
        if !self.is_ready {
            return Err("the file reader did not start".to_owned());
        }
        let carried = files.iter().map(|it| it.content.to_message());
        let contents: Array = carried.clone().map(|it| it.0).collect();
        let buffers: Array = carried.filter_map(|it| it.1).collect();
        let files = files
            .into_iter()
            .map(|it| (it.path, it.picked, it.blob_id))
            .collect();
        let request = serde_json::to_string(&Request { wanted, files });
        let message = Array::of2(&request.map_err(|it| it.to_string())?.into(), &contents);
        self.worker
            .post_message_with_transfer(&message, &buffers)
            .map_err(|error| describe(&error))
    }

    async fn receive(&mut self) -> Result<Message, String> {
        let event = self.events.next().await.unwrap_or_default();
        let json = event.dyn_ref::<MessageEvent>().map(MessageEvent::data);
        let json = json.and_then(|it| it.dyn_into::<Uint8Array>().ok());
        let json = json.ok_or_else(|| format!("the file reader stopped ({})", describe(&event)))?;
        let json = String::from_utf8(json.to_vec()).map_err(|error| error.to_string())?;
        serde_json::from_str(&json).map_err(|error| error.to_string())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
