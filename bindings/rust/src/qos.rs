use std::time::Duration;

use crate::callbacks::{Callbacks, on_event, on_sample};
use crate::ffi::{optional_nanoseconds, string_at};
use crate::sys;

/// ROS's quality of service. The default is reliable, volatile, and the last 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Qos {
    /// `None` keeps all.
    pub depth: Option<usize>,
    pub best_effort: bool,
    pub transient_local: bool,
    pub deadline: Option<Duration>,
    pub lifespan: Option<Duration>,
    pub lease: Option<Duration>,
    /// Only publishing renews the lease.
    pub manual_liveliness: bool,
}

impl Default for Qos {
    fn default() -> Self {
        Self::keep_last(10)
    }
}

impl Qos {
    pub const fn keep_all() -> Self {
        Self {
            depth: None,
            best_effort: false,
            transient_local: false,
            deadline: None,
            lifespan: None,
            lease: None,
            manual_liveliness: false,
        }
    }

    pub const fn keep_last(depth: usize) -> Self {
        Self {
            depth: Some(depth),
            ..Self::keep_all()
        }
    }

    pub const fn latched(depth: usize) -> Self {
        Self {
            transient_local: true,
            ..Self::keep_last(depth)
        }
    }

    pub const fn sensor_data() -> Self {
        Self {
            best_effort: true,
            ..Self::keep_last(5)
        }
    }

    pub(crate) fn raw(&self) -> sys::Qos {
        sys::Qos {
            depth: self.depth.unwrap_or(0),
            deadline: optional_nanoseconds(self.deadline),
            lifespan: optional_nanoseconds(self.lifespan),
            lease: optional_nanoseconds(self.lease),
            keep_all: self.depth.is_none(),
            best_effort: self.best_effort,
            transient_local: self.transient_local,
            manual_liveliness: self.manual_liveliness,
        }
    }
}

/// Whether to join the group to which a Lyrical publisher sends images and the like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BufferGroup {
    /// If the type has a `uint8[]` at any depth, or no known layout.
    #[default]
    Auto,
    Cpu,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Matched,
    IncompatibleType,
    IncompatibleQos,
    MessageLost,
    DeadlineMissed,
    Liveliness,
}

/// News of a topic's other ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: EventKind,
    /// How many are matched or alive now; for other kinds, the total so far.
    pub count: i64,
    pub change: i64,
    pub detail: String,
}

/// A `Qos` will do in their place.
#[derive(Default)]
pub struct TopicOptions {
    pub qos: Qos,
    pub on_event: Option<Box<dyn Fn(Event) + Send + Sync>>,
    /// For a subscription.
    pub buffer_group: BufferGroup,
    /// For a subscription.
    pub ignore_local: bool,
}

impl From<Qos> for TopicOptions {
    fn from(qos: Qos) -> Self {
        Self {
            qos,
            ..Self::default()
        }
    }
}

impl TopicOptions {
    /// It must be passed to exactly one call.
    pub(crate) fn into_raw(self, mut callbacks: Callbacks) -> sys::TopicOptions {
        use EventKind::*;
        const KINDS: [EventKind; 6] = [
            Matched,
            IncompatibleType,
            IncompatibleQos,
            MessageLost,
            DeadlineMissed,
            Liveliness,
        ];
        if let Some(tell) = self.on_event {
            callbacks.on_event = Some(Box::new(move |event| {
                // SAFETY: it lasts as long as the callback.
                let detail = unsafe { string_at(event.detail) };
                tell(Event {
                    kind: KINDS[event.kind as usize],
                    count: event.count,
                    change: event.change,
                    detail,
                });
            }));
        }
        sys::TopicOptions {
            qos: self.qos.raw(),
            on_event: callbacks.on_event.is_some().then_some(on_event),
            on_sample: callbacks.on_sample.is_some().then_some(on_sample),
            user: callbacks.into_user(),
            buffer_group: self.buffer_group as i32,
            ignore_local: self.ignore_local,
        }
    }
}
