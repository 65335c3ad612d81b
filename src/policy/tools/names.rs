//! The names under which a model sees a server's tools, and the entries of `deny` and `ask` that
//! match none of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    api::Tools,
    librechat::{TOOL_DELIMITER, Version},
    policy::fault::Fault,
    text::{likely_meant, nearest, quoted},
};

/// The providers' limit for a tool's whole name.
const MAX_NAME_LENGTH: usize = 64;
/// Each suggestion compares an entry with every name.
const MAX_SUGGESTIONS: usize = 5;

/// How LibreChat names the tools of one server.
#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub server_name: &'a str,
    /// If it is not known, the newest is assumed.
    pub version: Option<Version>,
}

impl Naming<'_> {
    /// The names from which LibreChat drops a leading `<server>_`, and what is left of each.
    pub fn shortened<'n>(self, names: &BTreeSet<&'n str>) -> BTreeMap<&'n str, &'n str> {
        let mut sources = BTreeMap::<&str, Vec<&str>>::new();
        for name in names {
            if let Some(short) = self.without_prefix(name).filter(|it| !names.contains(it)) {
                sources.entry(short).or_default().push(name);
            }
        }
        let unique = sources.into_iter().filter(|(_, names)| names.len() == 1);
        unique.map(|(short, names)| (names[0], short)).collect()
    }

    fn without_prefix(self, name: &str) -> Option<&str> {
        let (prefix, rest) = name.split_at_checked(self.server_name.len())?;
        let short = rest.strip_prefix('_').filter(|short| !short.is_empty())?;
        let is_dropped = self.version.is_none_or(|version| version >= Version::SHORT_TOOL_NAMES)
            && prefix.eq_ignore_ascii_case(self.server_name)
            && !is_reserved(short)
            && is_action(short) == is_action(name);
        is_dropped.then_some(short)
    }

    /// `name` is what LibreChat sends, before the server's name is added.
    pub(super) fn problem(self, name: &str) -> Option<String> {
        let length = name.chars().count() + TOOL_DELIMITER.len() + self.server_name.len();
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
            Some("needs a name of only letters, digits, `_` and `-`, or providers refuse it".into())
        } else if length > MAX_NAME_LENGTH {
            Some(format!(
                "has a name of {length} characters with the server's name added, and providers \
                 refuse more than {MAX_NAME_LENGTH}; a shorter spec.serverName may help"
            ))
        } else {
            name.starts_with(|c: char| c.is_ascii_digit())
                .then(|| "starts with a digit, which Gemini refuses".into())
        }
    }
}

/// Whether LibreChat uses such a name for a purpose of its own.
fn is_reserved(name: &str) -> bool {
    let first = name.split(TOOL_DELIMITER).next().unwrap_or(name);
    matches!(first, "oauth" | "sys__all__sys" | "sys__server__sys")
        || name.starts_with("mcp_")
        || name.starts_with("lc_transfer_to_")
}

/// Whether LibreChat would take the tool for an OpenAPI action.
fn is_action(name: &str) -> bool {
    let key = format!("{name}{TOOL_DELIMITER}");
    key.find("_action_").is_some_and(|action| Some(action) < key.find(TOOL_DELIMITER))
}

/// Each entry of `deny` and `ask`, with a function that gives its field.
pub fn entries(tools: &Tools) -> impl Iterator<Item = (impl Fn() -> String, &str)> {
    [("deny", &tools.deny), ("ask", &tools.ask)].into_iter().flat_map(|(list, patterns)| {
        let field = move |index| move || format!("spec.tools.{list}[{index}]");
        patterns.iter().enumerate().map(move |(index, it)| (field(index), it.as_str()))
    })
}

/// The entries that match none of `names`, which holds both spellings of a shortened name.
/// `source` says where the names are from.
pub fn unmatched(tools: &Tools, names: &[&str], source: &str) -> Vec<(String, Fault)> {
    let idle = entries(tools).filter(|(_, pattern)| !names.iter().any(|it| matches(pattern, it)));
    let faults = idle.enumerate().map(|(count, (field, pattern))| {
        let problem =
            format!("{} matches none of {source}, so it restricts nothing", quoted(pattern));
        let glob = pattern.replace(".*", "*");
        let remedy = if glob != pattern && names.iter().any(|name| matches(&glob, name)) {
            format!("it is not a regular expression, so write {}", quoted(&glob))
        } else {
            let (word, names) = (glob.replace('*', ""), || names.iter().copied());
            let suggest = || likely_meant(&word, names()).or_else(|| nearest(&word, names()));
            match (count < MAX_SUGGESTIONS).then(suggest).flatten() {
                Some(name) => format!("correct or remove it; the nearest name is {}", quoted(name)),
                None => "correct or remove it".into(),
            }
        };
        (field(), Fault::new(problem, remedy))
    });
    faults.collect()
}

/// `*` stands for any text, and case matters.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let parts =
        |rest| middle.split('*').try_fold(rest, |rest: &str, it| Some(rest.split_once(it)?.1));
    rest.and_then(parts).is_some()
}
