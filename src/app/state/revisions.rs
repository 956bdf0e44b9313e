//! The corrections to a dataset's references, as the store has them.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ptool_studio::dataset::Revision;
use ptool_studio::evaluate::RunStore;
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
        spawn_local(async move {
            let stored = studio.store().revision(&id).await.inspect_err(|error| {
                studio.notices.warn(format!(
                    "The corrections to this dataset cannot be opened: {error}."
                ));
            });
            current.try_set(Some(stored.unwrap_or_default()));
        });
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
