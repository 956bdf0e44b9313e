//! Backing up and restoring everything but keys.

use leptos::prelude::*;
use ptool_studio::host::browser::{PickedFile, Settings};
use ptool_studio::store::{Backup, StoreError, decode, encode, merged_setting};

use super::Studio;
use super::connection::REMEMBERED_KEYS;

const MAX_BACKUP_MEGABYTES: u32 = 500;

impl Studio {
    pub async fn back_up(self) {
        let mut settings = Settings::Lasting.texts();
        settings.remove(REMEMBERED_KEYS);
        let file = Backup::of(&self.archive().0, settings)
            .await
            .and_then(|it| encode(&it));
        self.notices.save(
            "ptool-studio-backup.json",
            file.map(Vec::from).map_err(|it| it.to_string()),
        );
    }

    /// Returns what to tell the user, who must then reload.
    pub async fn restore(self, file: PickedFile) -> Result<String, String> {
        let text = file
            .text(MAX_BACKUP_MEGABYTES)
            .await
            .map_err(|it| it.to_string())?;
        let mut backup: Backup = decode(&text).map_err(|error| match error {
            StoreError::Damaged(cause) => format!("it is no backup ({cause})"),
            other => other.to_string(),
        })?;
        let added = backup
            .restore(&self.archive().0)
            .await
            .map_err(|it| it.to_string())?;
        backup.settings.remove(REMEMBERED_KEYS);
        let present = Settings::Lasting.texts();
        let refused = backup.settings.iter().filter(|(name, text)| {
            !Settings::Lasting.write_text(
                name,
                &merged_setting(present.get(*name).map(String::as_str), text),
            )
        });
        Ok(match refused.count() {
            0 => format!("Restored. Records that were new here: {added}."),
            count => format!(
                "Datasets, runs and projects are restored, but the browser refused {count} of the settings."
            ),
        })
    }

    pub fn is_working(self) -> bool {
        untrack(|| self.runs.is_any_busy() || self.projects.is_any_busy())
    }
}
