//! Replicas in a simulated cluster, judged by rustls as an API server would judge them.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use rustls::{
    RootCertStore,
    client::{WebPkiServerVerifier, danger::ServerCertVerifier},
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, UnixTime, pem::PemObject},
};

use super::{
    bundle::Bundle,
    ca::{Ca, Leaf, PemPair, SERVICE_NAME},
    rotation::{OVERLAP, Rotation, SETTLE},
};

const START: Timestamp = Timestamp::constant(1_800_000_000, 0);
const SECOND: SignedDuration = SignedDuration::from_secs(1);
const LIFETIME: SignedDuration = SignedDuration::from_hours(720);

fn read(pem: &PemPair, now: Timestamp) -> anyhow::Result<Ca> {
    Ca::read(pem.certificate.as_bytes(), pem.key.as_bytes(), now)
}

fn new_ca(now: Timestamp) -> Ca {
    read(&Ca::generate(now).unwrap(), now).unwrap()
}

fn verifies(bundle: &Bundle, leaf: &Leaf, now: Timestamp) -> bool {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(bundle.0.clone());
    let provider = Arc::new(aws_lc_rs::default_provider());
    let leaf = CertificateDer::from_pem_slice(leaf.pem.certificate.as_bytes()).unwrap();
    let name = SERVICE_NAME.try_into().unwrap();
    let now = UnixTime::since_unix_epoch(now.as_duration().unsigned_abs());
    WebPkiServerVerifier::builder_with_provider(roots.into(), provider)
        .build()
        .is_ok_and(|verifier| verifier.verify_server_cert(&leaf, &[], &name, &[], now).is_ok())
}

struct Replica {
    rotation: Rotation,
    leaf: Option<Leaf>,
    next_pass: Timestamp,
}

impl Replica {
    fn new() -> Self {
        Self { rotation: Rotation::new(LIFETIME), leaf: None, next_pass: START }
    }
}

struct Cluster {
    now: Timestamp,
    ca: Ca,
    /// Each stored bundle, with the time of its write.
    history: Vec<(Timestamp, Bundle)>,
    replicas: [Replica; 2],
}

impl Cluster {
    fn new() -> Self {
        let history = vec![(START, Bundle::default())];
        Self { now: START, ca: new_ca(START), history, replicas: [Replica::new(), Replica::new()] }
    }

    fn at_rest() -> Self {
        let mut cluster = Self::new();
        cluster.run(OVERLAP * 2);
        cluster
    }

    fn bundle(&self) -> Bundle {
        self.history.last().unwrap().1.clone()
    }

    fn store(&mut self, bundle: Bundle) {
        self.history.push((self.now, bundle));
    }

    fn pass(&mut self, index: usize) {
        let (bundle, now) = (self.bundle(), self.now);
        let replica = &mut self.replicas[index];
        replica.rotation.observe(&self.ca, [&bundle].into_iter(), now);
        replica.leaf = replica.rotation.renew(&self.ca, now).unwrap().or(replica.leaf.take());
        replica.next_pass = replica.rotation.next_pass(&self.ca, now);
        if let Some(repaired) = replica.rotation.repair(&bundle, &self.ca, now) {
            self.store(Bundle::from_pem(repaired.to_pem().as_bytes()));
        }
    }

    /// Both replicas react to a change and to each other's writes, then sleep as long as they ask.
    fn run(&mut self, span: SignedDuration) {
        let end = self.now + span;
        while self.now <= end {
            [0, 1, 0, 1].into_iter().for_each(|index| self.pass(index));
            assert!(self.all_trusted_by(&self.bundle()), "untrusted at {}", self.now);
            self.now = self.replicas[0].next_pass.min(self.replicas[1].next_pass);
        }
        self.now = end;
    }

    fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.replicas.iter().filter_map(|replica| replica.leaf.as_ref())
    }

    fn all_trusted_by(&self, bundle: &Bundle) -> bool {
        self.leaves().all(|leaf| verifies(bundle, leaf, self.now))
    }

    fn only_current_ca(&self) -> Bundle {
        Bundle(vec![self.ca.certificate.clone()])
    }
}

#[test]
fn serves_nothing_until_the_bundle_has_settled() {
    let mut cluster = Cluster::new();
    cluster.run(SETTLE - SECOND);
    assert_eq!(cluster.bundle(), cluster.only_current_ca());
    assert_eq!(cluster.leaves().count(), 0);
    cluster.run(SECOND);
    assert_eq!(cluster.leaves().count(), 2);
}

#[test]
fn waits_for_the_last_of_several_bundles() {
    let (ca, mut rotation) = (new_ca(START), Rotation::new(LIFETIME));
    let bundles = [Bundle(vec![ca.certificate.clone()]), Bundle::default()];
    rotation.observe(&ca, bundles.iter(), START);
    assert!(rotation.renew(&ca, START + OVERLAP).unwrap().is_none());
}

#[test]
fn renews_a_leaf_after_two_thirds_of_its_life_and_writes_nothing() {
    let mut cluster = Cluster::at_rest();
    let (first, writes) =
        (cluster.leaves().next().unwrap().pem.certificate.clone(), cluster.history.len());
    cluster.run(LIFETIME * 2 / 3 - OVERLAP * 2);
    assert_eq!(cluster.leaves().next().unwrap().pem.certificate, first);
    cluster.run(SETTLE);
    assert_ne!(cluster.leaves().next().unwrap().pem.certificate, first);
    cluster.run(LIFETIME * 3);
    assert_eq!(cluster.history.len(), writes);
}

#[test]
fn trusts_old_and_new_during_a_rotation_and_then_only_the_new() {
    let mut cluster = Cluster::at_rest();
    let old = cluster.only_current_ca();
    cluster.ca = new_ca(cluster.now);

    cluster.run(SETTLE - SECOND);
    assert!(cluster.all_trusted_by(&old));
    cluster.run(SECOND);
    assert!(cluster.all_trusted_by(&cluster.only_current_ca()));
    assert_eq!(cluster.bundle().0.len(), 2);
    cluster.run(OVERLAP);
    assert_eq!(cluster.bundle(), cluster.only_current_ca());
}

#[test]
fn a_bundle_that_is_reset_during_a_rotation_gets_both_cas_back_in_one_pass() {
    let mut cluster = Cluster::at_rest();
    cluster.ca = new_ca(cluster.now);
    cluster.run(SECOND);
    let both = cluster.bundle();
    cluster.store(Bundle::from_pem(b"\n"));
    cluster.pass(0);
    assert_eq!(cluster.bundle(), both);
}

#[test]
fn a_new_replica_keeps_the_ca_that_outgoing_replicas_serve_under() {
    let mut cluster = Cluster::new();
    let foreign = new_ca(START).certificate;
    cluster.store(Bundle(vec![foreign.clone()]));
    cluster.run(OVERLAP - SECOND);
    assert!(cluster.bundle().trusts(&foreign));
    cluster.run(SECOND);
    assert_eq!(cluster.bundle(), cluster.only_current_ca());
}

#[test]
fn a_leaf_is_valid_for_a_slow_clock_and_never_outlives_its_ca() {
    let ca = new_ca(START);
    let bundle = Bundle(vec![ca.certificate.clone()]);
    let leaf = ca.issue(START, SignedDuration::MAX).unwrap();
    let five_years = START + SignedDuration::from_hours(5 * 365 * 24);
    assert!(verifies(&bundle, &leaf, START - SignedDuration::from_mins(30)));
    assert!(verifies(&bundle, &leaf, five_years));
    assert!(!verifies(&bundle, &leaf, five_years + SECOND));
}

#[test]
fn says_why_a_stored_ca_must_be_replaced() {
    let good = || Ca::generate(START).unwrap();
    let replace_at = read(&good(), START).unwrap().replace_at;
    let leaf = rcgen::generate_simple_self_signed([SERVICE_NAME.into()]).unwrap();
    let leaf = PemPair { certificate: leaf.cert.pem(), key: leaf.signing_key.serialize_pem() };
    for (pem, now, reason) in [
        (good(), replace_at, "two thirds of its life have passed"),
        (good(), START - LIFETIME, "it is not valid until"),
        (PemPair { certificate: String::new(), ..good() }, START, "it holds no PEM certificate"),
        (PemPair { key: "hello".into(), ..good() }, START, "it holds no PEM key"),
        (PemPair { key: good().key, ..good() }, START, "its key does not belong"),
        (leaf, START, "its certificate is not a CA's"),
    ] {
        let error = read(&pem, now).err().unwrap().to_string();
        assert!(error.starts_with(reason), "{error}");
    }
}

#[derive(Clone, Debug)]
enum Step {
    Pass(usize),
    Restart(usize),
    ReplaceCa,
    Wait(i32),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        8 => (0..2usize).prop_map(Step::Pass),
        1 => (0..2usize).prop_map(Step::Restart),
        1 => Just(Step::ReplaceCa),
        5 => (1..5).prop_map(Step::Wait),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn in_any_interleaving_a_lagging_api_server_trusts_every_replica(
        steps in prop::collection::vec(step(), 60),
    ) {
        let mut cluster = Cluster::at_rest();
        for step in steps {
            match step {
                Step::Pass(index) => cluster.pass(index),
                Step::Restart(index) => cluster.replicas[index] = Replica::new(),
                Step::ReplaceCa => cluster.ca = new_ca(cluster.now),
                Step::Wait(seconds) => cluster.now += SECOND * seconds,
            }
            let stalest = cluster.history.iter().rposition(|(at, _)| *at + SETTLE <= cluster.now);
            for (_, cached) in &cluster.history[stalest.unwrap()..] {
                prop_assert!(cluster.all_trusted_by(cached));
            }
        }
        cluster.run(OVERLAP);
        prop_assert_eq!(cluster.leaves().count(), 2);
        prop_assert_eq!(cluster.bundle(), cluster.only_current_ca());
    }
}

/// A private key cannot be kept as a fixture, so this makes one as release 0.1.0 did.
#[test]
fn a_ca_in_the_first_released_format_can_still_sign() {
    let mut params = rcgen::CertificateParams::default();
    params.distinguished_name.push(rcgen::DnType::CommonName, "mcp-gate webhook CA 1800000000");
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Constrained(0));
    params.key_usages = vec![rcgen::KeyUsagePurpose::KeyCertSign];
    params.not_before = rcgen::date_time_ymd(2027, 1, 1);
    params.not_after = rcgen::date_time_ymd(2032, 1, 1);
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    let certificate = params.self_signed(&key).unwrap().pem();

    let ca = read(&PemPair { certificate, key: key.serialize_pem() }, START).unwrap();
    let leaf = ca.issue(START, LIFETIME).unwrap();
    assert!(verifies(&Bundle(vec![ca.certificate.clone()]), &leaf, START));
}
