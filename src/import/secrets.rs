//! Moves an entry's credentials and `${VAR}`s into Secrets.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::{
    draft::Draft,
    entry::Texts,
    note::{Level, Note},
};
use crate::{
    api::{SecretKeyRef, SecretRef},
    detector::{self, Context},
    endpoint::after_origin,
    librechat::{Environment, placeholder, variables},
    policy::VARIABLE_PREFIX,
    text::quoted,
    yaml::Span,
};

/// Replaces an origin that comes from a variable during a preview, which has no environment.
pub const UNKNOWN_ORIGIN: &str = "https://unknown.example.com";

/// Words and versions, as in `/api/v2/mcp`. A path is often kept in .env because it holds a token.
static PLAIN_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[/._-]+(?:[a-z]{1,15}|oauth2|v?[0-9]{1,4}))*/*$").expect("a valid regex")
});

impl Draft<'_> {
    /// The server's URL, with its origin written out and `secretVars` for the secrets after that.
    pub(super) fn server_url(&mut self, template: &str) -> Result<String, Note> {
        let (start, rest) = self.fill_origin("url", template)?;
        let brought = after_origin(&start);
        let mut url = start[..start.len() - brought.len()].to_owned();
        if !brought.is_empty() {
            let name = variables::names(template).next().unwrap_or_default();
            self.append_url_value(&mut url, name, brought);
        }
        let mut position = 0;
        for (span, variable) in secret_parts(rest, Context::ServerUrl) {
            url += &rest[position..span.start];
            match variable {
                Some(name) => match self.environment.get(name) {
                    Some(value) => self.append_url_value(&mut url, name, value),
                    None => url += &self.variable_as_secret_var("url", name),
                },
                None => url += &self.url_secret_var("URL_KEY", &rest[span.clone()]),
            }
            position = span.end;
        }
        Ok(url + &rest[position..])
    }

    /// An OAuth endpoint, which cannot use `secretVars`.
    pub(super) fn oauth_url(&mut self, field: &str, template: &str) -> Result<String, Note> {
        let remedy = match self.environment.unset(template).is_empty() {
            true => "if it is not a secret, write the literal value",
            false => "if it is not a secret, write the literal value or set it with --env-file",
        };
        let (start, rest) = self.fill_origin(field, template)?;
        if let Some(name) =
            variables::names(template).next().filter(|_| !PLAIN_PATH.is_match(after_origin(&start)))
        {
            return Err(self.cannot_keep(
                field,
                &format!("the value of {} may contain a secret", reference(name)),
                remedy,
            ));
        }
        let rest = self.fill_identifiers(field, rest);
        self.keep_in_spec(field, &rest, remedy)?;
        Ok(start + &rest)
    }

    /// Replaces the variables that are clearly not secrets, such as `${AZURE_TENANT_ID}`, with their
    /// values. OAuth URLs and scopes often have one, and cannot use `secretVars`.
    pub(super) fn fill_identifiers(&mut self, field: &str, template: &str) -> String {
        // These two are in the sign-in URL, which every user sees.
        let is_shown = matches!(field, "oauth.scope" | "oauth.audience");
        let is_public = |name: &str, value: &str| {
            detector::is_id_variable(name)
                || (!detector::mentions_credential(name)
                    && (is_shown || PLAIN_PATH.is_match(&format!("/{value}"))))
        };
        let identifiers = variables::names(template).filter_map(|name| {
            let value = self.environment.get(name).or(self.is_preview.then_some("unknown"))?;
            is_public(name, value).then_some((name, value))
        });
        let filled = Environment::from_iter(identifiers).fill(template);
        if filled != template {
            let text =
                "a variable in it is replaced by its value, which is now written in the spec";
            self.note(Level::Note, field, text);
        }
        filled
    }

    /// Splits a URL after its origin, and fills the variables of the first part in.
    fn fill_origin<'t>(
        &mut self,
        field: &str,
        template: &'t str,
    ) -> Result<(String, &'t str), Note> {
        let template = template.trim();
        let rest = after_origin(template);
        let start = &template[..template.len() - rest.len()];
        match self.environment.unset(start).first() {
            Some(_) if self.is_preview => return Ok((UNKNOWN_ORIGIN.into(), rest)),
            Some(name) => {
                let text = format!(
                    "{} has no value; set it with --env-file, or write the literal value",
                    reference(name)
                );
                return Err(Note::new(Level::Warning, &self.place(field), text));
            }
            None => {}
        }
        if let Some(name) = variables::names(start).find(|name| detector::is_credential_name(name))
        {
            let what = format!("the value of {} may contain a secret", reference(name));
            return Err(self.cannot_keep(field, &what, "write the literal host name"));
        }
        let filled = self.environment.fill(start);
        if filled != start {
            self.note(
                Level::Note,
                field,
                "its scheme, host or port came from the environment, and is now written in the \
                 spec",
            );
        }
        Ok((filled, rest))
    }

    /// LibreChat puts a variable into a URL unescaped, so any `/`, `?` or `&` in its value acts as
    /// a URL delimiter. A `secretVars` value is percent-encoded, so each part between delimiters
    /// needs its own variable.
    fn append_url_value(&mut self, url: &mut String, name: &str, value: &str) {
        let mut rest = value;
        while !rest.is_empty() {
            let is_in_query = url.contains('?');
            let delimiters = if is_in_query { "&#" } else { "/?#" };
            let (mut part, after) =
                rest.split_at(rest.find(|c| delimiters.contains(c)).unwrap_or(rest.len()));
            if let Some((key, value)) =
                part.split_once('=').filter(|_| is_in_query && url.ends_with(['?', '&']))
            {
                *url += &format!("{key}=");
                part = value;
            }
            let is_plain_segment = !is_in_query
                && part != value
                && !detector::is_credential_name(name)
                && PLAIN_PATH.is_match(&format!("/{part}"));
            if part.is_empty() || is_plain_segment {
                *url += part;
            } else {
                *url += &self.url_secret_var(name, part);
            }
            let (delimiter, after) = after.split_at(after.len().min(1));
            *url += delimiter;
            rest = after;
        }
    }

    fn url_secret_var(&mut self, name: &str, encoded: &str) -> String {
        let value = percent_decode_str(encoded).decode_utf8().unwrap_or(encoded.into());
        self.secret_var("url", name, &value, &[])
    }

    /// A header's value, an argument or a variable's value, with `secretVars` for its secrets.
    pub(super) fn extract_secrets(&mut self, field: &str, text: &str, context: Context) -> String {
        self.note_if_unexpanded(field, text);
        let (mut result, mut position) = (String::new(), 0);
        for (span, variable) in secret_parts(text, context) {
            result += &text[position..span.start];
            result += &match variable {
                Some(name) => self.variable_as_secret_var(field, name),
                None => self.secret_var(field, "CREDENTIAL", &text[span.clone()], &[]),
            };
            position = span.end;
        }
        result + &text[position..]
    }

    /// Fills in the variables of the entry's own `env`, which a program such as mcp-remote expands in
    /// its arguments. A credential among them becomes one of `secretVars`.
    pub(super) fn fill_own_variables(
        &mut self,
        field: &str,
        argument: &str,
        env: &Texts,
    ) -> String {
        let (outer, mut own) = (self.environment, Environment::default());
        for name in variables::names(argument).filter(|name| outer.get(name).is_none()) {
            let Some(value) = env.get(name) else { continue };
            let value = match !value.contains("{{") && detector::may_be_credential(name, value) {
                true => self.secret_var(field, name, &outer.fill(value), &outer.unset(value)),
                false => value.clone(),
            };
            own.extend([(name.to_owned(), value)]);
        }
        own.fill(argument)
    }

    fn variable_as_secret_var(&mut self, field: &str, name: &str) -> String {
        let template = format!("${{{name}}}");
        self.secret_var(
            field,
            name,
            &self.environment.fill(&template),
            &self.environment.unset(&template),
        )
    }

    /// Declares one of `secretVars` with a free name like `wanted`, and returns its placeholder.
    fn secret_var(&mut self, field: &str, wanted: &str, value: &str, unset: &[&str]) -> String {
        let mut stem: String = wanted
            .chars()
            .take(64)
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
            .collect();
        if [placeholder::RESERVED_PREFIX, VARIABLE_PREFIX, placeholder::USER_API_KEY]
            .iter()
            .any(|taken| stem.starts_with(taken))
        {
            stem.insert_str(0, "SECRET_");
        }
        let stored = self.secrets.get(&self.secret_name("variables"));
        let is_taken = |name: &str| {
            self.spec.custom_user_vars.contains_key(name)
                || stored.and_then(|values| values.get(name)).is_some_and(|other| other != value)
        };
        let mut name = stem.clone();
        if is_taken(&name) {
            let number = stored.map_or(0, Texts::len) + 1;
            name = (number..)
                .map(|number| format!("{stem}_{number}"))
                .find(|name| !is_taken(name))
                .unwrap_or(name);
        }
        let secret = self.put(field, "variables", &name, value.to_owned(), unset);
        self.spec.secret_vars.insert(name.clone(), secret);
        format!("{{{{{name}}}}}")
    }

    /// Splits headers or variables into those that stay in the spec and those that go into a Secret.
    pub(super) fn split(
        &mut self,
        field: &str,
        values: Texts,
        purpose: &str,
    ) -> (Texts, Option<SecretRef>) {
        let (mut plain, mut secret) = (Texts::new(), None);
        for (name, value) in values {
            let field = format!("{field}.{name}");
            // A Secret's value cannot have a placeholder in it.
            if !value.contains("{{")
                && (value.contains("${") || detector::may_be_credential(&name, &value))
            {
                secret = Some(SecretRef { name: self.store(&field, purpose, &name, &value).name });
            } else {
                let value = self.extract_secrets(&field, &value, Context::Named(&name));
                plain.insert(name, value);
            }
        }
        (plain, secret)
    }

    /// Puts a value into the server's Secret for `purpose`, with its variables filled in.
    pub(super) fn store(
        &mut self,
        field: &str,
        purpose: &str,
        key: &str,
        template: &str,
    ) -> SecretKeyRef {
        self.note_if_unexpanded(field, template);
        self.put(
            field,
            purpose,
            key,
            self.environment.fill(template.trim()),
            &self.environment.unset(template),
        )
    }

    /// `unset` has the variables in `value` that the user has still to fill in.
    fn put(
        &mut self,
        field: &str,
        purpose: &str,
        key: &str,
        value: String,
        unset: &[&str],
    ) -> SecretKeyRef {
        let name = self.secret_name(purpose);
        let target = format!("key {} of Secret {name}", quoted(key));
        if unset.is_empty() {
            self.note(Level::Note, field, format!("moved to {target}"));
        } else {
            let unset = Vec::from_iter(unset.iter().map(|name| reference(name))).join(" and ");
            let text = format!(
                "you still need to set {unset} in {target}; use --env-file, or edit the Secret"
            );
            self.note(Level::Warning, field, text);
        }
        self.secrets.entry(name.clone()).or_default().insert(key.to_owned(), value);
        self.secret_origins.entry(name.clone()).or_insert_with(|| field.to_owned());
        SecretKeyRef { name, key: key.to_owned() }
    }

    fn secret_name(&self, purpose: &str) -> String {
        format!("mcp-{}-{purpose}", self.names.object)
    }

    fn note_if_unexpanded(&mut self, field: &str, template: &str) {
        if let Some((problem, _)) = variables::fault(template) {
            self.note(Level::Warning, field, format!("was sent unexpanded: {problem}"));
        }
    }

    /// Fails if a text that cannot use `secretVars` has a credential or a `${VAR}` in it.
    pub(super) fn keep_in_spec(&self, field: &str, text: &str, remedy: &str) -> Result<(), Note> {
        let what = match secret_parts(text, Context::Text).first().filter(|_| !self.is_preview) {
            None => return Ok(()),
            Some((_, Some(name))) => format!("{} may be a secret", reference(name)),
            Some((_, None)) => "this seems to contain a credential".into(),
        };
        Err(self.cannot_keep(field, &what, remedy))
    }

    fn cannot_keep(&self, field: &str, what: &str, remedy: &str) -> Note {
        let text = format!("{what}, and this field cannot take a value from a Secret; {remedy}");
        Note::new(Level::Warning, &self.place(field), text)
    }
}

/// Each `${NAME}` with its name, and each literal credential, in order and without overlaps.
fn secret_parts<'t>(text: &'t str, context: Context) -> Vec<(Span, Option<&'t str>)> {
    let mut parts: Vec<_> =
        variables::references(text).map(|(span, name)| (span, Some(name))).collect();
    parts.extend(detector::find(context, text).into_iter().map(|span| (span, None)));
    parts.sort_by_key(|(span, _)| span.start);
    parts.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    parts
}

fn reference(name: &str) -> String {
    quoted(&format!("${{{name}}}"))
}
