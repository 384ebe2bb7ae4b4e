use std::marker::PhantomData;
use std::sync::Mutex;
use std::task::Poll;
use std::time::{Duration, SystemTime};

use crate::callbacks::{Callbacks, lock};
use crate::ffi::{Owned, call, list_at, nanoseconds, open, text, time};
use crate::pending::Signal;
use crate::{Carried, ErrorKind, Level, Message, Node, Raw, Result, TopicOptions, Type, sys};

/// Where a message came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Info {
    pub publisher: [u8; 16],
    /// From 1. It is 0 if the sender did not say.
    pub sequence: i64,
    sent: i64,
    received: i64,
}

impl Info {
    pub fn sent(&self) -> SystemTime {
        time(self.sent)
    }

    pub fn received(&self) -> SystemTime {
        time(self.received)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Statistics {
    pub received: u64,
    /// Pushed out of the queue.
    pub dropped: u64,
    /// Never arrived.
    pub lost: u64,
    /// Outlived their lifespan.
    pub expired: u64,
    /// Could not be converted from the distro's layout.
    pub malformed: u64,
    pub publishers: u64,
}

/// Fills by itself, up to its depth. A payload that is no `T` is a `BadPayload` error, after which
/// reading goes on. As an iterator it blocks, and ends when its node closes.
#[must_use = "it ends when it is dropped"]
pub struct Subscription<T> {
    handle: Owned<sys::Subscription>,
    batch: Owned<sys::Batch>,
    next: usize,
    arrived: Signal,
    _node: Node,
    carried: PhantomData<fn() -> T>,
}

impl Node {
    pub fn subscribe<T: Message>(
        &self,
        topic: &str,
        options: impl Into<TopicOptions>,
    ) -> Result<Subscription<T>> {
        Subscription::open(
            self,
            topic,
            &Type::of::<T>()?,
            options.into(),
            Callbacks::default(),
        )
    }

    pub fn subscribe_raw(
        &self,
        topic: &str,
        carried: &Type,
        options: impl Into<TopicOptions>,
    ) -> Result<Subscription<Raw>> {
        Subscription::open(self, topic, carried, options.into(), Callbacks::default())
    }

    /// Calls back for each message. One that is no `T` is logged.
    pub fn subscribe_with<T: Message>(
        &self,
        topic: &str,
        options: impl Into<TopicOptions>,
        callback: impl FnMut(&T) + Send + 'static,
    ) -> Result<Subscription<T>> {
        let (node, name, state) = (
            self.clone(),
            topic.to_owned(),
            Mutex::new((T::default(), callback)),
        );
        let on_sample = move |sample: &sys::Sample| {
            let (message, callback) = &mut *lock(&state);
            match crate::cdr::Reader::decode(sample.payload.get(), message) {
                Ok(()) => callback(message),
                Err(error) => node.log(
                    Level::Warn,
                    format!("passed over a message on {name}: {error}"),
                ),
            }
        };
        let callbacks = Callbacks {
            on_sample: Some(Box::new(on_sample)),
            ..Default::default()
        };
        Subscription::open(self, topic, &Type::of::<T>()?, options.into(), callbacks)
    }
}

impl<T: Carried> Subscription<T> {
    fn open(
        node: &Node,
        topic: &str,
        carried: &Type,
        options: TopicOptions,
        callbacks: Callbacks,
    ) -> Result<Self> {
        // What has been taken can no longer be replaced by something newer, or outlive its lifespan.
        let takes_ahead = options.qos.depth.is_none() && options.qos.lifespan.is_none();
        let batch = open!(rozen_batch_new(if takes_ahead { 64 } else { 1 }))?;
        let (topic, options) = (text(topic)?, options.into_raw(callbacks));
        let handle = open!(rozen_subscription_open(
            node.raw(),
            topic.as_ptr(),
            carried.0.raw(),
            &options
        ))?;
        Ok(Self {
            handle,
            batch,
            next: 0,
            arrived: Signal::default(),
            _node: node.clone(),
            carried: PhantomData,
        })
    }

    /// The oldest message, or `None` on timeout.
    pub fn receive(&mut self, timeout: Duration) -> Result<Option<T>> {
        let mut message = T::default();
        Ok(self.receive_into(&mut message, timeout)?.map(|_| message))
    }

    /// The same, and reuses the message's memory.
    #[inline]
    pub fn receive_into(&mut self, message: &mut T, timeout: Duration) -> Result<Option<Info>> {
        if self.next >= self.batch.count {
            self.next = 0;
            call!(rozen_take(
                self.handle.raw(),
                nanoseconds(timeout),
                self.batch.raw()
            ))?;
        }
        self.read_next(message)
    }

    /// Dropping the future loses no message.
    pub async fn receive_async(&mut self) -> Result<T> {
        let waiter = self.arrived.waiter();
        std::future::poll_fn(|task| {
            if let Some(message) = self.receive(Duration::ZERO)? {
                return Poll::Ready(Ok(message));
            }
            waiter.enlist(task, |wake, user| {
                call!(rozen_when_sample(self.handle.raw(), wake, user))
            })?;
            Poll::Pending
        })
        .await
    }

    /// The newest message so far, again and again. It discards those that wait.
    pub fn latest(&mut self) -> Result<Option<T>> {
        self.next = 0;
        call!(rozen_latest(self.handle.raw(), self.batch.raw()))?;
        let mut message = T::default();
        Ok(self.read_next(&mut message)?.map(|_| message))
    }

    pub fn statistics(&self) -> Result<Statistics> {
        let mut statistics = Statistics::default();
        call!(rozen_statistics_get(self.handle.raw(), &raw mut statistics)).map(|()| statistics)
    }

    #[inline]
    fn read_next(&mut self, message: &mut T) -> Result<Option<Info>> {
        // SAFETY: they last until the batch is filled again.
        let Some(sample) = unsafe { list_at(self.batch.samples, self.batch.count) }.get(self.next)
        else {
            return Ok(None);
        };
        self.next += 1;
        message.take(sample.payload.get())?;
        Ok(Some(Info {
            publisher: sample.publisher,
            sequence: sample.sequence,
            sent: sample.source_time,
            received: sample.receive_time,
        }))
    }
}

impl<T: Carried> Iterator for Subscription<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        match self.receive(Duration::MAX) {
            Err(error) if error.kind() == ErrorKind::Closed => None,
            received => received.transpose(),
        }
    }
}
