//! The user's endpoint and key.

use leptos::prelude::*;
use ptool_studio::llm::{ApiKey, BaseUrl, Endpoint};
use ptool_studio::web::Settings;

const ENDPOINT: &str = "endpoint";
const REMEMBERED_KEY: &str = "remembered-key";

#[derive(Clone, Copy)]
pub struct Connection {
    pub endpoint: RwSignal<Option<Endpoint>>,
    pub key: RwSignal<Option<ApiKey>>,
}

impl Connection {
    pub fn restore() -> Self {
        Self {
            endpoint: RwSignal::new(Settings::Lasting.read(ENDPOINT)),
            key: RwSignal::new(remembered_key()),
        }
    }

    pub fn is_key_remembered() -> bool {
        remembered_key().is_some()
    }

    /// The key, if it belongs to `base_url`.
    pub fn key_for(self, base_url: &BaseUrl) -> Option<ApiKey> {
        self.key
            .get_untracked()
            .filter(|key| key.reveal_to(base_url).is_some())
    }

    /// The key is written down only if `remembers_key`, and is otherwise erased from storage.
    pub fn set(self, endpoint: Option<Endpoint>, key: Option<ApiKey>, remembers_key: bool) {
        let base_url = endpoint
            .as_ref()
            .map(|it| &it.base_url)
            .filter(|_| remembers_key);
        let remembered = base_url.and_then(|url| Some((url, key.as_ref()?.reveal_to(url)?)));
        Settings::Lasting.write(REMEMBERED_KEY, remembered.as_ref());
        Settings::Lasting.write(ENDPOINT, endpoint.as_ref());
        self.endpoint.set(endpoint);
        self.key.set(key);
    }
}

fn remembered_key() -> Option<ApiKey> {
    let (base_url, secret): (BaseUrl, String) = Settings::Lasting.read(REMEMBERED_KEY)?;
    ApiKey::new(&secret, &base_url).ok()?
}
