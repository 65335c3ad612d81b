//! The checks that only files need, and the places of findings in a file.
//!
//! `policy` checks specs. This module checks what never reaches the webhook: broken YAML, fields
//! that the CRD's schema refuses, and librechat.yaml files.

mod checks;
pub mod librechat;
mod metadata;
mod place;
mod resource;
mod schema;
mod shape;

pub use checks::*;
pub use place::{Place, locate};
pub use resource::Resource;
pub use schema::{SCHEMAS, decode};
