#pragma once

#include "command.hpp"
#include "rozen/router.hpp"

namespace rozen::cli {

inline Command& add_tls_options(Command& command, TlsFiles& files) {
  return command
      .argument("--tls-ca", &files.authority,
                "The authority that must have signed the other end's certificate")
      .argument("--tls-cert", &files.certificate, "This end's certificate")
      .argument("--tls-key", &files.key, "Its private key");
}

inline Command& add_listening_options(Command& command, RouterOptions& options) {
  command.argument("--listen", &options.listen, "Where to listen; repeatable [127.0.0.1:7447]");
  return add_tls_options(command, options.tls);
}

}  // namespace rozen::cli
