//! Which certificates a probe trusts: the system's, and those of the ChatUI's CA bundle.

use std::{
    io,
    sync::{Arc, LazyLock},
};

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms, aws_lc_rs},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::{TlsConnector, client::TlsStream};

use super::failure::{Failure, TlsFault};

static SYSTEM_ROOTS: LazyLock<RootCertStore> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots
});

/// The PEM text that LibreChat is given in `NODE_EXTRA_CA_CERTS`, which may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Trust(pub Arc<str>);

impl Trust {
    pub(super) async fn handshake<S: AsyncRead + AsyncWrite + Unpin>(
        &self,
        host: &str,
        stream: S,
    ) -> Result<TlsStream<S>, Failure> {
        let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned());
        let name = name.map_err(|_| Failure::Tls(TlsFault::WrongName))?;
        let config = self.config().map_err(|_| Failure::Tls(TlsFault::Handshake))?;
        let connected = TlsConnector::from(Arc::new(config)).connect(name, stream).await;
        connected.map_err(|error| Failure::Tls(fault(&error)))
    }

    fn config(&self) -> Result<ClientConfig, Error> {
        // Node too stops reading at a corrupt certificate.
        let bundle: Vec<_> =
            CertificateDer::pem_slice_iter(self.0.as_bytes()).map_while(Result::ok).collect();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(bundle.iter().cloned());
        let provider = aws_lc_rs::default_provider();
        let algorithms = provider.signature_verification_algorithms;
        let mut config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier { bundle, roots, algorithms }))
            .with_no_client_auth();
        config.resumption = rustls::client::Resumption::disabled();
        Ok(config)
    }
}

fn fault(error: &io::Error) -> TlsFault {
    use CertificateError::*;
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(Error::InvalidCertificate(problem)) => match problem {
            UnknownIssuer => TlsFault::UnknownIssuer,
            NotValidForName | NotValidForNameContext { .. } => TlsFault::WrongName,
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
                TlsFault::Expired
            }
            _ => TlsFault::BadCertificate,
        },
        Some(Error::InvalidMessage(_)) => TlsFault::NotTls,
        _ => TlsFault::Handshake,
    }
}

/// rustls's own checks, except that a server may present a certificate of the bundle itself. Node
/// accepts that, and `openssl req -x509` makes such certificates.
#[derive(Debug)]
struct Verifier {
    bundle: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(presented)?;
        let all = self.algorithms.all;
        let chain_to = |roots| {
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, all)
        };
        match chain_to(&self.roots).or_else(|own| chain_to(&SYSTEM_ROOTS).map_err(|_| own)) {
            // This is the error for a CA's certificate in a server's place. Its dates have passed
            // the check by then.
            Err(Error::InvalidCertificate(CertificateError::Other(_)))
                if self.bundle.contains(presented) => {}
            verdict => verdict?,
        }
        verify_server_name(&parsed, name).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
