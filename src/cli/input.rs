//! Reads what the user names: files, folders and standard input.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, HashSet},
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use serde::Deserialize;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use crate::yaml::{Cause, MAX_BYTES, Span};

pub struct InputFile {
    /// The path as it was given, for messages.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Named,
    InFolder,
}

/// Expands directories to the files in them, and removes duplicates.
pub fn expand(paths: &[PathBuf]) -> anyhow::Result<Vec<(PathBuf, Origin)>> {
    let is_visited = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
    };
    let is_wanted = |entry: &DirEntry| {
        let extension = entry.path().extension().unwrap_or_default();
        ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            && (entry.file_type().is_file() || entry.path().is_file())
    };
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        if !path.is_dir() {
            files.extend(seen.insert(real(path)).then(|| (path.clone(), Origin::Named)));
            continue;
        }
        let (folder, mut is_empty) = (real(path), true);
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visited) {
            let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
            if is_wanted(&entry) {
                let below = folder.join(entry.path().strip_prefix(path)?);
                let is_new =
                    seen.insert(if entry.path_is_symlink() { real(&below) } else { below });
                files.extend(is_new.then(|| (entry.into_path(), Origin::InFolder)));
                is_empty = false;
            }
        }
        ensure!(!is_empty, "{} contains no .yaml, .yml or .json file", path.display());
    }
    Ok(files)
}

/// The text of a file, or of standard input for `-`.
pub fn read(path: &Path) -> anyhow::Result<InputFile> {
    let (name, reader): (_, io::Result<Box<dyn Read>>) = match path.to_str() {
        Some("-") => ("<stdin>".to_owned(), Ok(Box::new(io::stdin()))),
        _ => (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _)),
    };
    let mut bytes = Vec::with_capacity(8 << 10);
    reader
        .and_then(|reader| reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() <= MAX_BYTES, "{name}: {}; {}", Cause::TooLarge, Cause::TooLarge.remedy());
    // Like kubectl, this follows a byte order mark.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        bail!("{name}: line {line}: this is not UTF-8; save the file as UTF-8");
    }
    Ok(InputFile { text: text.into_owned(), name })
}

/// A Secret's values as the API server would store them: `stringData` over `data`.
pub fn secret_data(manifest: &Value) -> anyhow::Result<BTreeMap<String, ByteString>> {
    // The parser's own message would quote the value.
    let secret = Secret::deserialize(
        json!({"data": manifest["data"], "stringData": manifest["stringData"]}),
    )
    .map_err(|_| anyhow!("a Secret needs base64 under data and strings under stringData"))?;
    let plain = secret.string_data.into_iter().flatten();
    let plain = plain.map(|(key, text)| (key, ByteString(text.into_bytes())));
    Ok(secret.data.into_iter().flatten().chain(plain).collect())
}

/// A text's lines, counted from 1. The line index is built on first use.
pub struct Lines<'a> {
    text: &'a str,
    starts: OnceCell<Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: OnceCell::new() }
    }

    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| {
            // Searching for one character is several times as fast as searching for either.
            let ends_of = |end| self.text.match_indices(end).map(|(offset, _)| offset);
            let lone_returns = ends_of('\r').filter(|end| !self.text[*end..].starts_with("\r\n"));
            let mut ends = Vec::from_iter(ends_of('\n').chain(lone_returns));
            ends.sort_unstable();
            let later =
                ends.into_iter().map(|end| end + 1).filter(|start| *start < self.text.len());
            [0].into_iter().chain(later).collect()
        })
    }

    pub fn number(&self, offset: usize) -> usize {
        self.starts().partition_point(|start| *start <= offset)
    }

    /// Without the line break. Past the last line it is empty.
    pub fn span(&self, number: usize) -> Span {
        let start_of =
            |number: usize| self.starts().get(number - 1).copied().unwrap_or(self.text.len());
        let start = start_of(number);
        start..start + self.text[start..start_of(number + 1)].trim_end_matches(['\n', '\r']).len()
    }

    pub fn text(&self, span: &Span) -> &'a str {
        &self.text[span.clone()]
    }
}
