#include "transport/config_text.hpp"

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/connection.hpp"
#include "transport/router_config.hpp"
#include "transport/tls.hpp"

namespace rozen::transport {

std::string router_config_text(const RouterOptions& options, const Settings& more) {
  Config config = router_config(options);
  for (const auto& [key, value] : more) config.set(key.c_str(), value);
  return config.text();
}

std::string client_config_text(const std::vector<std::string>& connect, const TlsFiles& tls) {
  Config config(Role::Session, false);
  config.set("mode", R"("client")");
  config.set("listen/endpoints", "[]");
  if (!connect.empty()) config.set_endpoints("connect/endpoints", connect);
  configure_tls(config, tls);
  return config.text();
}

std::string read_config(const std::string& path, const std::vector<std::string>& keys) {
  const Config file(path);
  // Zenoh reads the rules only as a session opens. The rest may name another machine's files.
  Config trial = Config(Role::Session, false).isolated();
  trial.set("access_control", file.get("access_control"));
  auto session = trial.open();
  if (!session) fail(ErrorCode::InvalidArgument, "cannot use {}: {}", path, last_error());
  close_session(std::move(session));

  std::vector<std::string> members;
  members.reserve(keys.size());
  for (const std::string& key : keys)
    members.push_back(formatted(R"("{}":{})", key, file.get(key.c_str())));
  return formatted("{{{}}}", join(members, ","));
}

}  // namespace rozen::transport
