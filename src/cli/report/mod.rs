//! Findings with their places, and the three forms that they are printed in.

mod sarif;
mod text;

use std::{collections::BTreeMap, io};

use anstream::{AutoStream, ColorChoice, eprint};
use serde::Serialize;

use super::{
    Outcome,
    files::Manifest,
    input::{Lines, Source},
    objects::Id,
    print,
};
use crate::lint::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
}

pub struct Located {
    /// An index into the sources; none for a stored object.
    pub file: Option<usize>,
    pub object: Option<Id>,
    pub diagnostic: Diagnostic,
}

#[derive(Default)]
pub struct Report {
    findings: Vec<Located>,
    /// For an audit, the names of the ChatUIs that each object affects.
    pub affected: Option<BTreeMap<Id, Vec<String>>>,
}

/// A finding as `-o json` prints it. These names are public.
#[derive(Serialize)]
struct Row<'a> {
    rule: &'static str,
    severity: &'static str,
    field: &'a str,
    message: String,
    object: Option<String>,
    file: Option<&'a str>,
    line: Option<usize>,
    #[serde(rename = "chatUIs", skip_serializing_if = "Option::is_none")]
    chat_uis: Option<&'a [String]>,
}

impl Report {
    pub fn push(&mut self, found: Located) {
        self.findings.push(found);
    }

    pub fn add(&mut self, manifest: &Manifest, diagnostic: Diagnostic) {
        self.push(Located {
            file: Some(manifest.file),
            object: Some(manifest.id.clone()),
            diagnostic,
        });
    }

    pub fn retain(&mut self, keep: impl Fn(&Located) -> bool) {
        self.findings.retain(keep);
    }

    fn errors(&self) -> usize {
        self.findings.iter().filter(|found| found.diagnostic.is_error()).count()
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

    pub fn print(&mut self, format: Format, sources: &[Source]) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct Findings<'a> {
            findings: Vec<Row<'a>>,
        }
        let lines = self.arrange(sources);
        let rows = || self.findings.iter().map(|found| self.row(found, sources, &lines));
        let json = match format {
            Format::Json => serde_json::to_string_pretty(&Findings { findings: rows().collect() })?,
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

    /// Prints to standard error, for a command whose output is something else.
    pub fn print_aside(&mut self, sources: &[Source]) {
        let lines = self.arrange(sources);
        // This macro drops the colours where they are not wanted.
        eprint!(
            "{}",
            text::Text { findings: &self.findings, sources, lines: &lines, is_coloured: true }
        );
    }

    /// Puts the findings in the order of the files, and gives the lines of each file.
    fn arrange<'a>(&mut self, sources: &'a [Source]) -> Vec<Lines<'a>> {
        self.findings.sort_by_key(|found| (found.file, found.diagnostic.place.span.start));
        sources.iter().map(|source| Lines::new(&source.text)).collect()
    }

    fn row<'a>(&'a self, found: &'a Located, sources: &'a [Source], lines: &[Lines]) -> Row<'a> {
        let Diagnostic { rule, severity, place, text } = &found.diagnostic;
        let affected = |all: &'a BTreeMap<Id, Vec<String>>| {
            found.object.as_ref().and_then(|id| all.get(id)).map_or(&[][..], Vec::as_slice)
        };
        Row {
            chat_uis: self.affected.as_ref().map(affected),
            rule,
            severity: severity.as_str(),
            field: &place.field,
            message: format!("{text} [{rule}]"),
            object: found.object.as_ref().map(Id::to_string),
            file: found.file.map(|file| &*sources[file].name),
            line: found.file.map(|file| lines[file].number(place.span.start)),
        }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
