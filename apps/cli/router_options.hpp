#pragma once

#include "command.hpp"
#include "rozen/router.hpp"
#include "support/report.hpp"

namespace rozen::cli {

/// An empty path, as from an unset shell variable, must not leave a router open.
inline std::string file_of(std::string_view flag, const std::optional<std::string>& path) {
  if (path == "") fail(ErrorCode::InvalidArgument, "{} names no file", flag);
  return path.value_or("");
}

struct RouterFlags {
  TlsFiles tls() const {
    return {file_of("--tls-ca", authority), file_of("--tls-cert", certificate),
            file_of("--tls-key", key)};
  }

  std::vector<std::string> listen;
  std::optional<std::string> authority, certificate, key;
};

inline Command& add_tls_options(Command& command, RouterFlags& flags) {
  return command
      .argument("--tls-ca", &flags.authority,
                "The authority that must have signed the other end's certificate")
      .argument("--tls-cert", &flags.certificate, "This end's certificate")
      .argument("--tls-key", &flags.key, "Its private key");
}

inline Command& add_listening_options(Command& command, RouterFlags& flags) {
  command.argument("--listen", &flags.listen, "Where to listen; repeatable [127.0.0.1:7447]");
  return add_tls_options(command, flags);
}

}  // namespace rozen::cli
