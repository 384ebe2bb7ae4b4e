#include "transport/address.hpp"

#include <algorithm>
#include <array>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::transport {

std::string normalize_endpoint(std::string_view endpoint) {
  endpoint = trim(endpoint);
  if (endpoint.find('/') != std::string_view::npos) return std::string(endpoint);
  if (!endpoint.starts_with('[') && std::ranges::count(endpoint, ':') > 1) {
    return formatted("tcp/[{}]:7447", endpoint);
  }
  const std::size_t colon = endpoint.ends_with(']') ? std::string_view::npos : endpoint.rfind(':');
  const bool has_port = colon != std::string_view::npos;
  if (endpoint.empty() || colon == 0 ||
      (has_port && !parse_integer<std::uint16_t>(endpoint.substr(colon + 1)))) {
    fail(ErrorCode::InvalidArgument,
         "'{}' is not an endpoint: use HOST, HOST:PORT or tcp/HOST:PORT", endpoint);
  }
  return formatted("tcp/{}{}", endpoint, has_port ? "" : ":7447");
}

bool is_loopback(std::string_view endpoint) {
  return endpoint.starts_with("tcp/") && is_local(endpoint);
}

bool is_local(std::string_view endpoint) {
  constexpr std::array<std::string_view, 4> hosts{"localhost:", "127.", "[::1]:", "[::ffff:127."};
  const std::string_view address = endpoint.substr(endpoint.find('/') + 1);
  return endpoint.starts_with("unix") ||
         std::ranges::any_of(hosts, [&](auto host) { return address.starts_with(host); });
}

bool is_encrypted(std::string_view endpoint) {
  return endpoint.starts_with("tls/") || endpoint.starts_with("quic/");
}

}  // namespace rozen::transport
