//! Limits the probes that run at once, and shares that limit fairly among namespaces.
//!
//! A namespace may start a probe only while it holds fewer slots than are free. Alone it gets half
//! of them, so there is always room for others, however long its own servers hang. A slot that
//! becomes free goes to the waiting namespace that holds the fewest.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::oneshot::{self, Sender};

#[derive(Clone)]
pub struct Slots(Arc<Mutex<State>>);

struct State {
    free: usize,
    namespaces: BTreeMap<String, Share>,
}

#[derive(Default)]
struct Share {
    held: usize,
    waiting: VecDeque<Sender<Slot>>,
}

/// Free again when it is dropped.
pub struct Slot {
    slots: Slots,
    namespace: String,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Mutex::new(State { free: count, namespaces: BTreeMap::new() })))
    }

    pub async fn acquire(&self, namespace: &str) -> Slot {
        let (sender, receiver) = oneshot::channel();
        self.0.lock().namespaces.entry(namespace.into()).or_default().waiting.push_back(sender);
        self.hand_out();
        receiver.await.expect("a sender is dropped only after its receiver")
    }

    fn hand_out(&self) {
        while let Some((namespace, waiter)) = self.next_waiter() {
            // If the waiter has just gone, this frees the slot again, so the lock must not be held.
            drop(waiter.send(Slot { slots: self.clone(), namespace }));
        }
    }

    fn next_waiter(&self) -> Option<(String, Sender<Slot>)> {
        let State { free, namespaces } = &mut *self.0.lock();
        namespaces.retain(|_, share| {
            while share.waiting.pop_front_if(|waiter| waiter.is_closed()).is_some() {}
            share.held > 0 || !share.waiting.is_empty()
        });
        let entitled = namespaces.iter_mut().filter(|(_, it)| it.held < *free);
        let waiting = entitled.filter(|(_, share)| !share.waiting.is_empty());
        let (namespace, share) = waiting.min_by_key(|(_, share)| share.held)?;
        (*free, share.held) = (*free - 1, share.held + 1);
        Some((namespace.clone(), share.waiting.pop_front()?))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        {
            let mut state = self.slots.0.lock();
            state.free += 1;
            if let Some(share) = state.namespaces.get_mut(&self.namespace) {
                share.held -= 1;
            }
        }
        self.slots.hand_out();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn take_all(slots: &Slots, namespace: &str) -> Vec<Slot> {
        std::iter::from_fn(|| slots.acquire(namespace).now_or_never()).collect()
    }

    #[test]
    fn no_namespace_gets_more_than_half_of_what_is_free() {
        let slots = Slots::new(16);
        let held = ["a", "b", "c", "d", "e", "f"].map(|namespace| take_all(&slots, namespace));
        assert_eq!(held.each_ref().map(Vec::len), [8, 4, 2, 1, 1, 0]);
        drop(held);
        assert_eq!(take_all(&slots, "f").len(), 8);
        assert!(slots.0.lock().namespaces.is_empty());
    }

    #[test]
    fn a_freed_slot_goes_to_the_namespace_that_holds_the_fewest() {
        let slots = Slots::new(4);
        let mut held = ["a", "b", "c"].map(|namespace| take_all(&slots, namespace));
        let (mut earlier, mut later) = (slots.acquire("a").boxed(), slots.acquire("z").boxed());
        assert!((&mut earlier).now_or_never().is_none() && (&mut later).now_or_never().is_none());
        held[0].pop();
        assert!((&mut earlier).now_or_never().is_none());
        assert!(later.now_or_never().is_some());
    }
}
