//! How the objects and fields that we write are marked as ours.

/// Our field manager, the source of our Events, and our value of the label [`MANAGED_BY`].
pub const MANAGER: &str = "mcp-gate";
pub const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
