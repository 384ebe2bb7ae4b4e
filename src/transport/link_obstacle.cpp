#include "transport/link_obstacle.hpp"

#include <array>

#include "support/report.hpp"
#include "transport/connection.hpp"

namespace rozen::transport {
namespace {

/// Words of the TLS library or the system, and what they mean.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> causes{{
    {"CertificateRequired",
     "it demands a certificate. Set ROZEN_TLS_CA, ROZEN_TLS_CERT and ROZEN_TLS_KEY"},
    {"alert: UnknownCA", "it refuses our certificate, which its authority has not signed"},
    {"alert: DecryptError", "it refuses our certificate, which its authority has not signed"},
    {"alert: CertificateExpired", "it refuses our certificate as out of date. Check its clock too"},
    {"UnknownIssuer", "its certificate is from an unknown authority. Name that in ROZEN_TLS_CA"},
    {"BadSignature", "its certificate is from an unknown authority. Name that in ROZEN_TLS_CA"},
    {"not valid for name",
     "its certificate is not for that host. Connect by a name in its subjectAltName"},
    {"Connection refused", "nothing listens there"},
    {"Timeout!", "it says nothing"},
}};

}  // namespace

std::string link_obstacle(const Config& config, const std::string& endpoint) {
  Config probe = config.isolated();
  probe.set("connect",
            "{endpoints: [], timeout_ms: 1500, exit_on_failure: true, retry: {period_init_ms: 0}}");
  probe.set_endpoints("connect/endpoints", {endpoint});
  if (auto session = probe.open()) {
    close_session(std::move(session));
    return "";
  }
  std::string reason = last_error();
  debug("{}", reason);
  for (const auto& [words, meaning] : causes) {
    if (reason.contains(words)) return std::string(meaning);
  }
  return reason;
}

}  // namespace rozen::transport
