//! The fields that hand a revision to a LibreChat Deployment, for server-side apply.
//!
//! The Deployment is somebody else's. We add fields under a manager of our own, and take none of theirs.

mod advice;
mod environment;
mod fields;
mod names;
mod ownership;
mod target;

pub use environment::{DOMAIN_SERVER, EXTRA_CA_CERTS, EnvSource, OVERRIDE_VARIABLES, REUSE_TOKENS};
pub use fields::{Fields, PodConfig, empty_manifest, may_force};
pub use names::{
    CHECKSUM, CONSENT, ca_setting, config_map_name, files, kept_base_name, secret_name, with_suffix,
};
pub use ownership::{field_manager, handover, is_held_by};
pub use target::{Target, TokenReuse, mounted_config_map};
