use std::marker::PhantomData;
use std::sync::Mutex;
use std::time::Duration;

use crate::callbacks::{Callbacks, lock, on_feedback};
use crate::ffi::{Owned, get, nanoseconds, open, text};
use crate::{Action, ClientOptions, Level, Node, Pending, Result, Type, cdr, sys};

pub type GoalId = [u8; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GoalStatus {
    Unknown,
    Accepted,
    Executing,
    Canceling,
    Succeeded,
    Canceled,
    Aborted,
}

impl GoalStatus {
    pub(crate) fn of(number: i32) -> Self {
        use GoalStatus::*;
        let all = [
            Unknown, Accepted, Executing, Canceling, Succeeded, Canceled, Aborted,
        ];
        all.get(number as usize).copied().unwrap_or(Unknown)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CancelCode {
    Accepted,
    Rejected,
    UnknownGoal,
    AlreadyEnded,
}

fn read_cancel(reply: &sys::Reply) -> Result<CancelCode> {
    use CancelCode::*;
    Ok([Accepted, Rejected, UnknownGoal, AlreadyEnded]
        .get(reply.code as usize)
        .copied()
        .unwrap_or(Rejected))
}

/// Dropping it cancels no goal, and ends the waits for them with `Closed`.
pub struct ActionClient<A> {
    handle: Owned<sys::ActionClient>,
    node: Node,
    action: PhantomData<fn() -> A>,
}

impl Node {
    pub fn action_client<A: Action>(
        &self,
        name: &str,
        options: ClientOptions,
    ) -> Result<ActionClient<A>> {
        let (name, carried) = (text(name)?, Type::of::<A>()?);
        let handle = open!(rozen_action_client_open(
            self.raw(),
            name.as_ptr(),
            carried.0.raw(),
            &options.raw()
        ))?;
        Ok(ActionClient {
            handle,
            node: self.clone(),
            action: PhantomData,
        })
    }
}

impl<A: Action> ActionClient<A> {
    /// Never blocks. `feedback` is dropped after the goal's last, which closes a channel in it.
    pub fn send(
        &self,
        goal: &A::Goal,
        feedback: impl FnMut(A::Feedback) + Send + 'static,
    ) -> Result<Goal<A>> {
        let (payload, user) = (cdr::to_vec(goal)?, self.hear(feedback));
        let handle = open!(rozen_goal_send(
            self.handle.raw(),
            payload.as_ptr(),
            payload.len(),
            Some(on_feedback),
            user
        ))?;
        Ok(Goal(handle, PhantomData))
    }

    /// Follows a goal that anyone sent.
    pub fn attach(
        &self,
        id: GoalId,
        feedback: impl FnMut(A::Feedback) + Send + 'static,
    ) -> Result<Goal<A>> {
        let user = self.hear(feedback);
        Ok(Goal(
            open!(rozen_goal_attach(
                self.handle.raw(),
                id.as_ptr(),
                Some(on_feedback),
                user
            ))?,
            PhantomData,
        ))
    }

    /// Every client's goals.
    pub fn cancel_all(&self) -> Result<Pending<CancelCode>> {
        Ok(Pending::new(
            open!(rozen_cancel_all(self.handle.raw()))?,
            read_cancel,
        ))
    }

    /// Whether a server of the right type can be reached, by the end of the timeout.
    pub fn wait_for_server(&self, timeout: Duration) -> Result<bool> {
        get!(rozen_wait_for_action(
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

    fn hear(&self, callback: impl FnMut(A::Feedback) + Send + 'static) -> sys::User {
        let (node, callback) = (self.node.clone(), Mutex::new(callback));
        let hear = move |payload: &sys::Payload| match cdr::read(payload) {
            Ok(feedback) => lock(&callback)(feedback),
            Err(error) => node.log(Level::Warn, format!("passed over feedback: {error}")),
        };
        Callbacks {
            on_feedback: Some(Box::new(hear)),
            ..Default::default()
        }
        .into_user()
    }
}

/// A goal that a client follows. Only a cancel cancels it: not a drop, nor the end of the program.
pub struct Goal<A>(Owned<sys::Goal>, PhantomData<fn() -> A>);

impl<A: Action> Goal<A> {
    pub fn id(&self) -> GoalId {
        self.0.id
    }

    /// The latest that the server has told.
    pub fn status(&self) -> GoalStatus {
        GoalStatus::of(get!(rozen_goal_status_get(self.0.raw())).unwrap_or(0))
    }

    /// Whether the server took it.
    pub fn accepted(&self) -> Result<Pending<bool>> {
        Ok(Pending::new(
            open!(rozen_goal_accepted(self.0.raw()))?,
            |reply| Ok(reply.code != 0),
        ))
    }

    /// It has no timeout, and fails with `Refused` for a rejected goal, `ServerLost` or
    /// `UnknownGoal`.
    pub fn result(&self) -> Result<Pending<(GoalStatus, A::Result)>> {
        let read =
            |reply: &sys::Reply| Ok((GoalStatus::of(reply.code), cdr::read(&reply.payload)?));
        Ok(Pending::new(open!(rozen_goal_result(self.0.raw()))?, read))
    }

    /// Asks at once. `result` tells how the goal ends.
    pub fn cancel(&self) -> Result<Pending<CancelCode>> {
        Ok(Pending::new(
            open!(rozen_goal_cancel(self.0.raw()))?,
            read_cancel,
        ))
    }
}
