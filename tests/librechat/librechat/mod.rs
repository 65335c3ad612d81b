//! LibreChat's API server, with MongoDB, Redis and a mock model, in the private network of run.sh.
//!
//! A replica takes many seconds to start, so share one where you can. To try a config of your own:
//!
//! ```ignore
//! let replica = Installation::new().start(&config(json!({"docs": {"type": "sse", "url": url}})), &[]);
//! let user = replica.register("ada");
//! assert_eq!(user.tools(&replica, "docs"), ["search"]);
//! user.call(&replica, "docs", "search", json!({"query": "a"})).result;
//! ```
//!
//! [`Chat`] runs replicas on what the reconciler renders.

mod chat;
pub mod mocks;
mod replica;
mod user;

pub use chat::Chat;
pub use replica::{Installation, Replica, config};
pub use user::User;
