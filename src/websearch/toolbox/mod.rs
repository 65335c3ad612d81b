//! The implementation of the two tools.

mod error;
mod fetch;
mod search;
mod steps;

pub use error::ToolError;
pub use fetch::FetchRequest;
pub use search::SearchRequest;
pub use steps::Toolbox;
