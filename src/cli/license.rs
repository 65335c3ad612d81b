//! `kubectl mcp license`: makes key pairs and licenses, and reads licenses.

use std::{
    fs::{self, OpenOptions},
    io::Write,
    path::{Path, PathBuf},
};

use anstream::eprintln;
use anyhow::{Context, ensure};
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use jiff::Timestamp;
use serde_json::json;

use super::{
    input,
    output::{Outcome, print},
};
use crate::{
    api::{LicenseState, OPERATOR_NAMESPACE},
    license::{self, Claims, Feature, KeyPair, PublicKey, SECRET_KEY, SECRET_NAME},
    yaml::{self, Dialect},
};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Generate the key pair that signs and verifies licenses
    #[command(after_help = "Examples:
  kubectl mcp license keygen --key license.key --public-key license.pub")]
    Keygen {
        /// Where to write the private key, which only `issue` needs
        #[arg(long, value_name = "FILE", default_value = "license.key")]
        key: PathBuf,
        /// Where to write the public key, for the operator's --license-public-key
        #[arg(long, value_name = "FILE", default_value = "license.pub")]
        public_key: PathBuf,
    },
    /// Sign a license, and print the manifest of its Secret
    #[command(after_help = "Examples:
  kubectl mcp license issue --key license.key --subject example \\
    --features mcp-oauth,bundled-mcp-catalog --expires 2030-01-01T00:00:00Z | kubectl apply -f -")]
    Issue {
        /// The private key to sign with
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
        /// Who the license is for
        #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
        subject: String,
        /// The features that the license grants
        #[arg(long, value_name = "A,B", required = true, value_delimiter = ',', value_parser = feature_names())]
        features: Vec<String>,
        /// When the license expires, such as 2030-01-01T00:00:00Z
        #[arg(long, value_name = "RFC3339")]
        expires: Timestamp,
    },
    /// Show a license's features and expiry date
    #[command(after_help = "Examples:
  kubectl mcp license show license.yaml --public-key license.pub
  kubectl get secret navique-license -n navique-system -o yaml | kubectl mcp license show")]
    Show {
        /// A file with the license's Secret, or with only the token. Use - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
        /// Verify the signature with this key
        #[arg(long, value_name = "FILE")]
        public_key: Option<PathBuf>,
    },
}

fn feature_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Feature::ALL.map(Feature::as_str))
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Keygen { key, public_key } => keygen(&key, &public_key),
            Self::Issue { key, subject, features, expires } => {
                let features = features.into_iter().collect();
                issue(&key, &Claims { subject, expires_at: expires, features })
            }
            Self::Show { file, public_key } => show(&file, public_key.as_deref()),
        }
    }
}

fn keygen(private: &Path, public: &Path) -> anyhow::Result<Outcome> {
    ensure!(private != public, "--key and --public-key are the same file; use two different files");
    let pair = KeyPair::generate()?;
    create(private, &pair.private_pem, 0o600)?;
    // Remove the private key if this fails, or it would block the next attempt.
    create(public, &pair.public_pem, 0o644).inspect_err(|_| _ = fs::remove_file(private))?;
    print(format_args!("private key: {}\npublic key:  {}\n", private.display(), public.display()))?;
    Ok(Outcome::Clean)
}

/// Never overwrites a file, because a lost key cannot be recovered.
fn create(
    path: &Path,
    text: &str,
    #[cfg_attr(not(unix), expect(unused))] mode: u32,
) -> anyhow::Result<()> {
    ensure!(!path.exists(), "{} exists; move it away or name another file", path.display());
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    options
        .write(true)
        .create_new(true)
        .open(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn issue(key: &Path, claims: &Claims) -> anyhow::Result<Outcome> {
    let key = input::read(key)?;
    let token = license::issue(key.text.as_bytes(), claims).context(key.name)?;
    if claims.expires_at <= Timestamp::now() {
        eprintln!("warning: --expires is in the past");
    }
    print(yaml::write(&json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": SECRET_NAME, "namespace": OPERATOR_NAMESPACE},
        "stringData": {SECRET_KEY: token},
    })))?;
    Ok(Outcome::Clean)
}

fn show(file: &Path, public_key: Option<&Path>) -> anyhow::Result<Outcome> {
    let source = input::read(file)?;
    let token = token_in(&source.text).with_context(|| source.name.clone())?;
    let (claims, signature) = match public_key {
        None => (Claims::unverified(&token), "not checked; pass --public-key to verify it"),
        Some(path) => {
            let key = input::read(path)?;
            (PublicKey::from_pem(key.text.as_bytes()).context(key.name)?.verify(&token), "good")
        }
    };
    let claims = match claims {
        Ok(claims) => claims,
        Err(why) => {
            print(format_args!("State:     {:?} ({why})\n", LicenseState::Invalid))?;
            return Ok(Outcome::Errors);
        }
    };
    let license = claims.at(Timestamp::now());
    print(format_args!(
        "State:     {:?} ({})\nSubject:   {}\nFeatures:  {}\nExpires:   {}\nSignature: {signature}\n",
        license.state,
        license.note,
        claims.subject.escape_debug(),
        Vec::from_iter(claims.features).join(", ").escape_debug(),
        claims.expires_at,
    ))?;
    Ok(if license.state == LicenseState::Community { Outcome::Errors } else { Outcome::Clean })
}

/// A bare token is also YAML: one string.
fn token_in(text: &str) -> anyhow::Result<Vec<u8>> {
    for document in yaml::documents(text, Dialect::Kubectl) {
        let root = document?.root;
        let token = match root.as_str() {
            Some(token) => Some(token.into()),
            None => input::secret_data(&root.to_value())?.remove(SECRET_KEY).map(|token| token.0),
        };
        if let Some(token) = token {
            return Ok(token);
        }
    }
    anyhow::bail!("no license found; pass a token, or a Secret with the key `{SECRET_KEY}`")
}
