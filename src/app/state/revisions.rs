//! The corrections to a dataset's references, as the store has them.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::Revision;
use ptool_studio::run::RunStore;
use ptool_studio::store::StoreError;

use super::{Data, Studio};

#[derive(Clone, Copy)]
pub struct OpenRevision {
    pub original: Data,
    /// `None` while it is being read.
    pub current: RwSignal<Option<Revision>>,
    studio: Studio,
}

impl OpenRevision {
    pub fn read(studio: Studio, original: Data) -> Self {
        let (current, id) = (
            RwSignal::new(None),
            original.read_value().summary.id.clone(),
        );
        let refresh = move || {
            let id = id.clone();
            spawn_local(async move {
                let stored = studio.store().revision(&id).await.inspect_err(|error| {
                    studio.notices.warn(format!(
                        "The corrections to this dataset cannot be opened: {error}."
                    ));
                });
                let stored = Some(stored.unwrap_or_default());
                current
                    .try_maybe_update(|it| (std::mem::replace(it, stored.clone()) != stored, ()));
            });
        };
        refresh();
        // Another tab may have changed it.
        let on_focus = window_event_listener(ev::focus, move |_| refresh());
        on_cleanup(move || on_focus.remove());
        Self {
            original,
            current,
            studio,
        }
    }

    /// Starts from the stored revision, which another tab may have changed.
    pub async fn change(self, change: impl FnOnce(&mut Revision)) {
        let (store, original) = (self.studio.store(), self.original.get_value());
        let changed = async {
            let mut revision = store.revision(&original.summary.id).await?;
            change(&mut revision);
            store.save_revision(&original, &revision).await?;
            Ok::<_, StoreError>(revision)
        };
        match changed.await {
            Ok(revision) => _ = self.current.try_set(Some(revision)),
            Err(error) => self
                .studio
                .notices
                .warn(format!("Nothing was changed, because {error}.")),
        }
    }
}
