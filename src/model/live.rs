//! A model behind an endpoint.

use std::cell::Cell;
use std::pin::pin;
use std::time::Duration;

use futures::StreamExt;
use futures::future::{Either, select};
use futures::lock::{Mutex, MutexGuard};

use super::quirks::Quirks;
use super::{
    ApiKey, Clock, Completion, Dialect, Endpoint, Failure, FailureKind, HttpRequest, HttpResponse,
    Model, Prompt, ReplyDecoder, Transport, failure, wire,
};
use crate::wording::shortened;

const MAX_BODY_BYTES: usize = 8 << 20;
const MAX_MESSAGE_CHARACTERS: usize = 400;

pub struct LiveModel<H> {
    pub endpoint: Endpoint,
    pub key: Option<ApiKey>,
    pub host: H,
    quirks: Cell<Quirks>,
    /// The earliest time for the next request, under a limit on their rate.
    next_turn: Cell<u64>,
    /// Whether a reply has begun, and so the provider's cache holds the shared part of the prompts.
    is_cache_warm: Mutex<bool>,
}

impl<H> LiveModel<H> {
    pub fn new(endpoint: Endpoint, key: Option<ApiKey>, host: H) -> Self {
        Self {
            is_cache_warm: Mutex::new(endpoint.dialect != Dialect::Anthropic),
            endpoint,
            key,
            host,
            quirks: Cell::default(),
            next_turn: Cell::new(0),
        }
    }
}

impl<H: Transport + Clock> Model for LiveModel<H> {
    async fn await_turn(&self) {
        let Some(limit) = self.endpoint.requests_per_minute else {
            return;
        };
        let now = self.host.now();
        let turn = self.next_turn.get().max(now);
        self.next_turn
            .set(turn + u64::from(60_000_u32.div_ceil(limit.max(1))));
        if turn > now {
            self.host.sleep(Duration::from_millis(turn - now)).await;
        }
    }

    async fn complete(
        &self,
        prompt: &Prompt,
        mut on_progress: impl FnMut(&Completion),
    ) -> Result<Completion, Failure> {
        loop {
            // Until the cache is warm, requests go one at a time.
            let first = Some(self.is_cache_warm.lock().await).filter(|is_warm| !**is_warm);
            let quirks = self.quirks.get();
            let failure = match self.stream(prompt, quirks, first, &mut on_progress).await {
                Ok(completion) => {
                    return Ok(self.without_key(Completion {
                        lacked_temperature: quirks.refuses_temperature,
                        ..completion
                    }));
                }
                Err(failure) => failure,
            };
            let learned = quirks
                .after(&failure, &self.endpoint)
                .ok_or_else(|| self.made_safe(failure))?;
            self.quirks.update(|it| it.with(learned));
            self.await_turn().await;
        }
    }
}

impl<H: Transport + Clock> LiveModel<H> {
    pub async fn list_models(&self) -> Result<Vec<String>, Failure> {
        let request = wire::models_request(&self.endpoint, self.key.as_ref());
        let response = self.send(request).await.map_err(|it| self.made_safe(it))?;
        wire::model_names(&self.read_body(response).await).ok_or_else(|| {
            Failure::new(FailureKind::NotFound, "The reply is not a list of models.")
        })
    }

    async fn stream(
        &self,
        prompt: &Prompt,
        quirks: Quirks,
        first: Option<MutexGuard<'_, bool>>,
        mut on_progress: impl FnMut(&Completion),
    ) -> Result<Completion, Failure> {
        let request = wire::chat_request(&self.endpoint, self.key.as_ref(), prompt, quirks);
        let mut response = self.send(request).await?;
        if let Some(mut is_warm) = first {
            *is_warm = true;
        }
        let mut decoder = ReplyDecoder::default();
        while !decoder.is_done() {
            match self.in_time(response.body.next()).await {
                Ok(Some(Ok(bytes))) => decoder.feed(&bytes)?,
                Err(timeout) if !decoder.has_finish_reason() => return Err(timeout),
                // Whatever ended the stream, the decoder knows if the reply is whole.
                _ => break,
            }
            on_progress(decoder.so_far());
        }
        let completion = decoder.finish()?;
        let has_tokens = completion.usage.is_some_and(|it| it.completion_tokens > 0);
        if completion.text.is_empty()
            && completion.reasoning.is_empty()
            && completion.native_calls.is_empty()
            && !has_tokens
            && !completion.is_cut_off
        {
            // LM Studio answers so when the prompt does not fit.
            let advice = self.endpoint.base_url.context_advice();
            return Err(Failure::new(
                FailureKind::Rejected,
                format!("The reply is empty, perhaps because the prompt is too long. {advice}"),
            ));
        }
        Ok(completion)
    }

    /// Fails unless the status is a success.
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, Failure> {
        let response = self.in_time(self.host.send(request)).await?.map_err(|_| {
            let host = self.endpoint.base_url.host();
            let message = format!("No response from {host}: it is unreachable, or CORS blocks it.");
            Failure::new(FailureKind::Network, message)
        })?;
        let status = response.status;
        if (200..300).contains(&status) {
            return Ok(response);
        }
        let asked_wait = response.retry_after.as_deref().and_then(failure::seconds);
        let mut failure = Failure::from_response(status, &self.read_body(response).await);
        failure.retry_after = asked_wait.or(failure.retry_after);
        Err(failure)
    }

    /// As much of the body as arrives.
    async fn read_body(&self, mut response: HttpResponse) -> String {
        let mut body = Vec::new();
        while body.len() < MAX_BODY_BYTES
            && let Ok(Some(Ok(bytes))) = self.in_time(response.body.next()).await
        {
            body.extend(bytes);
        }
        String::from_utf8_lossy(&body).into_owned()
    }

    pub(super) async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        let seconds = self.endpoint.timeout_seconds;
        let timer = self.host.sleep(Duration::from_secs(seconds.into()));
        match select(pin!(work), pin!(timer)).await {
            Either::Left((output, _)) => Ok(output),
            Either::Right(_) => Err(Failure::new(
                FailureKind::Transient,
                format!("Timed out: the server was silent for {seconds} s."),
            )),
        }
    }

    fn without_key(&self, mut completion: Completion) -> Completion {
        if let Some(key) = &self.key {
            let calls = completion
                .native_calls
                .iter_mut()
                .flat_map(|it| [&mut it.name, &mut it.arguments]);
            calls
                .chain([&mut completion.text, &mut completion.reasoning])
                .for_each(|it| key.hide_in_reply(it));
        }
        completion
    }

    /// Hides the key before shortening, which could otherwise leave half of it.
    fn made_safe(&self, mut failure: Failure) -> Failure {
        if let Some(key) = &self.key {
            failure.message = key.hide_in_error(&failure.message);
        }
        failure.message = shortened(&failure.message, MAX_MESSAGE_CHARACTERS);
        failure
    }
}
