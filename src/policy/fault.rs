//! What a rule's check returns. The engine adds the rule, which makes it a finding.

use std::fmt::Display;

#[derive(Debug)]
pub struct Fault {
    pub(super) problem: String,
    pub(super) remedy: String,
    pub(super) offender: String,
}

impl Fault {
    pub fn new(problem: impl Display, remedy: impl Display) -> Self {
        Self { problem: problem.to_string(), remedy: remedy.to_string(), offender: String::new() }
    }

    /// Records the offending value. An update that keeps that value is not denied again.
    pub(super) fn offender(self, value: impl ToString) -> Self {
        Self { offender: value.to_string(), ..self }
    }
}

/// The faults that one rule finds, each with the path of its field.
#[derive(Default)]
pub(super) struct Faults(pub Vec<(String, Fault)>);

impl Faults {
    pub fn add(&mut self, field: impl Into<String>, fault: Fault) {
        self.0.push((field.into(), fault));
    }

    pub fn at(&mut self, field: impl Into<String>, problem: impl Display, remedy: impl Display) {
        self.add(field, Fault::new(problem, remedy));
    }
}
