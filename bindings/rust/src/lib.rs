//! Makes a Rust program a ROS 2 node, with no ROS install. It covers librozen.
//!
//! A handle ends when it is dropped, and keeps its node and context open until then. Nothing needs
//! a spin: the callbacks of each handle run one at a time, on a thread of the library's, and a
//! panic in one ends only that call. Waits block, or have an `async` twin that works on any
//! runtime. A timeout of `Duration::MAX` has no end.

extern crate self as rozen;

mod action_client;
mod action_server;
mod callbacks;
pub mod cdr;
mod context;
mod error;
mod ffi;
mod parameters;
mod pending;
mod publisher;
mod qos;
mod service;
mod subscription;
mod sys;
mod types;
mod wind_down;

/// Jazzy's standard types. A node on another distro converts them.
#[rustfmt::skip]
pub mod msgs;

pub use action_client::{ActionClient, CancelCode, Goal, GoalId, GoalStatus};
pub use action_server::{ActionServer, Judges, Task};
pub use cdr::WString;
pub use context::{Context, Entity, Handle, Kind, Level, Mode, Node, Options};
pub use error::{Error, ErrorKind, Result};
pub use parameters::{ParameterOptions, Parameters, Value};
pub use pending::Pending;
pub use publisher::Publisher;
pub use qos::{BufferGroup, Event, EventKind, Qos, TopicOptions};
pub use service::{Client, ClientOptions, Responder};
pub use subscription::{Info, Statistics, Subscription};
pub use types::{Action, Carried, Message, Named, Raw, Service, Type};
