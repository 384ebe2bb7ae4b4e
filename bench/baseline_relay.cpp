// A plain relay on zenoh-c, which shares no code with rozen. It puts each sample of the speed roles
// on the other side's key from within its callback, with no copy, queue, check or count. It passes
// on the tokens of their subscriptions, for which publishers wait.

#include <unistd.h>
#include <zenoh.h>

#include <map>
#include <mutex>
#include <stdexcept>
#include <string>

#include "arguments.hpp"

namespace {

void check(z_result_t result) {
  if (result != Z_OK) throw std::runtime_error("Zenoh failed");
}

z_view_keyexpr_t key_of(const std::string& text) {
  z_view_keyexpr_t key;
  check(z_view_keyexpr_from_str(&key, text.c_str()));
  return key;
}

struct Side {
  Side(const std::string& router, std::string type_hash) : hash(std::move(type_hash)) {
    // With the send queues and waits that suit it best, which are rozen's.
    const std::string settings = R"({
      mode: "client",
      connect: {endpoints: [")" + router +
                                 R"("]},
      scouting: {multicast: {enabled: false}},
      transport: {
        link: {tx: {queue: {
          size: {data: 16, data_low: 16},
          congestion_control: {
            block: {wait_before_close: 60000000},
            drop: {wait_before_drop: 50000, max_wait_before_drop_fragments: 500000},
          },
        }}},
        shared_memory: {enabled: false},
      },
    })";
    z_owned_config_t config;
    check(zc_config_from_str(&config, settings.c_str()));
    check(z_open(&session, z_move(config), nullptr));
  }

  const std::string hash;
  z_owned_session_t session{};
};

/// Lives until the process ends.
class Route {
 public:
  Route(const std::string& topic, const std::string& type, const Side& from, const Side& to,
        z_congestion_control_t congestion)
      : from_(from), to_(to) {
    const std::string key = "0/" + topic + "/" + type + "/";
    const std::string source = key + from.hash;
    const std::string target = key + to.hash;
    z_publisher_options_t options;
    z_publisher_options_default(&options);
    options.congestion_control = congestion;
    const auto target_key = key_of(target);
    check(z_declare_publisher(z_loan(to.session), &publisher_, z_loan(target_key), &options));

    z_owned_closure_sample_t closure;
    z_closure(&closure, on_sample, nullptr, this);
    const auto source_key = key_of(source);
    check(z_declare_background_subscriber(z_loan(from.session), z_loan(source_key), z_move(closure),
                                          nullptr));
    const std::string tokens = "@ros2_lv/0/*/*/*/MS/*/*/*/%" + topic + "/**";
    const auto pattern = key_of(tokens);
    z_closure(&closure, on_token, nullptr, this);
    z_liveliness_subscriber_options_t with_history{.history = true};
    check(z_liveliness_declare_background_subscriber(z_loan(to.session), z_loan(pattern),
                                                     z_move(closure), &with_history));
  }

 private:
  static void on_sample(z_loaned_sample_t* sample, void* self) {
    z_owned_bytes_t payload;
    z_owned_bytes_t attachment;
    z_bytes_clone(&payload, z_sample_payload(sample));
    z_bytes_clone(&attachment, z_sample_attachment(sample));
    z_publisher_put_options_t options;
    z_publisher_put_options_default(&options);
    options.attachment = z_move(attachment);
    z_publisher_put(z_loan(static_cast<Route*>(self)->publisher_), z_move(payload), &options);
  }

  static void on_token(z_loaned_sample_t* sample, void* self) {
    auto& route = *static_cast<Route*>(self);
    z_view_string_t text;
    z_keyexpr_as_view_string(z_sample_keyexpr(sample), &text);
    std::string token(z_string_data(z_loan(text)), z_string_len(z_loan(text)));
    token.replace(token.find(route.to_.hash), route.to_.hash.size(), route.from_.hash);
    const std::lock_guard lock(route.mutex_);
    if (z_sample_kind(sample) != Z_SAMPLE_KIND_PUT || route.tokens_.contains(token)) return;
    const auto key = key_of(token);
    z_liveliness_declare_token(z_loan(route.from_.session), &route.tokens_[token], z_loan(key),
                               nullptr);
  }

  const Side& from_;
  const Side& to_;
  z_owned_publisher_t publisher_{};
  std::mutex mutex_;
  std::map<std::string, z_owned_liveliness_token_t> tokens_;
};

}  // namespace

int main(int argc, char** argv) {
  return peers::run_program(argc, argv, [](const peers::Arguments& arguments) {
    const Side humble(arguments.text("humble"), "TypeHashNotSupported");
    const Side modern(arguments.text("modern"), arguments.text("hash"));
    const std::string type = arguments.text("type");
    Route ping("ping", type, modern, humble, Z_CONGESTION_CONTROL_DROP);
    Route pong("pong", type, humble, modern, Z_CONGESTION_CONTROL_DROP);
    Route flood("flood", type, humble, modern, Z_CONGESTION_CONTROL_BLOCK);
    std::puts("ready");
    pause();
  });
}
