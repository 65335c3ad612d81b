//! `${VAR}` as LibreChat expands it, and the `.env` file that it takes the values from.

use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

/// LibreChat's own keys, which it never puts into a server's settings.
const NEVER_EXPANDED: &[&str] = &[
    "CREDS_IV",
    "CREDS_KEY",
    "JWT_REFRESH_SECRET",
    "JWT_SECRET",
    "MEILI_MASTER_KEY",
    "MONGO_URI",
    "REDIS_PASSWORD",
    "REDIS_URI",
];

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^}]+)\}").expect("a valid regex"));

/// A name, then a value in one of three kinds of quotes, or else up to a comment.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = ['"', '\'', '`'].map(|q| format!(r"({q})((?:\\{q}|[^{q}])*){q}")).join("|");
    let name = r"^[ \t]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*";
    Regex::new(&format!(r"(?m){name}(?:{quoted}|()([^#\n]*))[ \t]*(?:#.*)?$"))
        .expect("a valid regex")
});

#[derive(Debug, Default)]
pub struct Environment(BTreeMap<String, String>);

impl Environment {
    pub const EMPTY: Self = Self(BTreeMap::new());

    /// Reads as Node's dotenv does. Rust's dotenv crates would expand a `$` inside a password.
    pub fn parse(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let assignments = ASSIGNMENT.captures_iter(&text).map(|found| {
            let (_, [name, quote, value]) = found.extract();
            let value = if quote.is_empty() { value.trim() } else { value };
            // dotenv also strips a pair of quotes from a value that has more of them inside.
            let inside = |quote| Some((quote, value.strip_prefix(quote)?.strip_suffix(quote)?));
            let stripped =
                ["\"", "'", "`"].into_iter().filter(|_| quote.is_empty()).find_map(inside);
            let (quote, value) = stripped.unwrap_or((quote, value));
            let value = match quote {
                "\"" => value.replace("\\n", "\n").replace("\\r", "\r"),
                _ => value.to_owned(),
            };
            (name.to_owned(), value)
        });
        Self(assignments.collect())
    }

    pub fn extend(&mut self, variables: impl IntoIterator<Item = (String, String)>) {
        self.0.extend(variables);
    }

    pub fn into_pairs(self) -> impl Iterator<Item = (String, String)> {
        self.0.into_iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// To LibreChat an empty variable is an unset one.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty() && expands(name))
    }

    /// Expands in one pass, and leaves a variable that has no value as it is.
    pub fn fill(&self, template: &str) -> String {
        let value = |found: &Captures| self.get(&found[1]).unwrap_or(&found[0]).to_owned();
        REFERENCE.replace_all(template, value).into_owned()
    }

    pub fn unset<'a>(&self, template: &'a str) -> Vec<&'a str> {
        names(template).filter(|name| self.get(name).is_none()).collect()
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Environment {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(variables: I) -> Self {
        Self(variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

pub fn names(template: &str) -> impl Iterator<Item = &str> {
    REFERENCE.captures_iter(template).map(|found| found.extract::<1>().1[0])
}

/// Where each `${NAME}` is in the text, and its name.
pub fn references(template: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    REFERENCE
        .captures_iter(template)
        .map(|found| (found.get_match().range(), found.extract::<1>().1[0]))
}

pub fn holds_variable(text: &str) -> bool {
    REFERENCE.is_match(text)
}

fn is_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

fn expands(name: &str) -> bool {
    is_name(name) && !NEVER_EXPANDED.contains(&name)
}

/// Why LibreChat leaves a variable of this value unexpanded whatever the environment, and the remedy.
pub fn fault(template: &str) -> Option<(String, &'static str)> {
    let value = template.trim();
    if let Some(name) = names(value).find(|name| NEVER_EXPANDED.contains(name)) {
        Some((format!("LibreChat never expands {name}"), "use a variable of another name"))
    } else if !names(value).all(is_name) {
        let remedy = "write a plain ${NAME}, and set the default in the environment";
        Some(("LibreChat treats everything between ${ and } as the variable's name".into(), remedy))
    } else if is_read_as_one_name(value) {
        let problem = "LibreChat reads a value that starts with ${ and ends with } as one variable";
        Some((problem.into(), "put the whole value into one variable"))
    } else {
        None
    }
}

/// LibreChat treats everything between a leading `${` and a final `}` as one variable's name.
pub fn is_read_as_one_name(value: &str) -> bool {
    value
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'))
        .is_some_and(|n| n.contains('}'))
}

/// What a URL may be once its variables are set, or `None` if a variable supplies even the scheme.
pub fn plausible_url(template: &str) -> Option<String> {
    let url = template.trim();
    if is_read_as_one_name(url) {
        return Some(url.to_owned());
    }
    if url.starts_with("${") && names(url).next().is_some_and(expands) {
        return None;
    }
    let stand_in = |found: &Captures| match &url[..found.get_match().start()] {
        _ if !expands(&found[1]) => found[0].to_owned(),
        before if before.ends_with(':') => "1".into(),
        before if before.ends_with(['/', '.', '@']) => "x".into(),
        _ => String::new(),
    };
    Some(REFERENCE.replace_all(url, stand_in).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_an_env_file_as_librechat_does() {
        let text = "# A=0\r\nexport A = one two # note\r\nB='pa$$#word'\nC=\"x\\ny\" # note\n\
                    D=`two\nlines`\nE=\nF=$A\nG=\"open\nnonsense\nH: 1\nH=2\nJWT_SECRET=own";
        let filled =
            Environment::parse(text).fill("${A}|${B}|${C}|${D}|${E}|${F}|${G}|${H}|${JWT_SECRET}");
        assert_eq!(filled, "one two|pa$$#word|x\ny|two\nlines|${E}|$A|\"open|2|${JWT_SECRET}");
        assert_eq!(
            Environment::parse(r#"A="{"Team": "docs"}""#).get("A"),
            Some(r#"{"Team": "docs"}"#)
        );
    }
}
