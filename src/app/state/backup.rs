//! Backing up and restoring everything but keys.

use leptos::prelude::*;
use ptool_studio::host::browser::{PickedFile, Settings};
use ptool_studio::run::restore_backup;
use ptool_studio::store::{Backup, SettingStore, StoreError, decode, encode};

use super::Studio;
use super::connection::REMEMBERED_KEYS;

const MAX_BACKUP_MEGABYTES: u32 = 500;

impl Studio {
    /// Returns what was damaged, if anything was.
    pub async fn back_up(self) -> Option<String> {
        let mut settings = Settings::Lasting.texts();
        settings.remove(REMEMBERED_KEYS);
        let backup = Backup::of(&*self.store(), settings).await;
        let damage = backup.as_ref().ok().and_then(Backup::damage);
        let file = backup.and_then(|it| encode(&it));
        self.notices.save(
            "ptool-studio-backup.json",
            file.map(Vec::from).map_err(|it| it.to_string()),
        );
        damage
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
        let [added, filled] = restore_backup(&backup, &*self.store())
            .await
            .map_err(|it| it.to_string())?;
        backup.settings.remove(REMEMBERED_KEYS);
        let refused = backup.settings.iter().filter_map(|(name, text)| {
            let cause = match Settings::Lasting.restore(name, text).err()? {
                StoreError::Damaged(_) => "it is damaged, here or in the backup".to_owned(),
                error => error.to_string(),
            };
            Some(format!(
                " The setting “{name}” was not restored, because {cause}."
            ))
        });
        let filled =
            (filled > 0).then(|| format!(" Samples of known runs that were filled in: {filled}."));
        let damage = backup.damage().map(|it| format!(" Left out: {it}."));
        Ok(format!(
            "Restored. Records that were new here: {added}.{}",
            String::from_iter(filled.into_iter().chain(damage).chain(refused))
        ))
    }

    pub fn is_working(self) -> bool {
        untrack(|| self.runs.is_any_busy() || self.projects.is_any_busy())
    }
}
