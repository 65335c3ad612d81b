//! What commands print, and how they end.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::Context;

/// The result of a command that was able to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Clean,
    Errors,
    Differences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

/// Writes to standard output. A closed pipe, as from `head`, is not an error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    match write!(output, "{text}").and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Aligns lines whose cells are separated by tabs.
pub fn table(header: &str, rows: impl Iterator<Item = String>) -> anyhow::Result<String> {
    let mut table = tabwriter::TabWriter::new(Vec::new()).padding(3);
    for line in [header.to_owned()].into_iter().chain(rows) {
        writeln!(table, "{line}")?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}
