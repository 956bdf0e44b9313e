//! `fetch` and timers.

use std::time::Duration;

use futures::stream::{self, LocalBoxStream, StreamExt};
use gloo_net::http::{Method, RequestBuilder, Response};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use web_sys::{AbortController, ReferrerPolicy, RequestMode};

use crate::llm::{Clock, HttpRequest, HttpResponse, NetworkError, Transport};

#[derive(Clone, Copy)]
pub struct Browser;

impl Transport for Browser {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, NetworkError> {
        let method = if request.body.is_some() {
            Method::POST
        } else {
            Method::GET
        };
        let builder = RequestBuilder::new(&request.url).method(method);
        let headers = request.headers.iter();
        let builder = headers.fold(builder, |builder, (name, value)| {
            builder.header(name, value)
        });
        let fetched = Fetched::send(builder, request.body).await?;
        Ok(HttpResponse {
            status: fetched.response.status(),
            retry_after: fetched.response.headers().get("Retry-After"),
            body: fetched
                .chunks()
                .map(|chunk| Ok(chunk?.to_vec()))
                .boxed_local(),
        })
    }

    async fn is_reachable(&self, url: &str) -> bool {
        Fetched::send(RequestBuilder::new(url).mode(RequestMode::NoCors), None)
            .await
            .is_ok()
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
    pub async fn send(builder: RequestBuilder, body: Option<String>) -> Result<Self, NetworkError> {
        let abort = AbortOnDrop(AbortController::new().or(Err(NetworkError))?);
        let builder = builder
            .abort_signal(Some(&abort.0.signal()))
            .referrer_policy(ReferrerPolicy::NoReferrer);
        let request = match body {
            Some(body) => builder.body(body),
            None => builder.build(),
        };
        let response = request
            .or(Err(NetworkError))?
            .send()
            .await
            .or(Err(NetworkError))?;
        Ok(Self { response, abort })
    }

    pub fn chunks(self) -> LocalBoxStream<'static, Result<Uint8Array, NetworkError>> {
        let Some(body) = self.response.body() else {
            return stream::empty().boxed_local();
        };
        let abort = self.abort;
        let chunks = wasm_streams::ReadableStream::from_raw(body).into_stream();
        let chunks = chunks.map(move |chunk| {
            let _kept_with_the_stream = &abort;
            chunk.map(JsCast::unchecked_into).or(Err(NetworkError))
        });
        chunks.boxed_local()
    }
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
