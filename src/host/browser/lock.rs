//! Web Locks, so that only one tab works on a run.

use std::time::Duration;

use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::{Function, Object, Promise, Reflect};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::Browser;
use crate::model::Clock;

/// A page that was just reloaded takes a moment to let go.
const SECOND_TRY_AFTER: Duration = Duration::from_millis(400);

/// Held until it is dropped or the tab closes.
pub struct TabLock {
    _release: oneshot::Sender<()>,
}

impl TabLock {
    /// `None` if another tab holds it. Where the browser has no locks, as on plain http, every
    /// tab gets one.
    pub async fn acquire(name: &str) -> Option<Self> {
        if let Some(lock) = Self::try_once(name).await {
            return Some(lock);
        }
        Browser.sleep(SECOND_TRY_AFTER).await;
        Self::try_once(name).await
    }

    async fn try_once(name: &str) -> Option<Self> {
        let (release, released) = oneshot::channel::<()>();
        let is_granted = request(name, released).await.unwrap_or(true);
        is_granted.then_some(Self { _release: release })
    }
}

/// `web-sys` has the API only behind an unstable flag.
async fn request(name: &str, released: oneshot::Receiver<()>) -> Result<bool, JsValue> {
    let navigator = web_sys::window().ok_or("no window")?.navigator();
    let locks = Reflect::get(&navigator, &"locks".into())?;
    let request: Function = Reflect::get(&locks, &"request".into())?.dyn_into()?;
    let options = Object::new();
    Reflect::set(&options, &"ifAvailable".into(), &true.into())?;

    let (answer, answered) = oneshot::channel();
    let hold = Closure::once_into_js(move |lock: JsValue| {
        _ = answer.send(!lock.is_null());
        future_to_promise(async move {
            _ = released.await;
            Ok(JsValue::UNDEFINED)
        })
    });
    let name = format!("ptool-studio/{name}");
    let ended: Promise = request
        .call3(&locks, &name.into(), &options, &hold)?
        .dyn_into()?;
    // The request is rejected, with no call back, where storage is denied.
    match select(answered, JsFuture::from(ended)).await {
        Either::Left((is_granted, _)) => Ok(is_granted.unwrap_or(true)),
        Either::Right((ended, _)) => ended.map(|_| true),
    }
}
