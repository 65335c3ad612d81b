//! Decides which revision of a ChatUI's config its Deployment runs, and when that changes.
//!
//! ```text
//! wanted config ─ less what is held back ─▶ candidate ─ pace ─▶ current ─ all pods run it ─▶ good
//!                          ▲                                       │ no pod in time
//!                          └────────── suspects ◀── rollback ◀─────┘
//! ```

mod changes;
mod chat_ui_state;
mod progress;
mod revision;
mod state;
#[cfg(test)]
mod tests;

pub use changes::Changes;
pub use chat_ui_state::ChatUiState;
pub use progress::Progress;
pub use revision::{Record, Revision, ServerInputs, ServerRecord, id_of, object_name};
pub use state::{Health, RolloutState, Wait};
