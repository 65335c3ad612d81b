//! Findings that point into a file, and the checks that admission does not make.
//!
//! What is wrong with a spec is for `policy` to say. Here is what never reaches the webhook:
//! broken YAML, a field that the schema refuses, and the faults of a PlatformConfig or of a
//! librechat.yaml.

mod checks;
pub mod credentials;
mod metadata;
mod place;
mod schema;
mod settings;

use std::fmt::Display;

pub use checks::*;
pub use metadata::is_dns_label;
pub use place::Place;
pub use schema::{Resource, decode};
pub use settings::check_settings;

use crate::{
    policy::{Finding, Severity, printable},
    yaml::Node,
};

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub severity: Severity,
    pub place: Place,
    /// What is wrong, a semicolon, and how to mend it.
    pub text: String,
}

impl Diagnostic {
    /// A finding of the rule engine on the object that `manifest` declares.
    pub fn of(finding: &Finding, severity: Severity, manifest: Option<&Node>) -> Self {
        let place = match manifest {
            Some(manifest) => Place::root(manifest).below(manifest, &finding.field),
            None => Place::default(),
        };
        let place = Place { field: finding.field.clone(), ..place };
        Self { rule: finding.rule.id, severity, place, text: finding.text().to_owned() }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Check {
    pub fn found(&self, severity: Severity, at: &Place, text: impl Display) -> Diagnostic {
        Diagnostic { rule: self.id, severity, place: at.clone(), text: text.to_string() }
    }

    pub fn error(&self, at: &Place, problem: impl Display, remedy: impl Display) -> Diagnostic {
        self.found(Severity::Error, at, format_args!("{problem}; {remedy}"))
    }

    pub fn warning(&self, at: &Place, problem: impl Display, remedy: impl Display) -> Diagnostic {
        self.found(Severity::Warning, at, format_args!("{problem}; {remedy}"))
    }
}

/// The candidate that `word` is probably a misspelling of.
pub fn likely_meant<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let bare = |text: &str| printable(text).to_lowercase().replace(['_', '-'], "");
    let word = bare(word);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let name = bare(candidate);
        let slips = strsim::damerau_levenshtein(&word, &name);
        let is_cut_short = word.len() > 3 && name.starts_with(&word);
        (slips <= name.len().div_ceil(4) || is_cut_short).then_some((slips, candidate))
    });
    scored.min_by_key(|(slips, _)| *slips).map(|(_, candidate)| candidate)
}
