//! Small settings, each a record under a name.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Kind, StoreResult, decode, encode};

pub trait SettingStore {
    fn text(&self, name: &str) -> StoreResult<Option<String>>;

    /// `None` removes it.
    fn set_text(&self, name: &str, text: Option<&str>) -> StoreResult;

    /// Every setting as it is stored, by name.
    fn texts(&self) -> BTreeMap<String, String>;

    fn read<T: DeserializeOwned>(&self, name: &str) -> StoreResult<Option<T>> {
        self.text(name)?
            .map(|text| decode(Kind::Setting, &text))
            .transpose()
    }

    /// A setting that cannot be read is left untouched, since it may hold a user's only copy.
    fn write<T: Serialize + DeserializeOwned>(&self, name: &str, value: Option<&T>) -> StoreResult {
        self.read::<T>(name)?;
        let text = value
            .map(|value| encode(Kind::Setting, value))
            .transpose()?;
        self.set_text(name, text.as_deref())
    }
}
