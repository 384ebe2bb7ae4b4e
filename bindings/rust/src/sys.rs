//! The part of `rozen/rozen.h` that this crate uses.

use std::ffi::{c_char, c_int, c_void};

use crate::Statistics;

pub type Wake = unsafe extern "C" fn(*mut c_void);

macro_rules! opaque {
    ($($name:ident)*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

opaque!(Context Node Handle Parameters Publisher Subscription Client Responder Future ActionClient);

#[repr(C)]
pub struct Error {
    pub status: c_int,
    pub message: *const c_char,
}

#[repr(C)]
pub struct User {
    pub data: *mut c_void,
    pub release: Option<unsafe extern "C" fn(*mut c_void)>,
}

#[repr(C)]
pub struct Bytes {
    pub data: *const u8,
    pub size: usize,
}

#[repr(C)]
pub struct Payload {
    pub slices: *const Bytes,
    pub slice_count: usize,
    pub size: usize,
}

#[repr(C)]
pub struct ContextOptions {
    pub connect: *const c_char,
    pub distro: *const c_char,
    pub interfaces: *const c_char,
    pub key_format: *const c_char,
    pub args: *const *const c_char,
    pub arg_count: usize,
    pub domain: u32,
    pub has_domain: bool,
    pub require_router: bool,
    pub shared_memory: bool,
    pub ignore_environment: bool,
    pub threaded: bool,
    pub mode: c_int,
}

#[repr(C)]
pub struct Entity {
    pub kind: c_int,
    pub node: *const c_char,
    pub name: *const c_char,
    pub r#type: *const c_char,
    pub hash: *const c_char,
}

#[repr(C)]
pub struct Graph {
    pub entities: *const Entity,
    pub count: usize,
}

#[repr(C)]
pub struct Value {
    pub r#type: c_int,
    pub elements: *const c_void,
    pub count: usize,
}

#[repr(C)]
pub struct ParameterOptions {
    pub description: *const c_char,
    pub range: Value,
    pub read_only: bool,
}

#[repr(C)]
pub struct Type {
    pub name: *const c_char,
    pub hash: *const c_char,
}

#[repr(C)]
pub struct Qos {
    pub depth: usize,
    pub deadline: i64,
    pub lifespan: i64,
    pub lease: i64,
    pub keep_all: bool,
    pub best_effort: bool,
    pub transient_local: bool,
    pub manual_liveliness: bool,
}

#[repr(C)]
pub struct Event {
    pub kind: c_int,
    pub count: i64,
    pub change: i64,
    pub detail: *const c_char,
}

#[repr(C)]
pub struct Sample {
    pub payload: Payload,
    pub publisher: [u8; 16],
    pub sequence: i64,
    pub source_time: i64,
    pub receive_time: i64,
}

#[repr(C)]
pub struct TopicOptions {
    pub qos: Qos,
    pub on_event: Option<unsafe extern "C" fn(*mut c_void, *const Event)>,
    pub user: User,
    pub on_sample: Option<unsafe extern "C" fn(*mut c_void, *const Sample)>,
    pub buffer_group: c_int,
    pub ignore_local: bool,
}

#[repr(C)]
pub struct Batch {
    pub samples: *const Sample,
    pub count: usize,
}

#[repr(C)]
pub struct ClientOptions {
    pub timeout: i64,
    pub discovery_timeout: i64,
    pub feedback_qos: Qos,
    pub buffer_group: c_int,
}

#[repr(C)]
pub struct Reply {
    pub payload: Payload,
    pub code: c_int,
}

#[repr(C)]
pub struct Task {
    pub id: [u8; 16],
    pub goal: Payload,
}

#[repr(C)]
pub struct ActionHandlers {
    pub on_accepted: Option<unsafe extern "C" fn(*mut c_void, *mut Task)>,
    pub on_goal: Option<unsafe extern "C" fn(*mut c_void, *const Payload) -> bool>,
    pub on_cancel: Option<unsafe extern "C" fn(*mut c_void, *const u8) -> bool>,
    pub user: User,
}

#[repr(C)]
pub struct Goal {
    pub id: [u8; 16],
}

unsafe extern "C" {
    pub fn rozen_close(handle: *mut c_void);
    pub fn rozen_free(object: *mut c_void);
    pub fn rozen_context_open(
        options: *const ContextOptions,
        context: *mut *mut Context,
    ) -> *mut Error;
    pub fn rozen_connected(context: *mut Context, connected: *mut bool) -> *mut Error;
    pub fn rozen_node_open(
        context: *mut Context,
        name: *const c_char,
        node: *mut *mut Node,
    ) -> *mut Error;
    pub fn rozen_now(node: *mut Node, time: *mut i64) -> *mut Error;
    pub fn rozen_log(node: *mut Node, level: c_int, text: *const c_char) -> *mut Error;
    pub fn rozen_timer_open(
        node: *mut Node,
        period: i64,
        steady: bool,
        on_tick: Option<unsafe extern "C" fn(*mut c_void)>,
        user: User,
        timer: *mut *mut Handle,
    ) -> *mut Error;
    pub fn rozen_graph_get(context: *mut Context, graph: *mut *mut Graph) -> *mut Error;
    pub fn rozen_when_changed(context: *mut Context, wake: Wake, user: User) -> *mut Error;
    pub fn rozen_parameters_open(
        node: *mut Node,
        owner: *const c_char,
        parameters: *mut *mut Parameters,
    ) -> *mut Error;
    pub fn rozen_parameter_declare(
        own: *mut Parameters,
        name: *const c_char,
        standard: *const Value,
        options: *const ParameterOptions,
        value: *mut *mut Value,
    ) -> *mut Error;
    pub fn rozen_parameter_get(
        parameters: *mut Parameters,
        name: *const c_char,
        value: *mut *mut Value,
    ) -> *mut Error;
    pub fn rozen_parameter_set(
        parameters: *mut Parameters,
        name: *const c_char,
        value: *const Value,
    ) -> *mut Error;
    pub fn rozen_parameter_names(parameters: *mut Parameters, names: *mut *mut Value)
    -> *mut Error;
    pub fn rozen_parameters_watch(
        parameters: *mut Parameters,
        on_change: Option<unsafe extern "C" fn(*mut c_void, *const c_char, *const Value)>,
        user: User,
        watch: *mut *mut Handle,
    ) -> *mut Error;
    pub fn rozen_type_find(
        context: *mut Context,
        name: *const c_char,
        r#type: *mut *mut Type,
    ) -> *mut Error;
    pub fn rozen_type_parse(
        name: *const c_char,
        definition: *const c_char,
        r#type: *mut *mut Type,
    ) -> *mut Error;
    pub fn rozen_type_announced(
        name: *const c_char,
        hash: *const c_char,
        r#type: *mut *mut Type,
    ) -> *mut Error;
    pub fn rozen_type_of(
        node: *mut Node,
        kind: c_int,
        name: *const c_char,
        timeout: i64,
        r#type: *mut *mut Type,
    ) -> *mut Error;
    pub fn rozen_to_json(
        r#type: *const Type,
        payload: *const Payload,
        json: *mut *mut Bytes,
    ) -> *mut Error;
    pub fn rozen_from_json(
        r#type: *const Type,
        json: *const c_char,
        cdr: *mut *mut Bytes,
    ) -> *mut Error;
    pub fn rozen_publisher_open(
        node: *mut Node,
        topic: *const c_char,
        r#type: *const Type,
        options: *const TopicOptions,
        publisher: *mut *mut Publisher,
    ) -> *mut Error;
    pub fn rozen_publish(publisher: *mut Publisher, cdr: *const u8, size: usize) -> *mut Error;
    pub fn rozen_publish_slices(
        publisher: *mut Publisher,
        slices: *const Bytes,
        count: usize,
    ) -> *mut Error;
    pub fn rozen_wait_for_subscribers(
        publisher: *mut Publisher,
        count: usize,
        timeout: i64,
        reached: *mut bool,
    ) -> *mut Error;
    pub fn rozen_subscription_open(
        node: *mut Node,
        topic: *const c_char,
        r#type: *const Type,
        options: *const TopicOptions,
        subscription: *mut *mut Subscription,
    ) -> *mut Error;
    pub fn rozen_batch_new(capacity: usize, batch: *mut *mut Batch) -> *mut Error;
    pub fn rozen_take(
        subscription: *mut Subscription,
        timeout: i64,
        batch: *mut Batch,
    ) -> *mut Error;
    pub fn rozen_latest(subscription: *mut Subscription, batch: *mut Batch) -> *mut Error;
    pub fn rozen_when_sample(subscription: *mut Subscription, wake: Wake, user: User)
    -> *mut Error;
    pub fn rozen_statistics_get(
        subscription: *mut Subscription,
        statistics: *mut Statistics,
    ) -> *mut Error;
    pub fn rozen_service_open(
        node: *mut Node,
        name: *const c_char,
        r#type: *const Type,
        on_request: Option<unsafe extern "C" fn(*mut c_void, *const Payload, *mut Responder)>,
        user: User,
        service: *mut *mut Handle,
    ) -> *mut Error;
    pub fn rozen_respond(responder: *mut Responder, cdr: *const u8, size: usize) -> *mut Error;
    pub fn rozen_refuse(responder: *mut Responder, reason: *const c_char) -> *mut Error;
    pub fn rozen_client_open(
        node: *mut Node,
        name: *const c_char,
        r#type: *const Type,
        options: *const ClientOptions,
        client: *mut *mut Client,
    ) -> *mut Error;
    pub fn rozen_wait_for_service(
        client: *mut Client,
        timeout: i64,
        reached: *mut bool,
    ) -> *mut Error;
    pub fn rozen_call(
        client: *mut Client,
        cdr: *const u8,
        size: usize,
        timeout: i64,
        future: *mut *mut Future,
    ) -> *mut Error;
    pub fn rozen_future_wait(future: *mut Future, timeout: i64, ended: *mut bool) -> *mut Error;
    pub fn rozen_when_ended(future: *mut Future, wake: Wake, user: User) -> *mut Error;
    pub fn rozen_future_get(future: *mut Future, reply: *mut *mut Reply) -> *mut Error;
    pub fn rozen_action_server_open(
        node: *mut Node,
        name: *const c_char,
        r#type: *const Type,
        handlers: *const ActionHandlers,
        server: *mut *mut Handle,
    ) -> *mut Error;
    pub fn rozen_task_wait(task: *mut Task, timeout: i64, status: *mut c_int) -> *mut Error;
    pub fn rozen_task_feedback(task: *mut Task, cdr: *const u8, size: usize) -> *mut Error;
    pub fn rozen_task_end(
        task: *mut Task,
        status: c_int,
        cdr: *const u8,
        size: usize,
    ) -> *mut Error;
    pub fn rozen_action_client_open(
        node: *mut Node,
        name: *const c_char,
        r#type: *const Type,
        options: *const ClientOptions,
        client: *mut *mut ActionClient,
    ) -> *mut Error;
    pub fn rozen_wait_for_action(
        client: *mut ActionClient,
        timeout: i64,
        reached: *mut bool,
    ) -> *mut Error;
    pub fn rozen_goal_send(
        client: *mut ActionClient,
        cdr: *const u8,
        size: usize,
        on_feedback: Option<unsafe extern "C" fn(*mut c_void, *const Payload)>,
        user: User,
        goal: *mut *mut Goal,
    ) -> *mut Error;
    pub fn rozen_goal_attach(
        client: *mut ActionClient,
        id: *const u8,
        on_feedback: Option<unsafe extern "C" fn(*mut c_void, *const Payload)>,
        user: User,
        goal: *mut *mut Goal,
    ) -> *mut Error;
    pub fn rozen_goal_status_get(goal: *mut Goal, status: *mut c_int) -> *mut Error;
    pub fn rozen_goal_accepted(goal: *mut Goal, future: *mut *mut Future) -> *mut Error;
    pub fn rozen_goal_result(goal: *mut Goal, future: *mut *mut Future) -> *mut Error;
    pub fn rozen_goal_cancel(goal: *mut Goal, future: *mut *mut Future) -> *mut Error;
    pub fn rozen_cancel_all(client: *mut ActionClient, future: *mut *mut Future) -> *mut Error;
}
