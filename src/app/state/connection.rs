//! The user's endpoints and keys.

use leptos::prelude::*;
use ptool_studio::host::browser::Settings;
use ptool_studio::model::{ApiKey, BaseUrl, Endpoint, Prices};

const ENDPOINT: &str = "endpoint";
const SAVED: &str = "saved-endpoints";
/// The one setting that no backup holds.
pub(super) const REMEMBERED_KEYS: &str = "remembered-keys";

#[derive(Clone, Copy)]
pub struct Connection {
    /// The one in use.
    pub endpoint: RwSignal<Option<Endpoint>>,
    pub saved: RwSignal<Vec<Endpoint>>,
    /// At most one for each origin.
    keys: RwSignal<Vec<ApiKey>>,
}

impl Connection {
    pub fn restore() -> Self {
        let keys = remembered_keys()
            .into_iter()
            .filter_map(|(url, secret)| ApiKey::new(&secret, &url).ok()?);
        Self {
            endpoint: RwSignal::new(Settings::Lasting.read(ENDPOINT)),
            saved: RwSignal::new(saved_endpoints()),
            keys: RwSignal::new(keys.collect()),
        }
    }

    pub fn is_key_remembered(base_url: &BaseUrl) -> bool {
        remembered_keys()
            .iter()
            .any(|(url, _)| url.origin() == base_url.origin())
    }

    /// The key, if there is one that belongs to `base_url`.
    pub fn key_for(self, base_url: &BaseUrl) -> Option<ApiKey> {
        self.keys
            .read_untracked()
            .iter()
            .find(|key| key.reveal_to(base_url).is_some())
            .cloned()
    }

    /// The latest that the user has given for this model, so that a past run can be priced too.
    pub fn prices_for(self, endpoint: &Endpoint) -> Option<Prices> {
        let saved = self
            .saved
            .read()
            .iter()
            .find(|it| it.is_same_model(endpoint))
            .and_then(|it| it.prices);
        saved.or(endpoint.prices)
    }

    /// The key is written down only if `remembers_key`, and is otherwise erased from storage.
    pub fn save(self, endpoint: Endpoint, key: Option<ApiKey>, remembers_key: bool) {
        self.set_key(&endpoint.base_url, key, remembers_key);
        self.change_saved(&endpoint, true);
        self.choose(Some(endpoint));
    }

    pub fn choose(self, endpoint: Option<Endpoint>) {
        Settings::Lasting.write(ENDPOINT, endpoint.as_ref());
        self.endpoint.set(endpoint);
    }

    /// Its key goes too, unless another endpoint needs it.
    pub fn forget(self, endpoint: &Endpoint) {
        self.change_saved(endpoint, false);
        if self
            .saved
            .read()
            .iter()
            .all(|it| it.base_url.origin() != endpoint.base_url.origin())
        {
            self.set_key(&endpoint.base_url, None, false);
        }
        if self
            .endpoint
            .get()
            .is_some_and(|it| it.is_same_model(endpoint))
        {
            self.choose(None);
        }
    }

    fn change_saved(self, endpoint: &Endpoint, is_kept: bool) {
        // Another tab may have saved some too. With storage denied, this page's are all there are.
        let mut saved = Some(saved_endpoints())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| self.saved.get_untracked());
        saved.retain(|it| !it.is_same_model(endpoint));
        saved.extend(is_kept.then(|| endpoint.clone()));
        Settings::Lasting.write(SAVED, Some(&saved));
        self.saved.set(saved);
    }

    fn set_key(self, base_url: &BaseUrl, key: Option<ApiKey>, is_remembered: bool) {
        let mut remembered = remembered_keys();
        remembered.retain(|(url, _)| url.origin() != base_url.origin());
        let secret = key
            .as_ref()
            .filter(|_| is_remembered)
            .and_then(|it| it.reveal_to(base_url));
        remembered.extend(secret.map(|it| (base_url.clone(), it.to_owned())));
        Settings::Lasting.write(
            REMEMBERED_KEYS,
            Some(&remembered).filter(|it| !it.is_empty()),
        );
        let mut keys = self.keys.write();
        keys.retain(|it| it.reveal_to(base_url).is_none());
        keys.extend(key);
    }
}

fn saved_endpoints() -> Vec<Endpoint> {
    Settings::Lasting.read(SAVED).unwrap_or_default()
}

fn remembered_keys() -> Vec<(BaseUrl, String)> {
    Settings::Lasting.read(REMEMBERED_KEYS).unwrap_or_default()
}
