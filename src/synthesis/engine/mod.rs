//! Units of work, their prompts, and the log of every request. It knows no particular stage.

pub mod list;
pub mod log;
pub mod planner;
pub mod reply;
pub mod template;
pub mod unit;
