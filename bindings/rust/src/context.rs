use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::{Duration, SystemTime};

use crate::callbacks::{Callbacks, lock, on_wake};
use crate::ffi::{self, Owned, any_text, call, get, list_at, nanoseconds, open, string_at, text};
use crate::pending::Signal;
use crate::wind_down::Servers;
use crate::{Error, ErrorKind, Result, sys};

/// How a context is linked to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Auto,
    Peer,
    Client,
}

/// What is not set comes from `args`, then from the environment.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub connect: Vec<String>,
    pub domain: Option<u32>,
    /// `humble`, `jazzy`, `kilted` or `lyrical`.
    pub distro: Option<String>,
    pub interfaces: Vec<String>,
    /// `rmw_zenoh` or `ros2dds`.
    pub key_format: Option<String>,
    /// They are read for `--ros-args`, `--connect` and the like.
    pub args: Vec<String>,
    pub mode: Mode,
    pub require_router: bool,
    pub shared_memory: bool,
    pub ignore_environment: bool,
}

impl Options {
    /// With the program's arguments.
    pub fn from_args() -> Self {
        let args = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        Self {
            args: args.collect(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Node,
    Publisher,
    Subscription,
    Service,
    Client,
    Action,
}

/// Part of the graph. A node has only `node`, and an action only `name` and `type_name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    pub kind: Kind,
    pub node: String,
    pub name: String,
    pub type_name: String,
    pub hash: String,
}

/// One connection to one ROS network. Clones are the same context.
#[derive(Clone)]
pub struct Context(Arc<ContextState>);

struct ContextState {
    handle: Owned<sys::Context>,
    changed: Signal,
    servers: Servers,
    is_closed: AtomicBool,
}

impl Context {
    /// Takes up to two seconds. If no router answers, it warns and joins when one appears.
    pub fn open(options: &Options) -> Result<Self> {
        let args = options
            .args
            .iter()
            .map(|word| text(word))
            .collect::<Result<Vec<CString>>>()?;
        let words: Vec<_> = args.iter().map(|word| word.as_ptr()).collect();
        let connect = text(&options.connect.join(","))?;
        let distro = text(options.distro.as_deref().unwrap_or_default())?;
        let interfaces = text(&options.interfaces.join(":"))?;
        let key_format = text(options.key_format.as_deref().unwrap_or_default())?;
        let chosen = sys::ContextOptions {
            connect: connect.as_ptr(),
            distro: distro.as_ptr(),
            interfaces: interfaces.as_ptr(),
            key_format: key_format.as_ptr(),
            args: words.as_ptr(),
            arg_count: words.len(),
            domain: options.domain.unwrap_or(0),
            has_domain: options.domain.is_some(),
            require_router: options.require_router,
            shared_memory: options.shared_memory,
            ignore_environment: options.ignore_environment,
            threaded: true,
            mode: options.mode as i32,
        };
        let handle = open!(rozen_context_open(&chosen))?;
        Ok(Self(Arc::new(ContextState {
            handle,
            changed: Signal::default(),
            servers: Servers::default(),
            is_closed: false.into(),
        })))
    }

    pub(crate) fn raw(&self) -> *mut sys::Context {
        self.0.handle.raw()
    }

    pub(crate) fn servers(&self) -> &Servers {
        &self.0.servers
    }

    /// The name may have a namespace, as in `/arm/driver`.
    pub fn node(&self, name: &str) -> Result<Node> {
        let name = text(name)?;
        let handle = open!(rozen_node_open(self.raw(), name.as_ptr()))?;
        Ok(Node {
            handle: Arc::new(handle),
            servers: Arc::default(),
            context: self.clone(),
        })
    }

    /// Closes all its nodes, and sends what is queued.
    pub fn close(&self) {
        self.0.servers.wind_down();
        self.0.is_closed.store(true, Ordering::SeqCst);
        self.0.handle.close();
    }

    /// Whether a router is linked.
    pub fn is_connected(&self) -> bool {
        get!(rozen_connected(self.raw())).unwrap_or(false)
    }

    /// Who is on the network. That fills in the background, so see `until`.
    pub fn graph(&self) -> Result<Vec<Entity>> {
        const KINDS: [Kind; 6] = [
            Kind::Node,
            Kind::Publisher,
            Kind::Subscription,
            Kind::Service,
            Kind::Client,
            Kind::Action,
        ];
        let graph = open!(rozen_graph_get(self.raw()))?;
        // SAFETY: all of it lasts as long as `graph`.
        unsafe {
            let entities = list_at(graph.entities, graph.count).iter();
            Ok(entities
                .map(|entity| Entity {
                    kind: KINDS[entity.kind as usize],
                    node: string_at(entity.node),
                    name: string_at(entity.name),
                    type_name: string_at(entity.r#type),
                    hash: string_at(entity.hash),
                })
                .collect())
        }
    }

    /// Tests the condition now, and after each change of the graph or the connection.
    pub async fn until(&self, mut condition: impl FnMut() -> Result<bool>) -> Result<()> {
        let waiter = self.0.changed.waiter();
        std::future::poll_fn(|task| {
            waiter.enlist(task, |wake, user| {
                call!(rozen_when_changed(self.raw(), wake, user))
            })?;
            if self.0.is_closed.load(Ordering::SeqCst) {
                return Poll::Ready(Err(Error::new(ErrorKind::Closed, "the context is closed")));
            }
            if condition()? {
                Poll::Ready(Ok(()))
            } else {
                Poll::Pending
            }
        })
        .await
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Debug = 10,
    Info = 20,
    Warn = 30,
    Error = 40,
    Fatal = 50,
}

/// Makes endpoints and timers. Clones are the same node.
#[derive(Clone)]
pub struct Node {
    handle: Arc<Owned<sys::Node>>,
    pub(crate) servers: Arc<Servers>,
    context: Context,
}

/// A timer, a service or a watch. Once it is dropped, none of its callbacks is running.
#[must_use = "it ends when it is dropped"]
pub struct Handle {
    _handle: Owned<sys::Handle>,
    _node: Node,
}

impl Node {
    pub(crate) fn raw(&self) -> *mut sys::Node {
        self.handle.raw()
    }

    pub(crate) fn keep(&self, handle: Owned<sys::Handle>) -> Handle {
        Handle {
            _handle: handle,
            _node: self.clone(),
        }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Aborts its goals and gives them up to 2 s to clean up. Then ends all that it has made, and
    /// their waits, which fail with `Closed`.
    pub fn close(&self) {
        self.servers.wind_down();
        self.handle.close();
    }

    /// The node's time, which under `use_sim_time` is that of `/clock`.
    pub fn now(&self) -> Result<SystemTime> {
        get!(rozen_now(self.raw())).map(ffi::time)
    }

    /// To stderr and `/rosout`.
    pub fn log(&self, level: Level, line: impl AsRef<str>) {
        let line = any_text(line.as_ref());
        let _ = call!(rozen_log(self.raw(), level as i32, line.as_ptr()));
    }

    /// By the node's time. Calls that were missed are not made up.
    pub fn timer(&self, period: Duration, tick: impl FnMut() + Send + 'static) -> Result<Handle> {
        let tick = Mutex::new(tick);
        let user = Callbacks {
            on_wake: Some(Box::new(move || lock(&tick)())),
            ..Default::default()
        }
        .into_user();
        Ok(self.keep(open!(rozen_timer_open(
            self.raw(),
            nanoseconds(period),
            false,
            Some(on_wake),
            user
        ))?))
    }
}
