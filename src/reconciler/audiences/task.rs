//! One ChatUI's loop: read, decide, record, call every pod, and record again.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use futures::future::join_all;
use parking_lot::Mutex;
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use super::{
    admin_api::{Error, Pod, Token},
    job::Job,
    outcome::{LEFT_BEHIND, Outcome},
    overrides::{Overrides, Term},
    record::Record,
    session::{Failure, Lookups, MANAGE_SERVERS, Session, read_overrides},
    steps::{Input, Step, steps},
    store::Store,
};
use crate::{
    api::{EventKind, NamespacedName},
    reconciler::{
        context::Context,
        kube::{
            controller::{CALL_TIMEOUT, guarded},
            status::record_event,
        },
    },
};

/// How often LibreChat's database is compared with what is wanted. Nothing tells us of a change.
const CHECK_PERIOD: Duration = Duration::from_secs(30);
const FIRST_RETRY: Duration = Duration::from_secs(1);

pub struct Task {
    context: Arc<Context>,
    chat_ui: NamespacedName,
    jobs: watch::Receiver<Arc<Job>>,
    outcome: Arc<Mutex<Outcome>>,
    session: Session,
    lookups: Lookups,
}

/// Why a round has changed nothing.
enum Halt {
    Superseded,
    Failed(String),
}

impl Task {
    pub fn new(
        context: Arc<Context>,
        chat_ui: NamespacedName,
        jobs: watch::Receiver<Arc<Job>>,
        outcome: Arc<Mutex<Outcome>>,
    ) -> Self {
        Self {
            context,
            chat_ui,
            jobs,
            outcome,
            session: Session::default(),
            lookups: Lookups::default(),
        }
    }

    pub async fn run(mut self) {
        let (mut retry, mut next_check, mut requested_at) = (FIRST_RETRY, Instant::now(), None);
        loop {
            let job = self.jobs.borrow_and_update().clone();
            if Instant::now() >= next_check || job.requested_at != requested_at {
                self.lookups.expire();
                (next_check, requested_at) =
                    (Instant::now() + CHECK_PERIOD, job.requested_at.clone());
            }
            let outcome = match self.round(&job).await {
                Ok(outcome) => outcome,
                Err(Halt::Superseded) => continue,
                Err(Halt::Failed(why)) => {
                    Outcome { failure: Some(why), ..self.outcome.lock().clone() }
                }
            };
            let has_failed = outcome.any_failure().is_some();
            let is_idle = job.wanted.is_empty() && outcome == Outcome::default();
            self.publish(outcome);

            let earliest = Instant::now() + retry;
            let deadline = if has_failed { earliest } else { next_check.max(earliest) };
            retry = if has_failed { CHECK_PERIOD.min(2 * retry) } else { FIRST_RETRY };
            let changed = match is_idle {
                true => Ok(self.jobs.changed().await),
                false => timeout_at(deadline, self.jobs.changed()).await,
            };
            if let Ok(Err(_closed)) = changed {
                return;
            }
        }
    }

    fn publish(&self, new: Outcome) {
        let old = std::mem::replace(&mut *self.outcome.lock(), new.clone());
        if let Some(error) = new.any_failure().filter(|error| old.any_failure() != Some(error)) {
            tracing::warn!(chat_ui = %self.chat_ui, error, "cannot update config overrides; retrying");
        }
        if new != old {
            self.context.chat_uis.requeue(&self.chat_ui);
        }
    }

    async fn round(&mut self, job: &Job) -> Result<Outcome, Halt> {
        let mut record = self.outcome.lock().record.clone();
        if job.wanted.is_empty() && record.in_use().next().is_none() {
            self.save(&Record::default()).await.map_err(Halt::Failed)?;
            return Ok(Outcome::default());
        }
        // Until a pod is ready nobody can use a server, so there is nothing to report.
        if job.pods.is_empty()
            && job.credentials.is_ok()
            && record.in_use().all(|(name, _)| job.wanted.contains_key(name))
        {
            return Ok(Outcome { record, ..Outcome::default() });
        }
        let (token, found) = self.read(job).await?;
        let (wanted, lookups) = (&job.wanted, &self.lookups.answers);
        let steps = steps(&Input {
            chat_ui: &self.chat_ui,
            wanted,
            record: &record,
            found: &found,
            lookups,
        });

        let busy = Vec::from_iter(steps.iter().filter(|step| step.has_calls()));
        busy.iter().for_each(|step| record.set(&step.name, Some(step.during.clone())));
        let moved_from = std::mem::replace(&mut record.deployment, job.deployment.clone());
        self.claim(&record)?;
        if !moved_from.is_empty() && moved_from != job.deployment {
            self.report_move(&moved_from).await;
        }
        // Taking a server away must not wait for the API server.
        let has_writes = busy.iter().any(|step| !step.write.is_empty());
        let saved = if has_writes { self.save(&record).await } else { Ok(()) };

        let mut calls =
            Calls { token: &token, pods: job.pods.iter().map(|pod| (pod, None)).collect() };
        let mut failures = BTreeMap::new();
        for step in &steps {
            if step.has_calls() && self.is_superseded() {
                continue;
            }
            match calls.run(step, &saved).await {
                Ok(()) => record.set(&step.name, step.after.clone()),
                Err(why) => drop(failures.insert(step.name.clone(), why)),
            }
        }
        let failure = self.save(&record).await.err();
        Ok(Outcome { record, failure, failures })
    }

    async fn read(&mut self, job: &Job) -> Result<(Token, Overrides), Halt> {
        // The Secret is often deleted together with the last server, or with the ChatUI.
        let earlier = self.session.credentials().filter(|_| job.wanted.is_empty()).cloned();
        let credentials =
            job.credentials.clone().or_else(|why| earlier.ok_or(Halt::Failed(why)))?;
        if job.pods.is_empty() {
            return Err(Halt::Failed("the ChatUI's Deployment has no ready pod to call".into()));
        }
        let terms = BTreeSet::from_iter(job.wanted.values().flat_map(|it| Term::all(&it.audience)));
        let mut may_log_in_again = true;
        loop {
            let token = self.session.token(&credentials, &job.pods).await.map_err(Halt::Failed)?;
            let reading = async {
                let (pod, found) = read_overrides(&token, &job.pods).await?;
                self.lookups.update(&terms, &token, pod).await;
                Ok::<_, Failure>(found)
            };
            let mut jobs = self.jobs.clone();
            let failure = tokio::select! {
                Ok(()) = jobs.changed() => return Err(Halt::Superseded),
                result = reading => match result {
                    Ok(found) => return Ok((token, found)),
                    Err(failure) => failure,
                },
            };
            if failure.error.status() != Some(401) || !std::mem::take(&mut may_log_in_again) {
                return Err(Halt::Failed(failure.message));
            }
            self.session.expire();
        }
    }

    fn is_superseded(&self) -> bool {
        self.jobs.has_changed().unwrap_or(false)
    }

    /// A reconcile sends its job, and then reads the record to see which names may go into the file.
    /// Under this lock, either it sees these keys or we see its job.
    fn claim(&self, record: &Record) -> Result<(), Halt> {
        let mut outcome = self.outcome.lock();
        if self.is_superseded() {
            return Err(Halt::Superseded);
        }
        if outcome.record != *record {
            outcome.record.clone_from(record);
            self.context.chat_uis.requeue(&self.chat_ui);
        }
        Ok(())
    }

    async fn save(&self, record: &Record) -> Result<(), String> {
        let store = Store::new(&self.context, &self.chat_ui);
        guarded(CALL_TIMEOUT, store.save(record)).await.map_err(|error| format!("{error:#}"))
    }

    async fn report_move(&self, deployment: &str) {
        let Some(chat_ui) = self.context.chat_uis.get(&self.chat_ui) else { return };
        let note = format!(
            "config overrides were written through the Deployment {deployment}; if that has another \
             database, remove them there"
        );
        record_event(&self.context.client, &*chat_ui, EventKind::Warning, LEFT_BEHIND, &note).await;
    }
}

/// The writes of one round. Each goes to every pod, since it empties only that pod's cache.
struct Calls<'a> {
    token: &'a Token,
    /// With the error after which a pod is not called again.
    pods: Vec<(&'a Pod, Option<Error>)>,
}

impl<'a> Calls<'a> {
    async fn run(&mut self, step: &Step, is_recorded: &Result<(), String>) -> Result<(), String> {
        let (token, name, mut result) = (self.token, &step.name, Ok(()));
        for principal in &step.remove {
            let removed =
                self.on_every_pod("remove an override", |pod| pod.remove(token, principal, name));
            result = result.and(removed.await);
        }
        if result.is_err() || step.write.is_empty() {
            return result;
        }
        is_recorded.clone()?;
        for principal in &step.write {
            let written = self.on_every_pod("write an override", |pod| {
                pod.write(token, principal, name, &step.entry)
            });
            result = result.and(written.await);
        }
        result
    }

    async fn on_every_pod<F>(
        &mut self,
        action: &str,
        call: impl Fn(&'a Pod) -> F,
    ) -> Result<(), String>
    where
        F: Future<Output = Result<(), Error>>,
    {
        let calls = self.pods.iter().map(|(pod, broken)| {
            let (broken, call) = (broken.clone(), call(pod));
            async move { if let Some(error) = broken { Err(error) } else { call.await } }
        });
        let (answers, mut result) = (join_all(Vec::from_iter(calls)).await, Ok(()));
        for ((pod, broken), answer) in self.pods.iter_mut().zip(answers) {
            if let Err(error) = answer {
                let failure = Failure::new(action, pod, error, MANAGE_SERVERS);
                *broken = failure.is_general().then_some(failure.error);
                result = result.and(Err(failure.message));
            }
        }
        result
    }
}
