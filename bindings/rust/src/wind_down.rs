//! Ends goals while their clean-up can still use the node.

use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::{Duration, Instant};

use crate::callbacks::lock;
use crate::ffi::Owned;
use crate::sys;

const LONGEST_CLEAN_UP: Duration = Duration::from_secs(2);

/// Counts the threads of one server's goals.
#[derive(Default)]
pub(crate) struct Running {
    count: Mutex<usize>,
    changed: Condvar,
}

/// One of them, until it is dropped.
pub(crate) struct Counted(Arc<Running>);

impl Counted {
    pub fn among(running: &Arc<Running>) -> Self {
        *lock(&running.count) += 1;
        Self(running.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        *lock(&self.0.count) -= 1;
        self.0.changed.notify_all();
    }
}

pub(crate) struct Server {
    pub handle: Owned<sys::Handle>,
    pub running: Arc<Running>,
}

/// The action servers of a node or a context.
#[derive(Default)]
pub(crate) struct Servers(Mutex<Vec<Weak<Server>>>);

impl Servers {
    pub fn add(&self, server: &Arc<Server>) {
        let mut all = lock(&self.0);
        all.retain(|other| other.strong_count() != 0);
        all.push(Arc::downgrade(server));
    }

    pub fn wind_down(&self) {
        let all = std::mem::take(&mut *lock(&self.0));
        wind_down(&all.iter().filter_map(Weak::upgrade).collect::<Vec<_>>());
    }
}

/// All are told to stop before any is waited for.
pub(crate) fn wind_down(servers: &[Arc<Server>]) {
    servers.iter().for_each(|server| server.handle.close());
    let deadline = Instant::now() + LONGEST_CLEAN_UP;
    for Running { count, changed } in servers.iter().map(|server| &*server.running) {
        let left = deadline.saturating_duration_since(Instant::now());
        drop(changed.wait_timeout_while(lock(count), left, |count| *count != 0));
    }
}
