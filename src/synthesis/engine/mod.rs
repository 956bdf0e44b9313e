//! Units of work, their prompts, and the log of every request. It knows no particular stage.

mod list;
mod log;
mod planner;
mod reply;
mod template;
mod unit;

pub use list::{Order, listed};
pub use log::{Entry, Exchange, ExchangeLog, Responder};
pub use planner::{Planner, UnitSpec};
pub use reply::{Flaws, parse};
pub use template::{PROMPT_BUDGET_TOKENS, PromptFields, Request, StepTemplate};
pub use unit::{Fault, MAX_ATTEMPTS, Unit, UnitState};
