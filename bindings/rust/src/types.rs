use std::cell::Cell;
use std::time::Duration;

use crate::cdr::{self, Field, Reader};
use crate::ffi::{Owned, nanoseconds, open, string_at, text};
use crate::{Context, Kind, Node, Result, sys};

/// A generated message, service or action.
pub trait Named: 'static {
    const NAME: &'static str;
    /// Empty for a standard type of Jazzy.
    const DEFINITION: &'static str;
}

pub trait Message: Named + Field + Default + Send {}

impl<T: Named + Field + Default + Send> Message for T {}

pub trait Service: Named {
    type Request: Message;
    type Response: Message;
}

pub trait Action: Named {
    type Goal: Message;
    type Result: Message;
    type Feedback: Message;
}

/// A CDR payload, header included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raw(pub Vec<u8>);

/// What a topic can carry: a `Message`, or `Raw`.
#[expect(private_bounds)]
pub trait Carried: Wire {}

impl<T: Wire> Carried for T {}

pub(crate) trait Wire: Default + Send + 'static {
    fn take(&mut self, pieces: &[sys::Bytes]) -> Result<()>;
    fn lend(&self, send: impl FnOnce(&[sys::Bytes]) -> Result<()>) -> Result<()>;
}

impl<T: Message> Wire for T {
    #[inline]
    fn take(&mut self, pieces: &[sys::Bytes]) -> Result<()> {
        Reader::decode(pieces, self)
    }

    #[inline]
    fn lend(&self, send: impl FnOnce(&[sys::Bytes]) -> Result<()>) -> Result<()> {
        thread_local!(static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
        // It is gone while the thread ends.
        let mut buffer = SCRATCH.try_with(Cell::take).unwrap_or_default();
        let sent = cdr::lend(self, &mut buffer, send);
        let _ = SCRATCH.try_with(|scratch| scratch.set(buffer));
        sent
    }
}

impl Wire for Raw {
    fn take(&mut self, pieces: &[sys::Bytes]) -> Result<()> {
        self.0.clear();
        pieces
            .iter()
            .for_each(|piece| self.0.extend_from_slice(piece.get()));
        Ok(())
    }

    fn lend(&self, send: impl FnOnce(&[sys::Bytes]) -> Result<()>) -> Result<()> {
        send(&[sys::Bytes::of(&self.0)])
    }
}

/// A type that is known at run time, for raw endpoints and JSON.
pub struct Type(pub(crate) Owned<sys::Type>);

impl Type {
    pub fn of<T: Named>() -> Result<Self> {
        let (name, definition) = (text(T::NAME)?, text(T::DEFINITION)?);
        let definition = if definition.is_empty() {
            std::ptr::null()
        } else {
            definition.as_ptr()
        };
        open!(rozen_type_parse(name.as_ptr(), definition)).map(Self)
    }

    /// One with no layout, which can only pass payloads on.
    pub fn announced(name: &str, hash: &str) -> Result<Self> {
        let (name, hash) = (text(name)?, text(hash)?);
        open!(rozen_type_announced(name.as_ptr(), hash.as_ptr())).map(Self)
    }

    pub fn name(&self) -> String {
        // SAFETY: it lasts as long as the type.
        unsafe { string_at(self.0.name) }
    }

    pub fn hash(&self) -> String {
        // SAFETY: the same.
        unsafe { string_at(self.0.hash) }
    }

    /// As the command line prints it.
    pub fn to_json(&self, payload: &[u8]) -> Result<String> {
        let only = sys::Bytes::of(payload);
        let whole = sys::Payload {
            slices: &only,
            slice_count: 1,
            size: payload.len(),
        };
        Ok(String::from_utf8_lossy(open!(rozen_to_json(self.0.raw(), &whole))?.get()).into_owned())
    }

    /// From JSON or YAML.
    pub fn encode_json(&self, json: &str) -> Result<Raw> {
        let json = text(json)?;
        Ok(Raw(open!(rozen_from_json(self.0.raw(), json.as_ptr()))?
            .get()
            .to_vec()))
    }
}

impl Context {
    /// Among the standard types and the context's folders.
    pub fn find_type(&self, name: &str) -> Result<Type> {
        let name = text(name)?;
        open!(rozen_type_find(self.raw(), name.as_ptr())).map(Type)
    }
}

impl Node {
    /// Waits for a publisher and gives its type, for which its node is asked if need be.
    pub fn topic_type(&self, topic: &str, timeout: Duration) -> Result<Type> {
        let (topic, kind) = (text(topic)?, Kind::Publisher as i32);
        open!(rozen_type_of(
            self.raw(),
            kind,
            topic.as_ptr(),
            nanoseconds(timeout)
        ))
        .map(Type)
    }
}
