//! The places where the library runs. Each gives it a `Transport`, a `Clock` and a `Store`.

#[cfg(feature = "web")]
pub mod browser;

#[cfg(feature = "cli")]
pub mod native;
