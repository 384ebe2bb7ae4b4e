use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use crate::callbacks::{Callbacks, on_accepted, on_cancel, on_goal};
use crate::ffi::{Owned, call, get, nanoseconds, open, text};
use crate::wind_down::{Counted, Running, Server, wind_down};
use crate::{Action, GoalId, GoalStatus, Level, Node, Result, Type, cdr, sys};

/// A goal that a server has accepted. Dropping it before its end aborts it, as a panic does.
pub struct Task<A: Action> {
    pub goal: A::Goal,
    handle: Owned<sys::Task>,
    action: PhantomData<fn() -> A>,
}

impl<A: Action> Task<A> {
    pub fn id(&self) -> GoalId {
        self.handle.id
    }

    /// Whether the work is to stop: a cancel was accepted, or the server has ended.
    pub fn should_stop(&self) -> bool {
        self.wait_for_stop(Duration::ZERO)
    }

    /// Waits for that. False on timeout.
    pub fn wait_for_stop(&self, timeout: Duration) -> bool {
        let status = get!(rozen_task_wait(self.handle.raw(), nanoseconds(timeout)));
        status.map_or(true, |status| {
            GoalStatus::of(status) >= GoalStatus::Canceling
        })
    }

    pub fn feedback(&self, feedback: &A::Feedback) -> Result<()> {
        let payload = cdr::to_vec(feedback)?;
        call!(rozen_task_feedback(
            self.handle.raw(),
            payload.as_ptr(),
            payload.len()
        ))
    }

    pub fn succeed(self, result: &A::Result) -> Result<()> {
        self.end(GoalStatus::Succeeded, result)
    }

    pub fn abort(self, result: &A::Result) -> Result<()> {
        self.end(GoalStatus::Aborted, result)
    }

    /// For a goal that `should_stop`. Any other is aborted, with an error.
    pub fn canceled(self, result: &A::Result) -> Result<()> {
        self.end(GoalStatus::Canceled, result)
    }

    fn end(self, status: GoalStatus, result: &A::Result) -> Result<()> {
        let payload = cdr::to_vec(result)?;
        call!(rozen_task_end(
            self.handle.raw(),
            status as i32,
            payload.as_ptr(),
            payload.len()
        ))
    }
}

type Judge<T> = Box<dyn Fn(&T) -> bool + Send + Sync>;

/// They decide on goals and cancels. By default all are accepted; a panic is a no.
pub struct Judges<A: Action> {
    pub accept_goal: Judge<A::Goal>,
    pub accept_cancel: Judge<GoalId>,
}

impl<A: Action> Default for Judges<A> {
    fn default() -> Self {
        Self {
            accept_goal: Box::new(|_| true),
            accept_cancel: Box::new(|_| true),
        }
    }
}

/// Dropping it aborts the goals that are left, and gives their threads up to 2 s to clean up.
#[must_use = "it ends when it is dropped"]
pub struct ActionServer {
    server: Arc<Server>,
    _node: Node,
}

impl Drop for ActionServer {
    fn drop(&mut self) {
        wind_down(std::slice::from_ref(&self.server));
    }
}

impl Node {
    /// Runs `execute` for each goal, on a thread of its own. Its error is logged.
    pub fn action_server<A: Action>(
        &self,
        name: &str,
        judges: Judges<A>,
        execute: impl Fn(Task<A>) -> Result<()> + Send + Sync + 'static,
    ) -> Result<ActionServer> {
        let (node, action) = (self.clone(), name.to_owned());
        let report = Arc::new(move |error: &dyn std::error::Error| {
            node.log(Level::Error, format!("a goal of {action} failed: {error}"))
        });
        let (execute, running) = (Arc::new(execute), Arc::<Running>::default());
        let threads = running.clone();
        let Judges {
            accept_goal,
            accept_cancel,
        } = judges;
        let tell = report.clone();
        let judge = move |payload: &sys::Payload| {
            cdr::read(payload)
                .inspect_err(|error| tell(error))
                .is_ok_and(|goal| accept_goal(&goal))
        };
        let start = move |handle: Owned<sys::Task>| {
            let (counted, execute, tell) =
                (Counted::among(&threads), execute.clone(), report.clone());
            let work = move || {
                // Dropped last, so that whoever waits for this thread holds the last of the node.
                let _counted = counted;
                let (execute, tell) = (execute, tell);
                let goal = cdr::read(&handle.goal);
                if let Err(error) = goal.and_then(|goal| {
                    execute(Task {
                        goal,
                        handle,
                        action: PhantomData,
                    })
                }) {
                    tell(&error);
                }
            };
            if let Err(error) = std::thread::Builder::new().spawn(work) {
                report(&error);
            }
        };
        let callbacks = Callbacks {
            on_goal: Some(Box::new(judge)),
            on_accepted: Some(Box::new(start)),
            on_cancel: Some(Box::new(move |id| accept_cancel(&id))),
            ..Default::default()
        };
        let (name, carried) = (text(name)?, Type::of::<A>()?);
        let handlers = sys::ActionHandlers {
            on_accepted: Some(on_accepted),
            on_goal: Some(on_goal),
            on_cancel: Some(on_cancel),
            user: callbacks.into_user(),
        };
        let handle = open!(rozen_action_server_open(
            self.raw(),
            name.as_ptr(),
            carried.0.raw(),
            &handlers
        ))?;
        let server = Arc::new(Server { handle, running });
        self.servers.add(&server);
        self.context().servers().add(&server);
        Ok(ActionServer {
            server,
            _node: self.clone(),
        })
    }
}
