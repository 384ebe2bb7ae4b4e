// The baseline: the speed roles on plain zenoh-c, with its default runtime, ROS's session settings,
// a 33-byte attachment, one copy in and one out, and a condition variable between Zenoh's thread
// and the user's. It serializes nothing, and shares no code with rozen. `ZENOH_CONNECT` is the
// router.

#include <zenoh.h>

#include <array>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "speed_roles.hpp"

namespace {

/// Bytes that begin with the message's number. Allocating them does not zero them.
class Blob {
 public:
  explicit Blob(std::size_t size)
      : size_(size), words_(std::make_unique_for_overwrite<Words>(size / sizeof(std::int32_t))) {}
  Blob(const Blob& other) : Blob(other.size_) { std::copy_n(other.bytes(), size_, bytes()); }
  Blob(Blob&&) noexcept = default;

  std::size_t size() const { return size_; }
  std::uint8_t* bytes() const { return reinterpret_cast<std::uint8_t*>(words_.get()); }
  std::int32_t& number() const { return words_[0]; }

 private:
  using Words = std::int32_t[];
  std::size_t size_;
  std::unique_ptr<Words> words_;
};

}  // namespace

template <>
struct peers::Probe<Blob> {
  static Blob of_size(std::size_t bytes) {
    Blob blob(bytes);
    std::fill_n(blob.bytes(), bytes, 1);
    return blob;
  }
  static std::int32_t& number(const Blob& blob) { return blob.number(); }
};

namespace {

using peers::Delivery;

void check(z_result_t result, const char* action) {
  if (result != Z_OK) throw std::runtime_error(std::string("Zenoh failed to ") + action);
}

/// Drops a Zenoh object at the end of its scope.
template <class T>
struct Drop {
  void operator()(T* object) const {
    z_drop(z_move(*object));
    delete object;
  }
};
template <class T>
using Owned = std::unique_ptr<T, Drop<T>>;

template <class T>
Owned<T> make_owned() {
  Owned<T> object(new T);
  z_internal_null(object.get());
  return object;
}

Owned<z_owned_session_t> open_session() {
  const char* router = std::getenv("ZENOH_CONNECT");
  if (router == nullptr) throw std::runtime_error("ZENOH_CONNECT must name the router");
  const std::string settings = R"({
    mode: "peer",
    connect: {endpoints: [")" + std::string(router) +
                               R"("]},
    listen: {endpoints: ["tcp/127.0.0.1:0"]},
    scouting: {
      multicast: {enabled: false},
      gossip: {
        target: {peer: ["router"]},
        autoconnect_strategy: {peer: {to_router: "always", to_peer: "greater-zid"}},
      },
    },
    timestamping: {enabled: true},
    transport: {
      link: {tx: {
        lease: 60000,
        keep_alive: 2,
        queue: {congestion_control: {
          block: {wait_before_close: 60000000},
          drop: {wait_before_drop: 50000, max_wait_before_drop_fragments: 500000},
        }},
      }},
      shared_memory: {enabled: false},
    },
  })";
  z_owned_config_t config;
  check(zc_config_from_str(&config, settings.c_str()), "read the settings");
  auto session = make_owned<z_owned_session_t>();
  check(z_open(session.get(), z_move(config), nullptr), "open a session");
  return session;
}

z_view_keyexpr_t key_of(const std::string& topic) {
  z_view_keyexpr_t key;
  check(z_view_keyexpr_from_str(&key, topic.c_str()), "read a key");
  return key;
}

struct Echo {
  using Request = Blob;
  using Response = Blob;
};

Blob blob_of(const z_loaned_bytes_t* payload) {
  Blob blob(z_bytes_len(payload));
  z_bytes_reader_t reader = z_bytes_get_reader(payload);
  z_bytes_reader_read(&reader, blob.bytes(), blob.size());
  return blob;
}

/// The two parts of a message, for Zenoh to take.
struct Parts {
  z_owned_bytes_t payload;
  z_owned_bytes_t attachment;

  explicit Parts(const Blob& blob) {
    static constexpr std::array<std::uint8_t, 33> attachment_bytes{};
    z_bytes_copy_from_buf(&payload, blob.bytes(), blob.size());
    z_bytes_copy_from_buf(&attachment, attachment_bytes.data(), attachment_bytes.size());
  }
};

struct Publisher {
  Owned<z_owned_publisher_t> inner = make_owned<z_owned_publisher_t>();

  void publish(const Blob& blob) const {
    Parts parts(blob);
    z_publisher_put_options_t options;
    z_publisher_put_options_default(&options);
    options.attachment = z_move(parts.attachment);
    check(z_publisher_put(z_loan(*inner), z_move(parts.payload), &options), "put");
  }
};

/// Has one endpoint that receives and one that sends at most, as the roles do.
class BaselineStack {
 public:
  template <class T>
  Publisher publisher(const std::string& topic, Delivery delivery) {
    z_publisher_options_t options;
    z_publisher_options_default(&options);
    options.congestion_control =
        delivery == Delivery::KeepAll ? Z_CONGESTION_CONTROL_BLOCK : Z_CONGESTION_CONTROL_DROP;
    Publisher publisher;
    const auto key = key_of(topic);
    check(z_declare_publisher(z_loan(*session_), publisher.inner.get(), z_loan(key), &options),
          "declare a publisher");
    return publisher;
  }

  template <class T>
  Owned<z_owned_subscriber_t> subscribe(const std::string& topic, Delivery /*delivery*/,
                                        std::function<void(const Blob&)> callback) {
    callback_ = std::move(callback);
    z_owned_closure_sample_t closure;
    z_closure(&closure, on_sample, nullptr, this);
    auto subscriber = make_owned<z_owned_subscriber_t>();
    const auto key = key_of(topic);
    check(z_declare_subscriber(z_loan(*session_), subscriber.get(), z_loan(key), z_move(closure),
                               nullptr),
          "declare a subscriber");
    return subscriber;
  }

  template <class S>
  Owned<z_owned_queryable_t> serve(const std::string& name, auto handler) {
    callback_ = [this, handler](const Blob& request) {
      const auto query = std::move(query_);
      Parts parts(handler(request));
      z_query_reply_options_t options;
      z_query_reply_options_default(&options);
      options.attachment = z_move(parts.attachment);
      check(z_query_reply(z_loan(*query), z_query_keyexpr(z_loan(*query)), z_move(parts.payload),
                          &options),
            "reply");
    };
    z_owned_closure_query_t closure;
    z_closure(&closure, on_query, nullptr, this);
    z_queryable_options_t options;
    z_queryable_options_default(&options);
    options.complete = true;
    auto queryable = make_owned<z_owned_queryable_t>();
    const auto key = key_of(name);
    check(z_declare_queryable(z_loan(*session_), queryable.get(), z_loan(key), z_move(closure),
                              &options),
          "declare a queryable");
    return queryable;
  }

  template <class S>
  Owned<z_owned_querier_t> client(const std::string& name) {
    z_querier_options_t options;
    z_querier_options_default(&options);
    options.target = Z_QUERY_TARGET_ALL_COMPLETE;
    options.consolidation = z_query_consolidation_none();
    auto querier = make_owned<z_owned_querier_t>();
    const auto key = key_of(name);
    check(z_declare_querier(z_loan(*session_), querier.get(), z_loan(key), &options),
          "declare a querier");
    wait_for_match(z_querier_declare_matching_listener, z_loan(*querier));
    return querier;
  }

  void call_while(const Owned<z_owned_querier_t>& querier, const Blob& request, auto again) {
    const auto send = [&] {
      Parts parts(request);
      z_querier_get_options_t options;
      z_querier_get_options_default(&options);
      options.payload = z_move(parts.payload);
      options.attachment = z_move(parts.attachment);
      z_owned_closure_reply_t closure;
      z_closure(&closure, on_reply, nullptr, this);
      check(z_querier_get(z_loan(*querier), "", z_move(closure), &options), "query");
    };
    bool finished = false;
    callback_ = [&](const Blob& response) {
      finished = !again(response);
      if (!finished) send();
    };
    send();
    spin_until([&] { return finished; });
  }

  /// Zenoh only tells whether there is one, and the speed roles ask for no more.
  void wait_for_subscribers(const Publisher& publisher, std::size_t /*count*/) {
    wait_for_match(z_publisher_declare_matching_listener, z_loan(*publisher.inner));
  }

  void spin_until(const auto& done) {
    while (!done()) {
      if (taken_.empty()) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !arrived_.empty(); });
        taken_.swap(arrived_);
      }
      callback_(taken_.front());
      taken_.pop_front();
    }
  }

  void idle() {
    spin_until([] { return false; });
  }

 private:
  void wait_for_match(auto declare_listener, const auto* endpoint) {
    z_owned_closure_matching_status_t closure;
    z_closure(&closure, on_matching, nullptr, this);
    const auto listener = make_owned<z_owned_matching_listener_t>();
    check(declare_listener(endpoint, listener.get(), z_move(closure)), "watch for a match");
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return matched_; });
  }

  void arrive(const z_loaned_bytes_t* payload) {
    Blob blob = blob_of(payload);
    change([&] { arrived_.push_back(std::move(blob)); });
  }

  static void on_sample(z_loaned_sample_t* sample, void* self) {
    static_cast<BaselineStack*>(self)->arrive(z_sample_payload(sample));
  }

  static void on_reply(z_loaned_reply_t* reply, void* self) {
    if (z_reply_is_ok(reply))
      static_cast<BaselineStack*>(self)->arrive(z_sample_payload(z_reply_ok(reply)));
  }

  static void on_query(z_loaned_query_t* query, void* self) {
    auto& stack = *static_cast<BaselineStack*>(self);
    stack.query_ = make_owned<z_owned_query_t>();
    z_query_clone(stack.query_.get(), query);
    stack.arrive(z_query_payload(query));
  }

  static void on_matching(const z_matching_status_t* status, void* self) {
    auto& stack = *static_cast<BaselineStack*>(self);
    stack.change([&] { stack.matched_ = status->matching; });
  }

  void change(const auto& edit) {
    {
      const std::lock_guard lock(mutex_);
      edit();
    }
    changed_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool matched_ = false;
  std::deque<Blob> arrived_;
  std::deque<Blob> taken_;
  Owned<z_owned_query_t> query_;  // The roles make one call at a time.
  std::function<void(const Blob&)> callback_;
  Owned<z_owned_session_t> session_ = open_session();  // Last, so that it closes first.
};

}  // namespace

int main(int argc, char** argv) {
  return peers::run_node(argc, argv, [](const peers::Arguments& arguments) {
    BaselineStack stack;
    if (arguments.text("kind") == "echo")
      return peers::play_service_speed_role<Echo>(stack, arguments);
    peers::play_speed_role<Blob>(stack, arguments);
  });
}
