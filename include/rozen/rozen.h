// rozen for C, and for bindings. Messages are CDR payloads; `rozen_to_json` and `rozen_from_json`
// read and make them.
//
// Errors     A call that can fail returns NULL, or a `rozen_error`, and then leaves its result
//            alone. A pointer may be NULL only where a comment says so; options always may.
// Ownership  What a call gives through its last argument, and each error, is yours: pass it to
//            `rozen_free`. Its strings and bytes last until then. What a callback is lent lasts
//            until it returns. No call keeps a pointer that you pass, except a `rozen_user`.
// Handles    A handle may be used from any thread, and freed in any order. Closing one closes all
//            that was made from it; using it afterwards gives `ROZEN_CLOSED`.
// Options    Zero is the default of every option.
// Time       In nanoseconds.

#ifndef ROZEN_ROZEN_H
#define ROZEN_ROZEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROZEN_RESULT __attribute__((warn_unused_result)) rozen_error*
#define ROZEN_FOREVER INT64_MAX

typedef enum rozen_status {
  ROZEN_INVALID_ARGUMENT = 1,
  ROZEN_BAD_DEFINITION,
  ROZEN_UNKNOWN_TYPE,
  ROZEN_TYPE_MISMATCH,
  ROZEN_BAD_PAYLOAD,
  ROZEN_BAD_VALUE,
  ROZEN_LIMIT_EXCEEDED,
  ROZEN_NO_ROUTER,
  ROZEN_TRANSPORT,  ///< Zenoh or the operating system refused, or memory ran out.
  ROZEN_TIMEOUT,
  ROZEN_NOT_FOUND,
  ROZEN_NO_SERVER,
  ROZEN_SERVER_LOST,
  ROZEN_REFUSED,
  ROZEN_UNKNOWN_GOAL,
  ROZEN_CLOSED,
} rozen_status;

typedef struct rozen_error {
  rozen_status status;
  const char* message;
} rozen_error;

/// Ends a handle and its waits, also while other threads use it. When it returns, no callback of
/// the handle's is running or will start; from that callback it returns at once. Takes NULL.
void rozen_close(void* handle);
/// Closes and frees anything that rozen gave you, which no other thread may be using. Takes NULL.
void rozen_free(void* object);

/// The first argument of your callbacks. `release`, unless NULL, runs exactly once and on any
/// thread, when no callback will come any more: also if the call that took this fails.
typedef struct rozen_user {
  void* data;
  void (*release)(void* data);
} rozen_user;

/// Called once, perhaps at once and on any thread. It must not block, or call into rozen.
typedef void rozen_wake(void* data);

typedef struct rozen_bytes {
  const uint8_t* data;
  size_t size;
} rozen_bytes;

/// One CDR payload, header included, in the slices in which it arrived. There is at least one.
typedef struct rozen_payload {
  const rozen_bytes* slices;
  size_t slice_count;
  size_t size;
} rozen_payload;

// Contexts and nodes

typedef struct rozen_context rozen_context;
typedef struct rozen_node rozen_node;
/// A timer, a service, an action server or a watch.
typedef struct rozen_handle rozen_handle;

typedef enum rozen_mode { ROZEN_MODE_AUTO, ROZEN_MODE_PEER, ROZEN_MODE_CLIENT } rozen_mode;

/// What is not set comes from `args`, then from the environment, as for the command line.
typedef struct rozen_context_options {
  const char* connect;     ///< Endpoints, with commas between.
  const char* distro;      ///< `humble`, `jazzy`, `kilted` or `lyrical`.
  const char* interfaces;  ///< Folders of definitions, with colons between.
  const char* key_format;  ///< `rmw_zenoh` or `ros2dds`.
  /// A command line after the program's name, read for `--ros-args`, `--connect` and the like.
  const char* const* args;
  size_t arg_count;
  uint32_t domain;
  bool has_domain;
  bool require_router;
  bool shared_memory;
  bool ignore_environment;
  /// In place of `rozen_spin`: each handle's callbacks run in order, on a thread of its own.
  bool threaded;
  rozen_mode mode;
} rozen_context_options;

/// If no router answers, it warns and joins when one appears.
ROZEN_RESULT rozen_context_open(const rozen_context_options* options, rozen_context** context);
/// Whether a router is linked. `rozen_when_changed` tells of a change.
ROZEN_RESULT rozen_connected(rozen_context* context, bool* connected);

/// Runs callbacks until the timeout, `rozen_stop` or close. With 0, those that are ready.
ROZEN_RESULT rozen_spin(rozen_context* context, int64_t timeout);
/// The same until SIGINT or SIGTERM, whose handlers are in place only during the call.
ROZEN_RESULT rozen_spin_until_signal(rozen_context* context);
/// Ends the current spin, or else the next.
ROZEN_RESULT rozen_stop(rozen_context* context);
/// Is readable when a spin has work. The context owns it.
ROZEN_RESULT rozen_descriptor(rozen_context* context, int* descriptor);

/// `name` may have a namespace, as in `/arm/driver`.
ROZEN_RESULT rozen_node_open(rozen_context* context, const char* name, rozen_node** node);
/// The node's time, which under `use_sim_time` is that of `/clock`.
ROZEN_RESULT rozen_now(rozen_node* node, int64_t* time);
/// To stderr and `/rosout`. The levels are 10, 20, 30, 40 and 50, from debug to fatal.
ROZEN_RESULT rozen_log(rozen_node* node, int level, const char* text);
/// By the node's time or, if `steady`, the machine's. Calls that were missed are not made up.
ROZEN_RESULT rozen_timer_open(rozen_node* node, int64_t period, bool steady,
                              void (*on_tick)(void* data), rozen_user user, rozen_handle** timer);

// The graph

typedef enum rozen_kind {
  ROZEN_NODE,
  ROZEN_PUBLISHER,
  ROZEN_SUBSCRIPTION,
  ROZEN_SERVICE,
  ROZEN_CLIENT,
  ROZEN_ACTION,
} rozen_kind;

/// A node has only `node`, and an action only `name` and `type`. The rest is empty.
typedef struct rozen_entity {
  rozen_kind kind;
  const char* node;
  const char* name;
  const char* type;
  const char* hash;
} rozen_entity;

typedef struct rozen_graph {
  const rozen_entity* entities;
  size_t count;
} rozen_graph;

/// Who is on the network now. That fills in the background, so wait for what you expect.
ROZEN_RESULT rozen_graph_get(rozen_context* context, rozen_graph** graph);
/// Wakes after the next change of the graph, a route or the router's link, or on close.
ROZEN_RESULT rozen_when_changed(rozen_context* context, rozen_wake* wake, rozen_user user);

// Parameters

typedef enum rozen_value_type {
  ROZEN_NOT_SET,
  ROZEN_BOOL,
  ROZEN_INTEGER,
  ROZEN_DOUBLE,
  ROZEN_STRING,
  ROZEN_BYTE_ARRAY,
  ROZEN_BOOL_ARRAY,
  ROZEN_INTEGER_ARRAY,
  ROZEN_DOUBLE_ARRAY,
  ROZEN_STRING_ARRAY,
} rozen_value_type;

/// The elements are `bool`, `int64_t`, `double`, `uint8_t` or, for strings, `rozen_bytes`. A value
/// that is no array has one. A string from rozen is also followed by a zero.
typedef struct rozen_value {
  rozen_value_type type;
  const void* elements;
  size_t count;
} rozen_value;

typedef struct rozen_parameters rozen_parameters;

typedef struct rozen_parameter_options {
  const char* description;
  /// The least and the most that it may be: an array of two, with the parameter's elements.
  rozen_value range;
  bool read_only;
} rozen_parameter_options;

/// The node's own if `owner` is NULL. Else those of that node, for whose reply each call waits.
ROZEN_RESULT rozen_parameters_open(rozen_node* node, const char* owner,
                                   rozen_parameters** parameters);
/// Gives the value in effect, which may be an override.
ROZEN_RESULT rozen_parameter_declare(rozen_parameters* own, const char* name,
                                     const rozen_value* standard,
                                     const rozen_parameter_options* options, rozen_value** value);
ROZEN_RESULT rozen_parameter_get(rozen_parameters* parameters, const char* name,
                                 rozen_value** value);
ROZEN_RESULT rozen_parameter_set(rozen_parameters* parameters, const char* name,
                                 const rozen_value* value);
ROZEN_RESULT rozen_parameter_names(rozen_parameters* parameters, rozen_value** names);
/// Calls back for each new value. For the node's own, that is on the thread that made the change.
ROZEN_RESULT rozen_parameters_watch(rozen_parameters* parameters,
                                    void (*on_change)(void* data, const char* name,
                                                      const rozen_value* value),
                                    rozen_user user, rozen_handle** watch);

// Types

/// Only rozen makes these.
typedef struct rozen_type {
  const char* name;
  const char* hash;
} rozen_type;

/// `pkg/msg/T`, `pkg/srv/T` or `pkg/action/T`, or a part such as `pkg/srv/T_Request`, as the
/// context's distro and folders have it.
ROZEN_RESULT rozen_type_find(rozen_context* context, const char* name, rozen_type** type);
/// The same names, for one package, or with NULL for all.
ROZEN_RESULT rozen_type_names(rozen_context* context, const char* package, rozen_value** names);
/// For generated code: from a concatenated definition, or with NULL Jazzy's standard type. An
/// endpoint converts the standard types in it to and from its context's distro.
ROZEN_RESULT rozen_type_parse(const char* name, const char* definition, rozen_type** type);
/// A type with no known layout, for passing payloads on.
ROZEN_RESULT rozen_type_announced(const char* name, const char* hash, rozen_type** type);
/// Waits for a `ROZEN_PUBLISHER`, `ROZEN_SERVICE` or `ROZEN_ACTION` of that name, and gives its
/// type. If that is not known here, its node is asked for the layout.
ROZEN_RESULT rozen_type_of(rozen_node* node, rozen_kind kind, const char* name, int64_t timeout,
                           rozen_type** type);
/// `request` or `response` of a service; `goal`, `result` or `feedback` of an action.
ROZEN_RESULT rozen_type_part(const rozen_type* whole, const char* part, rozen_type** type);

/// The text is followed by a zero.
ROZEN_RESULT rozen_to_json(const rozen_type* type, const rozen_payload* payload,
                           rozen_bytes** json);
/// Takes YAML too. Fields that are left out take their default.
ROZEN_RESULT rozen_from_json(const rozen_type* type, const char* json, rozen_bytes** cdr);

// Topics

typedef struct rozen_publisher rozen_publisher;
typedef struct rozen_subscription rozen_subscription;

/// All zero is ROS's default: reliable, volatile, and the last 10.
typedef struct rozen_qos {
  size_t depth;
  int64_t deadline;
  int64_t lifespan;
  int64_t lease;
  bool keep_all;
  bool best_effort;
  bool transient_local;
  bool manual_liveliness;  ///< Only publishing renews the lease.
} rozen_qos;

/// Whether to join the group to which a Lyrical publisher sends messages that hold buffers.
typedef enum rozen_buffer_group {
  ROZEN_BUFFER_GROUP_AUTO,  ///< If the type has a `uint8[]` at any depth, or no known layout.
  ROZEN_BUFFER_GROUP_CPU,
  ROZEN_BUFFER_GROUP_OFF,
} rozen_buffer_group;

typedef enum rozen_event_kind {
  ROZEN_MATCHED,
  ROZEN_INCOMPATIBLE_TYPE,
  ROZEN_INCOMPATIBLE_QOS,
  ROZEN_MESSAGE_LOST,
  ROZEN_DEADLINE_MISSED,
  ROZEN_LIVELINESS,
} rozen_event_kind;

typedef struct rozen_event {
  rozen_event_kind kind;
  int64_t count;  ///< How many are matched or alive now; for other kinds, the total so far.
  int64_t change;
  const char* detail;
} rozen_event;

typedef struct rozen_sample {
  rozen_payload payload;
  uint8_t publisher[16];
  int64_t sequence;  ///< From 1. It is 0 if the sender did not say.
  int64_t source_time;
  int64_t receive_time;
} rozen_sample;

typedef struct rozen_topic_options {
  rozen_qos qos;
  void (*on_event)(void* data, const rozen_event* event);
  rozen_user user;
  // For a subscription alone.
  /// Without it, the subscription is read with `rozen_take`.
  void (*on_sample)(void* data, const rozen_sample* sample);
  rozen_buffer_group buffer_group;
  bool ignore_local;
} rozen_topic_options;

ROZEN_RESULT rozen_publisher_open(rozen_node* node, const char* topic, const rozen_type* type,
                                  const rozen_topic_options* options, rozen_publisher** publisher);
/// Reliable keep-all waits up to 5 s for room, and then gives `ROZEN_TIMEOUT`. No other waits.
ROZEN_RESULT rozen_publish(rozen_publisher* publisher, const uint8_t* cdr, size_t size);
/// The same for a payload in pieces, so that a large array need not be copied into it first.
ROZEN_RESULT rozen_publish_slices(rozen_publisher* publisher, const rozen_bytes* slices,
                                  size_t count);
/// Whether `count` subscriptions would receive a message, by the end of the timeout.
ROZEN_RESULT rozen_wait_for_subscribers(rozen_publisher* publisher, size_t count, int64_t timeout,
                                        bool* reached);

ROZEN_RESULT rozen_subscription_open(rozen_node* node, const char* topic, const rozen_type* type,
                                     const rozen_topic_options* options,
                                     rozen_subscription** subscription);

/// Holds taken samples, without a copy, until it is filled again. For one thread at a time.
typedef struct rozen_batch {
  const rozen_sample* samples;
  size_t count;
} rozen_batch;

ROZEN_RESULT rozen_batch_new(size_t capacity, rozen_batch** batch);
/// Waits for a sample, and fills the batch with the oldest. On timeout its count is 0.
ROZEN_RESULT rozen_take(rozen_subscription* subscription, int64_t timeout, rozen_batch* batch);
/// Fills it with the newest sample so far, if any, again and again. Discards those that wait.
ROZEN_RESULT rozen_latest(rozen_subscription* subscription, rozen_batch* batch);
/// Wakes when a sample waits, or on close.
ROZEN_RESULT rozen_when_sample(rozen_subscription* subscription, rozen_wake* wake, rozen_user user);

typedef struct rozen_statistics {
  uint64_t received;
  uint64_t dropped;    ///< Pushed out of the queue.
  uint64_t lost;       ///< Never arrived.
  uint64_t expired;    ///< Outlived their lifespan.
  uint64_t malformed;  ///< Could not be converted from the distro's layout.
  uint64_t publishers;
} rozen_statistics;

ROZEN_RESULT rozen_statistics_get(rozen_subscription* subscription, rozen_statistics* statistics);

// Services

typedef struct rozen_client rozen_client;
/// Answers one request, once, at any time. Freeing it unused refuses the request.
typedef struct rozen_responder rozen_responder;
/// The end of a call. Freeing it does not take the request back.
typedef struct rozen_future rozen_future;

/// The responder is yours to free.
ROZEN_RESULT rozen_service_open(rozen_node* node, const char* name, const rozen_type* type,
                                void (*on_request)(void* data, const rozen_payload* request,
                                                   rozen_responder* responder),
                                rozen_user user, rozen_handle** service);
ROZEN_RESULT rozen_respond(rozen_responder* responder, const uint8_t* cdr, size_t size);
/// A rozen client gets `ROZEN_REFUSED` with the reason. A ROS client logs it, and gets no reply.
ROZEN_RESULT rozen_refuse(rozen_responder* responder, const char* reason);

typedef struct rozen_client_options {
  int64_t timeout;            ///< For a reply. By default 30 s.
  int64_t discovery_timeout;  ///< For a server to appear, within that. By default 2 s.
  // For an action's feedback.
  rozen_qos feedback_qos;
  rozen_buffer_group buffer_group;
} rozen_client_options;

ROZEN_RESULT rozen_client_open(rozen_node* node, const char* name, const rozen_type* type,
                               const rozen_client_options* options, rozen_client** client);
ROZEN_RESULT rozen_wait_for_service(rozen_client* client, int64_t timeout, bool* reached);
/// Never waits. A timeout of 0 is the client's.
ROZEN_RESULT rozen_call(rozen_client* client, const uint8_t* cdr, size_t size, int64_t timeout,
                        rozen_future** future);

typedef struct rozen_reply {
  rozen_payload payload;  ///< A response, or a goal's result.
  int code;               ///< See the call that gave the future.
} rozen_reply;

// A future ends with no spin.
ROZEN_RESULT rozen_future_wait(rozen_future* future, int64_t timeout, bool* ended);
ROZEN_RESULT rozen_when_ended(rozen_future* future, rozen_wake* wake, rozen_user user);
/// Waits for the end, and gives the reply or the call's error.
ROZEN_RESULT rozen_future_get(rozen_future* future, rozen_reply** reply);

// Actions

typedef struct rozen_action_client rozen_action_client;

typedef enum rozen_goal_status {
  ROZEN_GOAL_UNKNOWN,
  ROZEN_GOAL_ACCEPTED,
  ROZEN_GOAL_EXECUTING,
  ROZEN_GOAL_CANCELING,
  ROZEN_GOAL_SUCCEEDED,
  ROZEN_GOAL_CANCELED,
  ROZEN_GOAL_ABORTED,
} rozen_goal_status;

typedef enum rozen_cancel_code {
  ROZEN_CANCEL_ACCEPTED,
  ROZEN_CANCEL_REJECTED,
  ROZEN_CANCEL_UNKNOWN_GOAL,
  ROZEN_CANCEL_ALREADY_ENDED,
} rozen_cancel_code;

/// A goal that a server has accepted. Freeing it before its end aborts it.
typedef struct rozen_task {
  uint8_t id[16];
  rozen_payload goal;
} rozen_task;

typedef struct rozen_action_handlers {
  /// Hands the work to a thread or a timer. The task is yours to free.
  void (*on_accepted)(void* data, rozen_task* task);
  // Without these, every goal and every cancel is accepted.
  bool (*on_goal)(void* data, const rozen_payload* goal);
  bool (*on_cancel)(void* data, const uint8_t* id);
  rozen_user user;
} rozen_action_handlers;

/// Closing it aborts the goals that are left.
ROZEN_RESULT rozen_action_server_open(rozen_node* node, const char* name, const rozen_type* type,
                                      const rozen_action_handlers* handlers, rozen_handle** server);
/// Waits until the work is to stop, and gives the status: that is `ROZEN_GOAL_CANCELING` or later.
ROZEN_RESULT rozen_task_wait(rozen_task* task, int64_t timeout, rozen_goal_status* status);
ROZEN_RESULT rozen_task_feedback(rozen_task* task, const uint8_t* cdr, size_t size);
/// As succeeded, aborted or, once it is canceling, canceled. A NULL result has its defaults.
ROZEN_RESULT rozen_task_end(rozen_task* task, rozen_goal_status status, const uint8_t* cdr,
                            size_t size);

/// A goal that a client follows. Only a cancel cancels it: not freeing it, nor closing its client.
typedef struct rozen_goal {
  uint8_t id[16];
} rozen_goal;

typedef void rozen_on_feedback(void* data, const rozen_payload* feedback);

ROZEN_RESULT rozen_action_client_open(rozen_node* node, const char* name, const rozen_type* type,
                                      const rozen_client_options* options,
                                      rozen_action_client** client);
ROZEN_RESULT rozen_wait_for_action(rozen_action_client* client, int64_t timeout, bool* reached);
/// Never waits. `on_feedback` may be NULL. `user` is released after the goal's last feedback.
ROZEN_RESULT rozen_goal_send(rozen_action_client* client, const uint8_t* cdr, size_t size,
                             rozen_on_feedback* on_feedback, rozen_user user, rozen_goal** goal);
/// Follows a goal that anyone sent, by its 16 bytes.
ROZEN_RESULT rozen_goal_attach(rozen_action_client* client, const uint8_t* id,
                               rozen_on_feedback* on_feedback, rozen_user user, rozen_goal** goal);
/// The latest that the server has told.
ROZEN_RESULT rozen_goal_status_get(rozen_goal* goal, rozen_goal_status* status);
/// The reply's code is 1 if the server took the goal, else 0.
ROZEN_RESULT rozen_goal_accepted(rozen_goal* goal, rozen_future** future);
/// The reply's code is the final `rozen_goal_status`. It has no timeout, and ends with
/// `ROZEN_REFUSED` for a rejected goal, `ROZEN_SERVER_LOST` or `ROZEN_UNKNOWN_GOAL`.
ROZEN_RESULT rozen_goal_result(rozen_goal* goal, rozen_future** future);
/// For these two, the reply's code is a `rozen_cancel_code`.
ROZEN_RESULT rozen_goal_cancel(rozen_goal* goal, rozen_future** future);
/// Every client's goals.
ROZEN_RESULT rozen_cancel_all(rozen_action_client* client, rozen_future** future);

#ifdef __cplusplus
}
#endif

#endif
