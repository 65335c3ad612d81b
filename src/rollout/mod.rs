//! What happens to a ChatUI's pods next? [`next`] decides, from the plan and from the pods.
//!
//! ```text
//!            ┌───────── a pod is available ─────────┐
//!            ▼                                      │
//! revoked ─▶ good ── + a batch of changes ──────▶ trial
//!            ▲                                      │ crashed twice, or timed out
//!            └─ good starts: split or hold them ◀───┘
//! ```

mod changes;
mod live;
pub mod migration;
mod next;
mod overrides;
mod pace;
mod pods;
mod queue;
mod report;
mod revision;
mod start;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod wait;
mod wanted;

pub use live::Liveness;
pub use next::{Actions, next};
pub use overrides::{Override, overrides};
pub use pods::{Observed, Workload};
pub use report::{Report, ServerReport};
pub use revision::{Revision, RevisionObjects, Revisions, id_in_name, object_name, parts_name};
pub use state::{ChatUiState, SALT};
pub use status::{DeploymentConditions, Outcome};
pub use wait::Wait;
pub use wanted::Wanted;
