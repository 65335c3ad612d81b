//! Reads the base config and the CA bundle that a ChatUI names.

use super::objects::{Lookup, Reader};
use crate::{
    api::{ChatUiSpec, NamespacedName},
    librechat::Version,
    policy::{Finding, Severity},
    render::{Base, BaseError, ca_bundle},
    text::quoted,
};

/// Why the last good base is used instead.
#[derive(Debug)]
pub enum BaseFault {
    NotFound,
    Unusable(BaseError),
    /// LibreChat would exit on it. The plan's `base_findings` say why.
    Mistyped,
    CaBundle(ca_bundle::Error),
}

impl BaseFault {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NotFound => "BaseConfigNotFound",
            Self::Unusable(_) | Self::Mistyped => "BaseConfigInvalid",
            Self::CaBundle(error) => error.reason,
        }
    }

    pub fn message(&self, spec: &ChatUiSpec, findings: &[Finding]) -> String {
        let place = spec.base_config_ref().map_or(String::new(), |reference| {
            format!("key {} of ConfigMap {}", quoted(reference.key()), quoted(&reference.name))
        });
        let errors = Vec::from_iter(findings.iter().filter(|finding| finding.is_error()));
        match self {
            Self::NotFound => format!("there is no {place}; create it, or change baseConfigRef"),
            Self::Unusable(error) => format!("{place}: {error}"),
            Self::Mistyped => format!("{place}: {}", Finding::summarize(&errors)),
            Self::CaBundle(error) => error.to_string(),
        }
    }
}

pub(super) struct BaseReader<'a> {
    pub chat_ui: &'a NamespacedName,
    pub spec: &'a ChatUiSpec,
    pub reader: &'a Reader<'a>,
}

impl BaseReader<'_> {
    /// Also returns where the base differs from LibreChat's schema.
    pub fn read(
        &self,
        version: Option<Version>,
        allows_native_tools: bool,
    ) -> (Result<Base, BaseFault>, Vec<Finding>) {
        let mut base = match self.config() {
            Ok(base) => base,
            fault => return (fault, Vec::new()),
        };
        let mut findings =
            if base.is_users { base.schema_findings(allows_native_tools) } else { Vec::new() };
        // A newer LibreChat may take what our schema does not.
        if version > Some(Version::SCHEMA) {
            findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
        }
        if findings.iter().any(Finding::is_error) {
            return (Err(BaseFault::Mistyped), findings);
        }
        let base = self.ca_bundle().map_err(BaseFault::CaBundle).map(|ca_bundle| {
            base.ca_bundle = ca_bundle;
            base
        });
        (base, findings)
    }

    fn config(&self) -> Result<Base, BaseFault> {
        let Some(reference) = self.spec.base_config_ref() else { return Ok(Base::default()) };
        let found = self.reader.config_map(&self.chat_ui.sibling(&reference.name));
        let text = match &found {
            Lookup::Found(it) => {
                it.data.as_ref().and_then(|data| data.get(reference.key())).map(String::as_str)
            }
            Lookup::Absent => None,
            Lookup::NotRead => Some(""),
        };
        Base::parse(text.ok_or(BaseFault::NotFound)?).map_err(BaseFault::Unusable)
    }

    pub fn ca_bundle(&self) -> Result<Option<String>, ca_bundle::Error> {
        let Some(reference) = self.spec.ca_bundle_ref() else { return Ok(None) };
        match self.reader.config_map(&self.chat_ui.sibling(&reference.name)) {
            Lookup::NotRead => Ok(None),
            read => ca_bundle::in_config_map(reference, read.found().as_deref()).map(Some),
        }
    }
}
