//! A webhook's `caBundle`: the CAs that the API server trusts when it calls us.

use pem::{EncodeConfig, LineEnding, Pem};
use rustls::pki_types::{CertificateDer, pem::PemObject};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle(pub Vec<CertificateDer<'static>>);

impl Bundle {
    /// Skips anything that is not a certificate, as the API server does.
    pub fn from_pem(text: &[u8]) -> Self {
        Self(CertificateDer::pem_slice_iter(text).flatten().collect())
    }

    pub fn to_pem(&self) -> String {
        let config = EncodeConfig::new().set_line_ending(LineEnding::LF);
        let block = |ca: &CertificateDer| Pem::new("CERTIFICATE", ca.to_vec());
        self.0.iter().map(|ca| pem::encode_config(&block(ca), config)).collect()
    }

    pub fn trusts(&self, ca: &CertificateDer) -> bool {
        self.0.iter().any(|held| held == ca)
    }
}
