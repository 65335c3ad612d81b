//! The certificates of a ChatUI's `caBundleRef`, in the form that Node.js reads whole.
//!
//! Node stops at a corrupt certificate without failing, and drops two that share a line.

use k8s_openapi::api::core::v1::ConfigMap;
use pem::{EncodeConfig, LineEnding, Pem};

use crate::{api::CaBundleRef, text::quoted};

/// Room for all public CAs. It shares a ConfigMap with librechat.yaml.
const MAX_BYTES: usize = 300_000;

#[derive(Debug, thiserror::Error)]
#[error("{problem}; {remedy}")]
pub struct Error {
    pub reason: &'static str,
    pub problem: String,
    pub remedy: &'static str,
}

pub fn in_config_map(
    reference: &CaBundleRef,
    config_map: Option<&ConfigMap>,
) -> Result<String, Error> {
    let text = config_map.and_then(|it| it.data.as_ref()?.get(reference.key()));
    let place = format!("key {} of ConfigMap {}", quoted(reference.key()), quoted(&reference.name));
    let text = text.ok_or_else(|| Error {
        reason: "CABundleNotFound",
        problem: format!("there is no {place}"),
        remedy: "create it, or change caBundleRef",
    })?;
    normalize(text).map_err(|problem| Error {
        reason: "CABundleInvalid",
        problem: format!("{place} {problem}"),
        remedy: "put only the PEM certificates of your CAs there",
    })
}

fn normalize(text: &str) -> Result<String, String> {
    if text.len() > MAX_BYTES {
        return Err("is over 300 KB".into());
    }
    let certificates = text.split("-----BEGIN ").skip(1).enumerate().map(|(index, block)| {
        certificate(block)
            .ok_or_else(|| format!("has no valid certificate in PEM block {}", index + 1))
    });
    let certificates: Vec<_> = certificates.collect::<Result<_, _>>()?;
    if certificates.is_empty() {
        return Err("has no PEM certificate".into());
    }
    let config = EncodeConfig::new().set_line_ending(LineEnding::LF);
    Ok(certificates.iter().map(|certificate| pem::encode_config(certificate, config)).collect())
}

fn certificate(block: &str) -> Option<Pem> {
    let block =
        pem::parse(format!("-----BEGIN {block}")).ok().filter(|it| it.tag() == "CERTIFICATE")?;
    x509_parser::parse_x509_certificate(block.contents()).is_ok().then_some(block)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certificate_and_key() -> (String, String) {
        let made = rcgen::generate_simple_self_signed(["ca.example.com".into()]).unwrap();
        (made.cert.pem(), made.signing_key.serialize_pem())
    }

    #[test]
    fn a_bundle_as_people_save_it_gives_the_clean_one() {
        let ((first, _), (second, _)) = (certificate_and_key(), certificate_and_key());
        let clean = format!("{first}{second}");
        for saved in [
            clean.clone(),
            format!("{}{}", first.trim_end(), second.trim_end()),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            format!("# Root\nsubject=CN=Root\n{first}\n# Issuing\n{second}\n\n"),
            clean.replace('\n', "\n  "),
        ] {
            assert_eq!(normalize(&saved).as_ref(), Ok(&clean), "{saved}");
        }
    }

    #[test]
    fn refuses_what_node_would_read_only_in_part() {
        let (good, key) = certificate_and_key();
        let corrupt = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
        for (text, problem) in [
            (String::new(), "has no PEM certificate"),
            (format!("{corrupt}{good}"), "has no valid certificate in PEM block 1"),
            (format!("{good}{}", &good[..200]), "has no valid certificate in PEM block 2"),
            (format!("{good}{key}"), "has no valid certificate in PEM block 2"),
            (good.repeat(1000), "is over 300 KB"),
        ] {
            assert_eq!(normalize(&text), Err(problem.into()));
        }
    }
}
