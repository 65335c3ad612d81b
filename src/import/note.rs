//! What `import` tells the user besides the manifests.

use crate::{lint::Place, policy::Finding};

#[derive(Debug)]
pub struct Note {
    pub level: Level,
    /// None for a note on the result as a whole.
    pub place: Option<Place>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Note,
    /// Something is lost, or is left for the user to do.
    Warning,
    /// The input file itself is invalid.
    Error,
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl Note {
    pub(super) fn of(level: Level, finding: &Finding) -> Self {
        Self::new(level, &Place::of(finding), finding.text())
    }

    pub(super) fn new(level: Level, at: &Place, text: impl Into<String>) -> Self {
        Self { level, place: Some(at.clone()), text: text.into() }
    }

    pub(super) fn general(level: Level, text: impl Into<String>) -> Self {
        Self { level, place: None, text: text.into() }
    }

    pub(super) fn dropped(at: &Place, why: impl std::fmt::Display) -> Self {
        Self::new(Level::Warning, at, format!("dropped: {why}"))
    }
}
