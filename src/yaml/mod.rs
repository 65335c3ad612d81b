//! YAML as its two consumers read it: LibreChat through js-yaml 4, and kubectl.
//!
//! The two disagree about bare words (`no`, `010`, `2024-01-01`), so the library only parses, and
//! this module decides each value's type. Errors name a line and never quote the file, which may
//! hold credentials.

mod error;
mod node;
mod place;
mod read;
mod scalar;
pub mod schema;
#[cfg(test)]
mod tests;
mod write;

pub use error::{Cause, Error, MAX_BYTES};
pub use node::{Entry, Kind, Node, Span};
pub use place::Place;
pub use read::{Document, documents};
pub use scalar::Dialect;
use serde_json::Value;
pub use write::write;

/// The one document of a librechat.yaml, or null if there is none. A date stays its text.
pub fn read_librechat(text: &str) -> Result<Value, Error> {
    Ok(librechat_document(text)?.to_value())
}

/// Like [`read_librechat`], with each value's place in the text.
pub fn librechat_document(text: &str) -> Result<Node, Error> {
    let mut found = None;
    for document in documents(text, Dialect::LibreChat) {
        let Document { root, start, cause } = document?;
        if let Some((offset, cause)) = cause {
            return Err(Error::at(text, offset, cause));
        }
        if !root.is_null() && found.replace(root).is_some() {
            return Err(Error::at(text, start, Cause::SecondDocument));
        }
    }
    Ok(found.unwrap_or(Node { span: 0..0, kind: Kind::Null }))
}
