//! What does a ChatUI get? The reconciler, the webhook and the CLI all ask [`plan`].
//!
//! ```text
//! objects ─▶ target, base ─▶ members ─▶ judge each ─▶ titles, holds, addresses, size ─▶ Plan
//! ```
//!
//! An object that has not been read is assumed to be in order, and the [`Reader`] notes it. The
//! caller may then fetch it and plan again.

mod base;
mod findings;
mod grant;
mod hold;
mod hosts;
mod judge;
mod members;
mod names;
mod needs;
mod object_set;
mod objects;
mod plan;
mod platform;
mod removals;
mod rivals;
pub mod server;
mod single;
pub mod status;
mod target;

pub use base::BaseFault;
pub use grant::{Grant, not_allowed};
pub use hold::{Hold, Holds};
pub use judge::{Preview, omitted};
pub use members::Member;
pub use names::NameHolders;
pub use object_set::{Known, ObjectSet};
pub use objects::{KnownNamespace, Lookup, Objects, Reader, Reference, Server};
pub use plan::{Input, Plan, State, plan};
pub use platform::Platform;
pub use removals::Removal;
pub use single::{Admission, as_probed, lists};
pub use target::{NoTarget, container, target};

#[cfg(test)]
mod tests;
