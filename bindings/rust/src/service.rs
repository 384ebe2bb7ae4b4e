use std::error::Error as StdError;
use std::marker::PhantomData;
use std::sync::Mutex;
use std::time::Duration;

use crate::callbacks::{Callbacks, lock, on_request};
use crate::ffi::{Owned, any_text, call, get, nanoseconds, open, optional_nanoseconds, text};
use crate::{BufferGroup, Handle, Message, Node, Pending, Qos, Result, Service, Type, cdr, sys};

/// Answers one request, at any time. Dropping it refuses the request.
pub struct Responder<T>(Owned<sys::Responder>, PhantomData<fn(&T)>);

impl<T: Message> Responder<T> {
    /// A response that breaks a bound refuses the request.
    pub fn send(self, response: &T) -> Result<()> {
        match cdr::to_vec(response) {
            Ok(payload) => call!(rozen_respond(self.0.raw(), payload.as_ptr(), payload.len())),
            Err(error) => self.refuse(&error.to_string()).and(Err(error)),
        }
    }

    /// A rozen client gets `Refused` with the reason. A ROS client logs it, and gets no reply.
    pub fn refuse(self, reason: &str) -> Result<()> {
        let reason = any_text(reason);
        call!(rozen_refuse(self.0.raw(), reason.as_ptr()))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ClientOptions {
    /// For a reply. By default 30 s.
    pub timeout: Option<Duration>,
    /// For a server to appear, within that. By default 2 s.
    pub discovery_timeout: Option<Duration>,
    /// For an action.
    pub feedback_qos: Qos,
    /// For an action's feedback.
    pub buffer_group: BufferGroup,
}

impl ClientOptions {
    pub(crate) fn raw(&self) -> sys::ClientOptions {
        sys::ClientOptions {
            timeout: optional_nanoseconds(self.timeout),
            discovery_timeout: optional_nanoseconds(self.discovery_timeout),
            feedback_qos: self.feedback_qos.raw(),
            buffer_group: self.buffer_group as i32,
        }
    }
}

pub struct Client<S> {
    handle: Owned<sys::Client>,
    node: Node,
    service: PhantomData<fn() -> S>,
}

impl Node {
    /// An error or a panic refuses that request.
    pub fn service<S: Service>(
        &self,
        name: &str,
        mut handler: impl FnMut(S::Request) -> Result<S::Response, Box<dyn StdError>> + Send + 'static,
    ) -> Result<Handle> {
        self.deferred_service::<S>(name, move |request, responder| {
            // The client learns of a failure, and the library logs it.
            let _ = match handler(request) {
                Ok(response) => responder.send(&response),
                Err(error) => responder.refuse(&error.to_string()),
            };
        })
    }

    /// The handler may keep the responder, or pass it to an async task.
    pub fn deferred_service<S: Service>(
        &self,
        name: &str,
        handler: impl FnMut(S::Request, Responder<S::Response>) + Send + 'static,
    ) -> Result<Handle> {
        let (name, carried, handler) = (text(name)?, Type::of::<S>()?, Mutex::new(handler));
        let handle = move |request: &sys::Payload, responder| {
            let responder = Responder(responder, PhantomData);
            match cdr::read(request) {
                Ok(request) => lock(&handler)(request, responder),
                Err(error) => drop(responder.refuse(&error.to_string())),
            }
        };
        let user = Callbacks {
            on_request: Some(Box::new(handle)),
            ..Default::default()
        }
        .into_user();
        Ok(self.keep(open!(rozen_service_open(
            self.raw(),
            name.as_ptr(),
            carried.0.raw(),
            Some(on_request),
            user
        ))?))
    }

    pub fn client<S: Service>(&self, name: &str, options: ClientOptions) -> Result<Client<S>> {
        let (name, carried) = (text(name)?, Type::of::<S>()?);
        let handle = open!(rozen_client_open(
            self.raw(),
            name.as_ptr(),
            carried.0.raw(),
            &options.raw()
        ))?;
        Ok(Client {
            handle,
            node: self.clone(),
            service: PhantomData,
        })
    }
}

impl<S: Service> Client<S> {
    /// Ends with the response, or with the reason why there is none.
    pub fn call(&self, request: &S::Request) -> Result<S::Response> {
        self.send(request)?.get()
    }

    pub async fn call_async(&self, request: &S::Request) -> Result<S::Response> {
        self.send(request)?.await
    }

    /// Never blocks.
    pub fn send(&self, request: &S::Request) -> Result<Pending<S::Response>> {
        let payload = cdr::to_vec(request)?;
        let future = open!(rozen_call(
            self.handle.raw(),
            payload.as_ptr(),
            payload.len(),
            0
        ))?;
        Ok(Pending::new(future, |reply| cdr::read(&reply.payload)))
    }

    /// Whether a server of the right type can be reached, by the end of the timeout.
    pub fn wait_for_server(&self, timeout: Duration) -> Result<bool> {
        get!(rozen_wait_for_service(
            self.handle.raw(),
            nanoseconds(timeout)
        ))
    }

    pub async fn wait_for_server_async(&self) -> Result<()> {
        self.node
            .context()
            .until(|| self.wait_for_server(Duration::ZERO))
            .await
    }
}
