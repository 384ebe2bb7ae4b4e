//! Waiting, on any async runtime or none.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::callbacks::{Callbacks, lock, on_wake};
use crate::ffi::{Owned, call, get, nanoseconds, open};
use crate::{Result, sys};

/// Something that the library tells once each time it is asked. Waiters share one request, so those
/// that give up leave no pile of them.
#[derive(Default)]
pub(crate) struct Signal(Arc<Mutex<Waiters>>);

#[derive(Default)]
struct Waiters {
    has_asked: bool,
    next_key: u64,
    wakers: HashMap<u64, Waker>,
}

/// One task's place among them.
pub(crate) struct Waiter {
    all: Arc<Mutex<Waiters>>,
    key: u64,
}

impl Signal {
    pub fn waiter(&self) -> Waiter {
        let mut waiters = lock(&self.0);
        waiters.next_key += 1;
        Waiter {
            all: self.0.clone(),
            key: waiters.next_key,
        }
    }
}

impl Waiter {
    /// Has the task woken when it next happens.
    pub fn enlist(
        &self,
        task: &Context<'_>,
        ask: impl FnOnce(sys::Wake, sys::User) -> Result<()>,
    ) -> Result<()> {
        let mut waiters = lock(&self.all);
        let replaced = waiters.wakers.insert(self.key, task.waker().clone());
        let has_asked = std::mem::replace(&mut waiters.has_asked, true);
        drop((waiters, replaced));
        if has_asked {
            return Ok(());
        }
        let all = self.all.clone();
        let wake = move || {
            let mut waiters = lock(&all);
            waiters.has_asked = false;
            // This runs under the library's locks, so no waker may be dropped here: it may be the last
            // owner of a task, and so of a handle.
            waiters.wakers.values().for_each(Waker::wake_by_ref);
        };
        ask(
            on_wake,
            Callbacks {
                on_wake: Some(Box::new(wake)),
                ..Default::default()
            }
            .into_user(),
        )
        .inspect_err(|_| lock(&self.all).has_asked = false)
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        let waker = lock(&self.all).wakers.remove(&self.key);
        drop(waker);
    }
}

/// The end of a request that has been sent: `.get()` it, or `.await` it. Dropping it does not take
/// the request back. If its client is dropped first, it ends with `Closed`.
#[must_use = "the request's error is in it"]
pub struct Pending<T> {
    future: Owned<sys::Future>,
    read: fn(&sys::Reply) -> Result<T>,
    waiter: Option<Waiter>,
}

impl<T> Pending<T> {
    pub(crate) fn new(future: Owned<sys::Future>, read: fn(&sys::Reply) -> Result<T>) -> Self {
        Self {
            future,
            read,
            waiter: None,
        }
    }

    /// Whether it has ended by then.
    pub fn wait(&self, timeout: Duration) -> Result<bool> {
        get!(rozen_future_wait(self.future.raw(), nanoseconds(timeout)))
    }

    /// Blocks until the end.
    pub fn get(&self) -> Result<T> {
        (self.read)(&*open!(rozen_future_get(self.future.raw()))?)
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Result<T>> {
        if self.wait(Duration::ZERO)? {
            return Poll::Ready(self.get());
        }
        let future = self.future.raw();
        let waiter = self
            .waiter
            .get_or_insert_with(|| Signal::default().waiter());
        waiter.enlist(task, |wake, user| {
            call!(rozen_when_ended(future, wake, user))
        })?;
        Poll::Pending
    }
}
