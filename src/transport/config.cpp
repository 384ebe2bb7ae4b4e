#include "transport/config.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"
#include "transport/config_file.hpp"
#include "transport/tls.hpp"

namespace rozen::transport {
namespace {

using nlohmann::json;

struct Setting {
  const char* key;
  const char* session;
  const char* router = session;
};

constexpr std::array defaults{
    // As rmw_zenoh has them.
    Setting{"mode", R"("peer")", R"("router")"},
    Setting{"connect/endpoints", R"(["tcp/localhost:7447"])", "[]"},
    Setting{"scouting/multicast/enabled", "false"},
    Setting{"scouting/gossip/target", R"({router: ["router", "peer"], peer: ["router"]})"},
    Setting{"scouting/gossip/autoconnect_strategy",
            R"({peer: {to_router: "always", to_peer: "greater-zid"}})", R"("always")"},
    Setting{"timestamping/enabled", "true"},
    Setting{"queries_default_timeout", "600000"},
    Setting{"routing/router/peers_failover_brokering", "true", "false"},
    Setting{"transport/unicast/open_timeout", "60000"},
    Setting{"transport/unicast/accept_timeout", "60000"},
    Setting{"transport/unicast/accept_pending", "10000"},
    Setting{"transport/unicast/max_sessions", "10000"},
    Setting{"transport/link/tx/lease", "60000"},
    Setting{"transport/link/tx/keep_alive", "2"},
    Setting{"transport/link/tx/queue/congestion_control/block/wait_before_close", "60000000",
            "5000000"},
    Setting{"transport/shared_memory/enabled", "false"},
    Setting{"transport/shared_memory/transport_optimization/pool_size", "50331648"},
    Setting{"transport/shared_memory/transport_optimization/message_size_threshold", "512"},
    Setting{"adminspace/enabled", "true"},
    Setting{"adminspace/permissions", "{read: true, write: false}"},
    // rmw_zenohd listens on every interface. Opening a robot to its network should be a choice.
    Setting{"listen/endpoints", R"(["tcp/localhost:0"])", R"(["tcp/127.0.0.1:7447"])"},
    // A router always sleeps this long at its start; for a peer it is only a cap.
    Setting{"scouting/delay", "500", "0"},
    // Zenoh's 1 to 4 s keep a robot blind for that long after its router restarts.
    Setting{"connect/retry",
            "{period_init_ms: 100, period_max_ms: 500, period_increase_factor: 2}"},
    // With two batches in a lane that has large messages, its threads take turns for every 48 KiB.
    Setting{"transport/link/tx/queue/size/data_low", "16"},
    Setting{"transport/link/tx/queue/size/data", "16"},
    // With Zenoh's 1 ms and 50 ms, a burst loses messages on a healthy link.
    Setting{"transport/link/tx/queue/congestion_control/drop",
            "{wait_before_drop: 50000, max_wait_before_drop_fragments: 500000}"},
};

json for_mode(const std::string& text, const char* mode) {
  const json value = json::parse(text);
  return value.is_object() ? value.value(mode, json()) : value;
}

void drop_nulls(nlohmann::ordered_json& value) {
  if (!value.is_structured()) return;
  for (auto member = value.begin(); member != value.end();) {
    drop_nulls(*member);
    member = member->is_null() ? value.erase(member) : std::next(member);
  }
}

}  // namespace

Config::Config(Role role, bool use_environment, const std::string& file) {
  initialize_zenoh();
  const char* variable =
      role == Role::Router ? "ZENOH_ROUTER_CONFIG_URI" : "ZENOH_SESSION_CONFIG_URI";
  const std::string replacement = use_environment && file.empty() ? environment(variable) : "";
  if (replacement.empty()) {
    ConfigFile own = file.empty() ? ConfigFile() : ConfigFile(file, file);
    config_ = own.take();
    for (const Setting& setting : defaults) {
      if (!own.states(setting.key))
        set(setting.key, role == Role::Router ? setting.router : setting.session);
    }
  } else {
    config_ = ConfigFile(replacement, formatted("{}={}", variable, replacement)).take();
  }
  fixes_mode_ = !replacement.empty();
  if (!use_environment) return;
  configure_tls(*this, tls_from_environment());
  apply_overrides(environment("ZENOH_CONFIG_OVERRIDE"));
}

Config::Config(const std::string& file) : config_(ConfigFile(file, file).take()) {}

Config::Config(const Config& other) : stated_(other.stated_), fixes_mode_(other.fixes_mode_) {
  z_config_clone(config_.out(), other.config_.loan());
}

void Config::apply_overrides(std::string_view overrides) {
  for (const std::string_view pair : split(overrides, ';')) {
    if (trim(pair).empty()) continue;
    const std::size_t equals = pair.find('=');
    const std::string key(trim(pair.substr(0, equals)));
    try {
      if (equals == std::string_view::npos) fail(ErrorCode::InvalidArgument, "it has no '='");
      set(key.c_str(), std::string(pair.substr(equals + 1)));
      fixes_mode_ = fixes_mode_ || key == "mode" || key == "listen" || key == "listen/endpoints";
    } catch (const Error& error) {
      warn("ignoring '{}' in ZENOH_CONFIG_OVERRIDE: {}", pair, error.what());
    }
  }
}

void Config::set(const char* key, const std::string& json) {
  if (zc_config_insert_json5(config_.loan_mut(), key, json.c_str()) != Z_OK) {
    fail(ErrorCode::InvalidArgument, "{}", last_error());
  }
  stated_.emplace_back(key);
}

void Config::set_endpoints(const char* key, const std::vector<std::string>& endpoints) {
  json list = json::array();
  for (const std::string& endpoint : endpoints) list.push_back(normalize_endpoint(endpoint));
  set(key, list.dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string Config::get(const char* key) const {
  Owned<z_owned_string_t> value;
  check(zc_config_get_from_str(config_.loan(), key, value.out()), "read the setting", key);
  return std::string(view(value.loan()));
}

std::string Config::text() const {
  using nlohmann::ordered_json;
  ordered_json all;
  for (const std::string& key : stated_)
    all[ordered_json::json_pointer("/" + key)] = ordered_json::parse(get(key.c_str()));
  drop_nulls(all);
  return all.dump(2);
}

std::vector<std::string> Config::strings(const char* key, const char* mode) const {
  const json value = for_mode(get(key), mode);
  return value.is_array() ? value.get<std::vector<std::string>>() : std::vector<std::string>();
}

std::optional<std::int64_t> Config::integer(const char* key, const char* mode) const {
  const json value = for_mode(get(key), mode);
  return value.is_number() ? std::optional(value.get<std::int64_t>()) : std::nullopt;
}

std::optional<std::string> Config::string(const char* key) const {
  const json value = json::parse(get(key));
  return value.is_string() ? std::optional(value.get<std::string>()) : std::nullopt;
}

bool Config::is_true(const char* key) const { return get(key) == "true"; }

SharedSession Config::open() const {
  Config copy(*this);
  auto session = std::make_shared<Owned<z_owned_session_t>>();
  return z_open(session->out(), copy.config_.move(), nullptr) == Z_OK ? session : nullptr;
}

Config Config::isolated() const {
  Config copy(*this);
  copy.set("id", "null");
  copy.set("mode", R"("peer")");
  copy.set("listen", "{endpoints: []}");
  copy.set("connect", "{endpoints: []}");
  copy.set("scouting", "{delay: 0, multicast: {enabled: false}, gossip: {enabled: false}}");
  copy.set("transport/shared_memory/enabled", "false");
  return copy;
}

}  // namespace rozen::transport
