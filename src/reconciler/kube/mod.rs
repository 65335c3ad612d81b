//! The parts of a controller that do not depend on what it reconciles.

pub mod controller;
pub mod dependencies;
pub mod informer;
pub mod leader;
pub mod object_cache;
pub mod ownership;
pub mod status;
