#pragma once

#include "rozen/router.hpp"
#include "transport/config.hpp"

namespace rozen::transport {

inline constexpr const char* mutual_tls_key = "transport/link/tls/enable_mtls";

/// `ROZEN_TLS_CA`, `ROZEN_TLS_CERT` and `ROZEN_TLS_KEY`.
TlsFiles tls_from_environment();

/// Uses the files both to listen and to connect. Throws `InvalidArgument` for one that is of no
/// use, which Zenoh would only pass over in silence each time it dials.
void configure_tls(Config& config, const TlsFiles& files);

}  // namespace rozen::transport
