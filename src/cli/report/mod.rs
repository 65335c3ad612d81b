//! Collects findings with their locations, and prints them as text, JSON or SARIF.

mod entry;
mod sarif;
mod text;

use std::{collections::BTreeMap, io};

use anstream::{AutoStream, ColorChoice, eprint};
pub use entry::Located;
use entry::Row;
use serde::Serialize;

use super::{
    id::Id,
    input::{InputFile, Lines},
    output::{Outcome, print},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
}

#[derive(Default)]
pub struct Report {
    findings: Vec<Located>,
    /// For an audit, the names of the ChatUIs that each object affects.
    pub affected: Option<BTreeMap<Id, Vec<String>>>,
    /// For an audit of a proposed PlatformConfig, the servers that it would unwire.
    pub would_unwire: Option<Vec<Id>>,
}

impl Report {
    pub fn push(&mut self, found: Located) {
        self.findings.push(found);
    }

    pub fn retain(&mut self, keep: impl Fn(&Located) -> bool) {
        self.findings.retain(keep);
    }

    fn errors(&self) -> usize {
        self.findings.iter().filter(|found| found.finding.is_error()).count()
    }

    pub fn outcome(&self) -> Outcome {
        if self.errors() > 0 { Outcome::Errors } else { Outcome::Clean }
    }

    pub fn tally(&self) -> String {
        let errors = self.errors();
        format!(
            "{} and {}",
            counted(errors, "error"),
            counted(self.findings.len() - errors, "warning")
        )
    }

    pub fn print(&mut self, format: Format, sources: &[InputFile]) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct Findings<'a> {
            findings: Vec<Row<'a>>,
            #[serde(rename = "wouldUnwire", skip_serializing_if = "Option::is_none")]
            would_unwire: Option<Vec<String>>,
        }
        let lines = self.arrange(sources);
        let rows = || self.findings.iter().map(|found| self.row(found, sources, &lines));
        let json = match format {
            Format::Json => {
                let would_unwire =
                    self.would_unwire.as_ref().map(|ids| ids.iter().map(Id::to_string).collect());
                serde_json::to_string_pretty(&Findings {
                    findings: rows().collect(),
                    would_unwire,
                })?
            }
            Format::Sarif => sarif::log(rows())?,
            Format::Text => {
                let is_coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
                return print(text::Text {
                    findings: &self.findings,
                    sources,
                    lines: &lines,
                    is_coloured,
                });
            }
        };
        print(format_args!("{json}\n"))
    }

    /// The findings as in `-o json`, for a command that adds other fields to its output.
    pub fn json_rows(&mut self, sources: &[InputFile]) -> serde_json::Value {
        let lines = self.arrange(sources);
        let rows = self.findings.iter().map(|found| self.row(found, sources, &lines));
        serde_json::json!(Vec::from_iter(rows))
    }

    /// Prints to standard error, for a command whose output is something else.
    pub fn print_to_stderr(&mut self, sources: &[InputFile]) {
        let lines = self.arrange(sources);
        // This macro drops the colours where they are not wanted.
        eprint!(
            "{}",
            text::Text { findings: &self.findings, sources, lines: &lines, is_coloured: true }
        );
    }

    /// Puts the findings in the order of the files, and gives the lines of each file.
    fn arrange<'a>(&mut self, sources: &'a [InputFile]) -> Vec<Lines<'a>> {
        self.findings.sort_by_key(|found| (found.file, found.finding.span.start));
        sources.iter().map(|source| Lines::new(&source.text)).collect()
    }

    fn row<'a>(&'a self, found: &'a Located, sources: &'a [InputFile], lines: &[Lines]) -> Row<'a> {
        let finding = &found.finding;
        let affected = |all: &'a BTreeMap<Id, Vec<String>>| {
            found.object.as_ref().and_then(|id| all.get(id)).map_or(&[][..], Vec::as_slice)
        };
        Row {
            chat_uis: self.affected.as_ref().map(affected),
            rule: finding.rule.id,
            severity: finding.severity.as_str(),
            field: &finding.field,
            message: finding.message(),
            object: found.object.as_ref().map(Id::to_string),
            file: found.file.map(|file| &*sources[file].name),
            line: found.file.map(|file| lines[file].number(finding.span.start)),
        }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
