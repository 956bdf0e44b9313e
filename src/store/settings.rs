//! Small settings, each a record under a name.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{StoreResult, decode, encode, merged_setting};

pub trait SettingStore {
    fn text(&self, name: &str) -> StoreResult<Option<String>>;

    /// `None` removes it.
    fn set_text(&self, name: &str, text: Option<&str>) -> StoreResult;

    fn read<T: DeserializeOwned>(&self, name: &str) -> StoreResult<Option<T>> {
        self.text(name)?.as_deref().map(decode).transpose()
    }

    fn restore(&self, name: &str, backed_up: &str) -> StoreResult {
        self.set_text(
            name,
            Some(&merged_setting(self.text(name)?.as_deref(), backed_up)?),
        )
    }

    /// A setting that cannot be read is left untouched, since it may hold a user's only copy.
    fn write<T: Serialize + DeserializeOwned>(&self, name: &str, value: Option<&T>) -> StoreResult {
        self.read::<T>(name)?;
        self.set_text(name, value.map(encode).transpose()?.as_deref())
    }
}
