#pragma once

#include <string>
#include <string_view>

namespace rozen::transport {

/// `tcp/host:port` for `host`, `host:port` or an IPv6 address. Zenoh's own form passes as it is.
std::string normalize_endpoint(std::string_view endpoint);

/// Whether a TCP endpoint or locator is on the loopback interface.
bool is_loopback(std::string_view endpoint);

/// Whether only this machine can reach an endpoint of any protocol.
bool is_local(std::string_view endpoint);

/// Whether its protocol is TLS or QUIC.
bool is_encrypted(std::string_view endpoint);

}  // namespace rozen::transport
