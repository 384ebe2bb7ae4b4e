#include "transport/tls.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::transport {
namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 20;

/// The absolute path as JSON, once the file proves to hold a PEM block whose label ends so.
std::string checked(const std::string& path, std::string_view label) {
  const std::string text = read_up_to(path, most_bytes, ErrorCode::InvalidArgument);
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::InvalidArgument, "cannot use {} for TLS: {}", path, reason);
  };
  if (text.starts_with("\uFEFF")) refuse("it starts with a byte-order mark; save it without one");
  if (!text.contains(formatted("{}-----", label)))
    refuse(formatted("it holds no {} in PEM form", label));
  if (text.contains("ENCRYPTED"))
    refuse("it has a passphrase; remove that with `openssl pkey -in OLD -out NEW`");
  const std::string absolute = std::filesystem::absolute(path);
  if (absolute.find_first_of(";?#") != std::string::npos || absolute != valid_utf8(absolute))
    refuse("Zenoh takes only paths in UTF-8 with no ';', '?' or '#'");
  return nlohmann::json(absolute).dump();
}

}  // namespace

TlsFiles tls_from_environment() {
  return {environment("ROZEN_TLS_CA"), environment("ROZEN_TLS_CERT"), environment("ROZEN_TLS_KEY")};
}

void configure_tls(Config& config, const TlsFiles& files) {
  if (files == TlsFiles{}) return;
  if (files.certificate.empty() != files.key.empty())
    fail(ErrorCode::InvalidArgument, "a TLS certificate and its key must be given together");
  const auto set = [&](std::string_view name, const std::string& value) {
    config.set(formatted("transport/link/tls/{}", name).c_str(), value);
  };
  set("close_link_on_expiration", "true");
  if (!files.authority.empty()) set("root_ca_certificate", checked(files.authority, "CERTIFICATE"));
  if (files.certificate.empty()) return;
  const std::string certificate = checked(files.certificate, "CERTIFICATE");
  const std::string key = checked(files.key, "PRIVATE KEY");
  for (const std::string_view side : {"listen", "connect"}) {
    set(formatted("{}_certificate", side), certificate);
    set(formatted("{}_private_key", side), key);
  }
  if (config.string("transport/link/tls/root_ca_certificate")) config.set(mutual_tls_key, "true");
}

}  // namespace rozen::transport
