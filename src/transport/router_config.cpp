#include "transport/router_config.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "transport/address.hpp"
#include "transport/tls.hpp"

namespace rozen::transport {

Config router_config(const RouterOptions& options) {
  Config config(Role::Router, options.use_environment, options.config);
  config.set("mode", R"("router")");
  if (!options.listen.empty()) config.set_endpoints("listen/endpoints", options.listen);
  if (!options.connect.empty()) config.set_endpoints("connect/endpoints", options.connect);
  configure_tls(config, options.tls);

  const auto listeners = config.strings("listen/endpoints", "router");
  const auto others = config.strings("connect/endpoints", "router");
  const TlsFiles inherited = options.use_environment ? tls_from_environment() : TlsFiles{};
  const bool has_tls = options.tls != TlsFiles{} || inherited != TlsFiles{};
  // Its own certificate then comes from elsewhere, such as the file.
  const auto is_only_authority = [](const TlsFiles& files) {
    return !files.authority.empty() && files.certificate.empty();
  };
  if ((is_only_authority(options.tls) || is_only_authority(inherited)) &&
      std::ranges::any_of(listeners, is_encrypted)) {
    config.set(mutual_tls_key, "true");
  }
  for (const auto* endpoints : {&listeners, &others}) {
    for (const std::string& endpoint : *endpoints) {
      if (!has_tls || is_encrypted(endpoint) || is_local(endpoint)) continue;
      fail(ErrorCode::InvalidArgument,
           "TLS files are given, but {} would go without them: write tls/HOST:PORT", endpoint);
    }
  }
  return config;
}

}  // namespace rozen::transport
