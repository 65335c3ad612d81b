//! The words for a certificate or a connection that the probe refuses, or cannot judge.

use crate::probe::failure::{Doubt, TlsFault};

pub fn tls_problem(fault: TlsFault) -> &'static str {
    match fault {
        TlsFault::UnknownIssuer => {
            "has a certificate that no trusted CA vouches for; let it send its whole chain, or add \
             its CA to the ChatUI's spec.librechat.caBundleRef"
        }
        TlsFault::NoRoot => {
            "has a certificate whose chain ends at no root of the CA bundle, and Node does not trust \
             an intermediate alone; add the root CA to the ChatUI's spec.librechat.caBundleRef"
        }
        TlsFault::ExpiredRoot => {
            "has a certificate from a root CA that has expired or is not valid yet; renew that root \
             in the ChatUI's spec.librechat.caBundleRef"
        }
        TlsFault::WrongName => "has a certificate for another name; use that name, or reissue it",
        TlsFault::Expired => "has a certificate that has expired or is not valid yet; renew it",
        TlsFault::NotTls => "does not speak TLS; check the port and the URL's scheme",
        TlsFault::Handshake => {
            "broke off the TLS handshake; check the port, and that it needs no client certificate"
        }
    }
}

pub fn doubt_text(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::CommonName => {
            "has a certificate that names it only in its common name, which Node accepts and the \
             probe does not; reissue it with a subject alternative name"
        }
        Doubt::OldCertificate => {
            "has a certificate of an old or unusual kind, such as X.509 v1, which Node may accept \
             and the probe does not; reissue it as a v3 server certificate with SHA-256"
        }
        Doubt::OldCiphers => {
            "refuses the probe's TLS handshake, and may accept Node's, which offers older ciphers; \
             check that it serves this host name, and turn on TLS 1.3, or ECDHE with AES-GCM"
        }
        Doubt::Compression => {
            "compresses its answer unasked, in a way that Node may read and the probe does not; \
             let it follow the Accept-Encoding header"
        }
    }
}
