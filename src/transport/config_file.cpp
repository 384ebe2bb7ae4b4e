#include "transport/config_file.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "rozen/limits.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::transport {
namespace {

using nlohmann::json;

constexpr std::size_t most_bytes = std::size_t{16} << 20;
constexpr std::string_view byte_order_mark = "\uFEFF";

/// Zenoh's parser takes stack for each level. Brackets in comments and strings count too.
bool nests_too_deeply(std::string_view text) {
  std::size_t depth = 0;
  for (const char letter : text) {
    if ((letter == '[' || letter == '{') && ++depth > Limits{}.value_nesting) return true;
    if ((letter == ']' || letter == '}') && depth > 0) --depth;
  }
  return false;
}

/// Zenoh's `metadata` takes any JSON5 and gives it back as JSON.
std::optional<json> parse_json5(const std::string& text) {
  Owned<z_owned_config_t> scratch;
  Owned<z_owned_string_t> plain;
  z_config_default(scratch.out());
  if (zc_config_insert_json5(scratch.loan_mut(), "metadata", text.c_str()) != Z_OK ||
      zc_config_get_from_str(scratch.loan(), "metadata", plain.out()) != Z_OK) {
    return std::nullopt;
  }
  return json::parse(view(plain.loan()));
}

json* find(json& tree, const char* pointer) {
  const json::json_pointer place(pointer);
  return tree.contains(place) && tree[place].is_object() ? &tree[place] : nullptr;
}

/// Respells the settings that Zenoh 1.0 changed.
void modernize(json& tree) {
  for (const char* pointer : {"/scouting/multicast/autoconnect", "/scouting/gossip/autoconnect"}) {
    json* modes = find(tree, pointer);
    if (modes == nullptr) continue;
    for (json& targets : *modes) {
      if (!targets.is_string()) continue;
      const std::string names = std::exchange(targets, json::array());
      if (!names.empty()) targets = split(names, '|');
    }
  }
  if (json* queue = find(tree, "/transport/link/tx/queue")) queue->erase("backoff");
  constexpr std::array<std::pair<const char*, const char*>, 6> renamed{
      {{"server_private_key", "listen_private_key"},
       {"server_certificate", "listen_certificate"},
       {"client_auth", "enable_mtls"},
       {"client_private_key", "connect_private_key"},
       {"client_certificate", "connect_certificate"},
       {"server_name_verification", "verify_name_on_connect"}}};
  json* tls = find(tree, "/transport/link/tls");
  for (const auto& [old_name, name] : renamed) {
    if (tls == nullptr || !tls->contains(old_name) || tls->contains(name)) continue;
    (*tls)[name] = tls->at(old_name);
    tls->erase(old_name);
  }
}

void list_keys(const json& tree, const std::string& prefix, std::set<std::string>& keys) {
  if (!tree.is_object()) return;
  for (const auto& [name, value] : tree.items()) {
    if (!value.is_null()) keys.insert(prefix + name);
    list_keys(value, prefix + name + "/", keys);
  }
}

/// On one line, without the parser's drawing of the place.
std::string syntax_error(const std::string& reason) {
  const std::size_t place = reason.find("--> ");
  const std::size_t cause = reason.rfind("= ");
  if (place == std::string::npos || cause == std::string::npos) return reason;
  return formatted("it is not JSON5 at or after line {}: {}",
                   split(std::string_view(reason).substr(place + 4), ':').front(),
                   reason.substr(cause + 2));
}

/// The innermost setting that Zenoh turns down, which its own message does not name.
std::string refused_key(const json& tree, const std::string& prefix) {
  if (!tree.is_object()) return "";
  for (const auto& [name, value] : tree.items()) {
    Owned<z_owned_config_t> scratch;
    z_config_default(scratch.out());
    std::string key = prefix + name;
    if (zc_config_insert_json5(scratch.loan_mut(), key.c_str(), value.dump().c_str()) == Z_OK)
      continue;
    const std::string inner = refused_key(value, key + "/");
    return inner.empty() ? key : inner;
  }
  return "";
}

}  // namespace

ConfigFile::ConfigFile() { z_config_default(config_.out()); }

ConfigFile::ConfigFile(const std::string& path, std::string origin)
    : origin_(std::move(origin)), is_yaml_(path.ends_with(".yaml") || path.ends_with(".yml")) {
  initialize_zenoh();
  std::string text;
  try {
    text = read_up_to(path, most_bytes, ErrorCode::InvalidArgument);
  } catch (const Error& error) {
    if (origin_ == path) throw;
    refuse(error.what());
  }
  if (text.size() > most_bytes) refuse(formatted("it is larger than {} bytes", most_bytes));
  if (text.contains('\0')) refuse("it has NUL bytes, as UTF-16 does: save it as UTF-8");
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (trim(text).empty()) refuse("it is empty");
  if (nests_too_deeply(text))
    refuse(formatted("it nests deeper than {} levels", Limits{}.value_nesting));
  if (!is_yaml_) {
    read_json5(valid_utf8(text));
  } else if (zc_config_from_file(config_.out(), path.c_str()) != Z_OK) {
    refuse(last_error());
  }
}

void ConfigFile::read_json5(const std::string& text) {
  std::optional<json> tree = parse_json5(text);
  const bool is_taken = zc_config_from_str(config_.out(), text.c_str()) == Z_OK;
  const std::string reason = is_taken ? "" : last_error();
  if (!tree) refuse(syntax_error(reason));
  list_keys(*tree, "", stated_);
  if (is_taken) return;
  const json original = *tree;
  modernize(*tree);
  if (zc_config_from_str(config_.out(), tree->dump().c_str()) != Z_OK) {
    const std::string cause = last_error();
    const std::string key = refused_key(*tree, "");
    refuse(key.empty() ? cause : formatted("at {}: {}", key, cause));
  }
  // As for a key that comes twice.
  if (*tree == original) refuse(reason);
  warn("{} is written for a Zenoh before 1.0. rozen reads it, but ROS 2 would not", origin_);
}

bool ConfigFile::states(const std::string& key) const {
  if (is_yaml_) refuse("write it in JSON5, or name it in ZENOH_ROUTER_CONFIG_URI");
  return stated_.contains(key);
}

void ConfigFile::refuse(std::string_view reason) const {
  fail(ErrorCode::InvalidArgument, "cannot use {}: {}", origin_, reason);
}

}  // namespace rozen::transport
