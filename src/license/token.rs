//! The token's format: a JWT signed with EdDSA, and nothing else.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Claims {
    #[serde(rename = "sub")]
    pub subject: String,
    #[serde(rename = "exp", with = "jiff::fmt::serde::timestamp::second::required")]
    pub expires_at: Timestamp,
    pub features: BTreeSet<String>,
}

/// Why a token is invalid. The texts are fixed, so that none can quote the Secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("the license's Secret has no key `license`")]
    Missing,
    #[error("the license is not a JWT with the claims sub, exp and features")]
    Unreadable,
    #[error("the license is not signed with EdDSA")]
    Algorithm,
    #[error("the license's signature does not match the public key")]
    Signature,
}

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error("not an Ed25519 public key in PEM form; `kubectl mcp license keygen` makes one")]
    Public,
    #[error("not an Ed25519 private key in PEM form; `kubectl mcp license keygen` makes one")]
    Private,
    #[error("cannot generate a key")]
    Generate(#[from] rcgen::Error),
}

#[derive(Clone, Debug)]
pub struct PublicKey(DecodingKey);

impl PublicKey {
    pub fn from_pem(pem: &[u8]) -> Result<Self, KeyError> {
        DecodingKey::from_ed_pem(pem).map(Self).map_err(|_| KeyError::Public)
    }

    /// Checks only the signature. An expired token is still read, so that its state can be reported.
    pub fn verify(&self, token: &[u8]) -> Result<Claims, Invalid> {
        let mut validation = Validation::new(Algorithm::EdDSA);
        validation.validate_exp = false;
        validation.validate_aud = false;
        jsonwebtoken::decode(token.trim_ascii(), &self.0, &validation)
            .map(|data| data.claims)
            .map_err(|error| match error.kind() {
                ErrorKind::InvalidSignature => Invalid::Signature,
                ErrorKind::InvalidAlgorithm => Invalid::Algorithm,
                _ => Invalid::Unreadable,
            })
    }
}

impl Claims {
    /// What a token says, signed or not. Only for showing it to a person.
    pub fn unverified(token: &[u8]) -> Result<Self, Invalid> {
        jsonwebtoken::dangerous::insecure_decode_claims(token.trim_ascii())
            .map_err(|_| Invalid::Unreadable)
    }
}

pub struct KeyPair {
    pub private_pem: String,
    pub public_pem: String,
}

impl KeyPair {
    pub fn generate() -> Result<Self, KeyError> {
        let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        Ok(Self { private_pem: pair.serialize_pem(), public_pem: pair.public_key_pem() })
    }
}

pub fn issue(private_pem: &[u8], claims: &Claims) -> Result<String, KeyError> {
    EncodingKey::from_ed_pem(private_pem)
        .and_then(|key| jsonwebtoken::encode(&Header::new(Algorithm::EdDSA), claims, &key))
        .map_err(|_| KeyError::Private)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_every_token_that_the_key_did_not_sign() {
        let (ours, theirs) = (KeyPair::generate().unwrap(), KeyPair::generate().unwrap());
        let key = PublicKey::from_pem(ours.public_pem.as_bytes()).unwrap();
        let claims = Claims {
            subject: "example".into(),
            expires_at: Timestamp::from_second(1).unwrap(),
            features: BTreeSet::new(),
        };
        let signed = issue(ours.private_pem.as_bytes(), &claims).unwrap();
        let foreign = issue(theirs.private_pem.as_bytes(), &claims).unwrap();
        let public_key_as_secret = EncodingKey::from_secret(ours.public_pem.as_bytes()).unwrap();
        let symmetric =
            jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &public_key_as_secret);
        let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", signed.split('.').nth(1).unwrap());

        assert_eq!(key.verify(signed.as_bytes()), Ok(claims));
        assert_eq!(key.verify(foreign.as_bytes()), Err(Invalid::Signature));
        assert_eq!(key.verify(symmetric.unwrap().as_bytes()), Err(Invalid::Algorithm));
        assert_eq!(key.verify(unsigned.as_bytes()), Err(Invalid::Unreadable));
        assert_eq!(key.verify(b"\xff"), Err(Invalid::Unreadable));
    }

    #[test]
    fn does_not_take_one_half_of_a_pair_for_the_other() {
        let pair = KeyPair::generate().unwrap();
        assert!(matches!(PublicKey::from_pem(pair.private_pem.as_bytes()), Err(KeyError::Public)));
    }
}
