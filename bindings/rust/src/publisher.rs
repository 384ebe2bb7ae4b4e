use std::marker::PhantomData;
use std::time::Duration;

use crate::callbacks::Callbacks;
use crate::ffi::{Owned, call, get, nanoseconds, open, text};
use crate::{Carried, Message, Node, Raw, Result, TopicOptions, Type, sys};

pub struct Publisher<T> {
    handle: Owned<sys::Publisher>,
    _node: Node,
    carried: PhantomData<fn(&T)>,
}

impl Node {
    pub fn publisher<T: Message>(
        &self,
        topic: &str,
        options: impl Into<TopicOptions>,
    ) -> Result<Publisher<T>> {
        Publisher::open(self, topic, &Type::of::<T>()?, options.into())
    }

    pub fn raw_publisher(
        &self,
        topic: &str,
        carried: &Type,
        options: impl Into<TopicOptions>,
    ) -> Result<Publisher<Raw>> {
        Publisher::open(self, topic, carried, options.into())
    }
}

impl<T: Carried> Publisher<T> {
    fn open(node: &Node, topic: &str, carried: &Type, options: TopicOptions) -> Result<Self> {
        let (topic, options) = (text(topic)?, options.into_raw(Callbacks::default()));
        let handle = open!(rozen_publisher_open(
            node.raw(),
            topic.as_ptr(),
            carried.0.raw(),
            &options
        ))?;
        Ok(Self {
            handle,
            _node: node.clone(),
            carried: PhantomData,
        })
    }

    /// Only reliable keep-all blocks, up to 5 s for room, and then fails with `Timeout`.
    #[inline]
    pub fn publish(&self, message: &T) -> Result<()> {
        message.lend(|pieces| match pieces {
            [only] => call!(rozen_publish(self.handle.raw(), only.data, only.size)),
            _ => call!(rozen_publish_slices(
                self.handle.raw(),
                pieces.as_ptr(),
                pieces.len()
            )),
        })
    }

    /// Whether that many subscriptions would receive a message, by the end of the timeout.
    pub fn wait_for_subscribers(&self, count: usize, timeout: Duration) -> Result<bool> {
        get!(rozen_wait_for_subscribers(
            self.handle.raw(),
            count,
            nanoseconds(timeout)
        ))
    }
}
