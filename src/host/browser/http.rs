//! `fetch` and timers.

use std::time::Duration;

use futures::stream::{self, LocalBoxStream, StreamExt};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy,
    RequestInit, RequestMode, Response,
};

use crate::model::{Clock, HttpRequest, HttpResponse, NetworkError, Transport};

#[derive(Clone, Copy)]
pub struct Browser;

impl Transport for Browser {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError> {
        let options = RequestInit::new();
        let headers = request.headers.iter();
        let headers = headers.map(|(name, value)| Array::of2(&(*name).into(), &value.into()));
        options.set_headers(&headers.collect::<Array>());
        if let Some(body) = request.body {
            options.set_method("POST");
            options.set_body(&Uint8Array::from(body.as_bytes()));
        }
        let fetched = Fetched::send(&request.url, options).await?;
        Ok(HttpResponse {
            status: fetched.response.status(),
            retry_after: fetched.header("Retry-After"),
            body: fetched
                .chunks()
                .map(|chunk| Ok(chunk?.to_vec()))
                .boxed_local(),
        })
    }

    async fn is_reachable(&self, url: &str) -> bool {
        let options = RequestInit::new();
        options.set_mode(RequestMode::NoCors);
        Fetched::send(url, options).await.is_ok()
    }

    fn origin(&self) -> String {
        super::page::origin()
    }
}

impl Clock for Browser {
    fn now(&self) -> u64 {
        super::now()
    }

    async fn sleep(&self, duration: Duration) {
        gloo_timers::future::sleep(duration).await;
    }
}

/// A response whose request is aborted when it, or its stream of chunks, is dropped.
pub(super) struct Fetched {
    pub response: Response,
    abort: AbortOnDrop,
}

impl Fetched {
    pub async fn get(url: &str) -> Result<Self, NetworkError> {
        Self::send(url, RequestInit::new()).await
    }

    /// It makes no `Request` of its own, since `fetch` would only copy that, body and all.
    async fn send(url: &str, options: RequestInit) -> Result<Self, NetworkError> {
        let abort = AbortOnDrop(AbortController::new()?);
        options.set_signal(Some(&abort.0.signal()));
        options.set_referrer_policy(ReferrerPolicy::NoReferrer);
        let window = web_sys::window().ok_or(NetworkError)?;
        let response = JsFuture::from(window.fetch_with_str_and_init(url, &options)).await?;
        let response = response.unchecked_into();
        Ok(Self { response, abort })
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name).ok()?
    }

    pub async fn text(self) -> Result<String, NetworkError> {
        let text = JsFuture::from(self.response.text()?).await?;
        text.as_string().ok_or(NetworkError)
    }

    pub fn chunks(self) -> LocalBoxStream<'static, Result<Uint8Array, NetworkError>> {
        let Some(body) = self.response.body() else {
            return stream::empty().boxed_local();
        };
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let chunks = stream::try_unfold((reader, self.abort), async |(reader, abort)| {
            let read: ReadableStreamReadResult =
                JsFuture::from(reader.read()).await?.unchecked_into();
            let chunk = read.get_value().dyn_into::<Uint8Array>().ok();
            Ok(chunk.map(|it| (it, (reader, abort))))
        });
        chunks.boxed_local()
    }
}

impl From<JsValue> for NetworkError {
    fn from(_: JsValue) -> Self {
        Self
    }
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
