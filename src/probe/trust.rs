//! Which certificates a probe trusts: the system's, and those of the ChatUI's CA bundle.
//!
//! Node accepts some certificates and ciphers that rustls does not. The probe never connects with
//! those, and says that it cannot tell.

use std::{
    io,
    sync::{Arc, LazyLock, OnceLock},
};

use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore,
    SignatureScheme,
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
use x509_parser::prelude::{GeneralName, X509Certificate};

use super::failure::{Doubt, Failure, TlsFault};

const MAX_INTERMEDIATES: usize = 64;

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
        let provider = aws_lc_rs::default_provider();
        let verifier = Arc::new(Verifier {
            // Node too stops reading at a corrupt certificate.
            bundle: CertificateDer::pem_slice_iter(self.0.as_bytes())
                .map_while(Result::ok)
                .collect(),
            algorithms: provider.signature_verification_algorithms,
            verdict: OnceLock::new(),
        });
        let mut config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .map_err(|_| Failure::Tls(TlsFault::Handshake))?
            .dangerous()
            .with_custom_certificate_verifier(verifier.clone())
            .with_no_client_auth();
        config.resumption = rustls::client::Resumption::disabled();
        let connected = TlsConnector::from(Arc::new(config)).connect(name, stream).await;
        connected.map_err(|error| failure(&error, verifier.verdict.get()))
    }
}

/// `verdict` is the one on the server's certificate, if the handshake has come that far.
fn failure(error: &io::Error, verdict: Option<&Result<(), Failure>>) -> Failure {
    use AlertDescription::{HandshakeFailure, InsufficientSecurity};
    match (verdict, error.get_ref().and_then(|inner| inner.downcast_ref())) {
        (Some(Err(failure)), _) => failure.clone(),
        // Its key is too short to check a signature with.
        (Some(Ok(())), Some(Error::InvalidCertificate(_))) => {
            Failure::Undecided(Doubt::OldCertificate)
        }
        (None, Some(Error::AlertReceived(HandshakeFailure | InsufficientSecurity))) => {
            Failure::Undecided(Doubt::OldCiphers)
        }
        (None, Some(Error::InvalidMessage(_))) => Failure::Tls(TlsFault::NotTls),
        _ => Failure::Tls(TlsFault::Handshake),
    }
}

/// rustls's own checks, with Node's idea of a root: a certificate of the bundle that has signed
/// itself and is valid now. A server may present such a root as its own certificate, which is what
/// `openssl req -x509` makes.
#[derive(Debug)]
struct Verifier {
    bundle: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
    verdict: OnceLock<Result<(), Failure>>,
}

impl Verifier {
    fn judge(
        &self,
        presented: &CertificateDer<'_>,
        sent: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), Failure> {
        let unusual = || Failure::Undecided(Doubt::OldCertificate);
        let own = read(presented).ok_or_else(unusual)?;
        if !is_current(&own, now) {
            return Err(Failure::Tls(TlsFault::Expired));
        }
        let is_root = is_self_signed(&own) && self.bundle.contains(presented);
        let parsed = ParsedCertificate::try_from(presented);
        let chain = match &parsed {
            Ok(_) if is_root => Ok(()),
            Ok(parsed) => self.check_chain(parsed, sent, now),
            Err(_) => Err(unusual()),
        };
        if chain == Err(unusual()) && is_self_signed(&own) && !is_root {
            return Err(Failure::Tls(TlsFault::UnknownIssuer));
        }
        chain?;
        match verify_server_name(&parsed.map_err(|_| unusual())?, name) {
            Ok(()) => Ok(()),
            Err(_) if has_common_name(&own, name) => Err(Failure::Undecided(Doubt::CommonName)),
            Err(_) => Err(Failure::Tls(TlsFault::WrongName)),
        }
    }

    fn check_chain(
        &self,
        parsed: &ParsedCertificate<'_>,
        sent: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<(), Failure> {
        use CertificateError::*;
        // Node completes a chain with the bundle's intermediates.
        let is_intermediate =
            |der: &&CertificateDer| read(der).is_some_and(|it| !is_self_signed(&it));
        let known = self.bundle.iter().filter(is_intermediate).take(MAX_INTERMEDIATES);
        let intermediates = Vec::from_iter(sent.iter().chain(known).cloned());
        let chain_to = |roots: &RootCertStore| {
            let all = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(parsed, roots, &intermediates, now, all)
        };
        let chain_to_bundle = |is_wanted: &dyn Fn(&X509Certificate) -> bool| {
            let wanted =
                self.bundle.iter().filter(|der| read(der).is_some_and(|it| is_wanted(&it)));
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(wanted.cloned());
            chain_to(&roots)
        };
        let Err(own) = chain_to_bundle(&|it| is_self_signed(it) && is_current(it, now)) else {
            return Ok(());
        };
        let Err(system) = chain_to(&SYSTEM_ROOTS) else { return Ok(()) };
        let error = if own == UnknownIssuer.into() { system } else { own };
        let Error::InvalidCertificate(problem) = error else {
            return Err(Failure::Undecided(Doubt::OldCertificate));
        };
        Err(Failure::Tls(match problem {
            Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
                TlsFault::Expired
            }
            _ if chain_to_bundle(&is_self_signed).is_ok() => TlsFault::ExpiredRoot,
            _ if chain_to_bundle(&|_| true).is_ok() => TlsFault::NoRoot,
            UnknownIssuer | BadSignature | InvalidPurpose | InvalidPurposeContext { .. } => {
                TlsFault::UnknownIssuer
            }
            _ => return Err(Failure::Undecided(Doubt::OldCertificate)),
        }))
    }
}

fn read<'a>(der: &'a CertificateDer<'_>) -> Option<X509Certificate<'a>> {
    x509_parser::parse_x509_certificate(der).ok().map(|(_, certificate)| certificate)
}

fn is_self_signed(certificate: &X509Certificate) -> bool {
    certificate.subject().as_raw() == certificate.issuer().as_raw()
}

fn is_current(certificate: &X509Certificate, now: UnixTime) -> bool {
    let validity = certificate.validity();
    (validity.not_before.timestamp()..=validity.not_after.timestamp())
        .contains(&now.as_secs().cast_signed())
}

/// Node compares a host's name with the common name, if the certificate lists no DNS names.
fn has_common_name(certificate: &X509Certificate, name: &ServerName<'_>) -> bool {
    let ServerName::DnsName(name) = name else { return false };
    let listed = certificate.subject_alternative_name().ok().flatten();
    let mut listed = listed.iter().flat_map(|names| &names.value.general_names);
    let wildcard = name.as_ref().split_once('.').map(|(_, domain)| format!("*.{domain}"));
    let mut common = certificate.subject().iter_common_name().filter_map(|it| it.as_str().ok());
    !listed.any(|listed| matches!(listed, GeneralName::DNSName(_)))
        && common
            .any(|it| it.eq_ignore_ascii_case(name.as_ref()) || Some(it) == wildcard.as_deref())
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
        let verdict = self.judge(presented, intermediates, name, now);
        self.verdict.get_or_init(|| verdict.clone());
        let refusal = CertificateError::ApplicationVerificationFailure;
        verdict.map(|()| ServerCertVerified::assertion()).map_err(|_| refusal.into())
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
