#pragma once

#include <map>

#include "endpoint/host.hpp"
#include "rozen/parameter_client.hpp"

namespace rozen::params {

/// Finds another node's parameter endpoints in the graph, and follows their hashes. Thread-safe.
class Remote final : public endpoint::Closable {
 public:
  Remote(const std::shared_ptr<endpoint::Host>& host, std::string_view name,
         const ParameterClientOptions& options);

  void interrupt() noexcept override;
  void stop_callbacks() noexcept override { children_.take_through(&Closable::stop_callbacks); }
  void close() noexcept override;

  /// `ours` is the service's type in this build.
  Payload call(std::string_view suffix, const EndpointType& ours, const Payload& request);
  Handle on_change(ParameterCallback callback);

  /// Its full name.
  const std::string node;

 private:
  std::shared_ptr<endpoint::Host> open_host() const;
  Entity await_server(const endpoint::Host& host, const std::string& service) const;

  const std::weak_ptr<endpoint::Host> host_;
  const std::shared_ptr<graph::Cache> graph_;
  const ParameterClientOptions options_;
  endpoint::Children children_;
  std::atomic<bool> closing_{false};
  std::mutex mutex_;
  /// By service and hash, since the node may come back as another distro.
  std::map<std::string, std::shared_ptr<RawClient>> clients_;
};

}  // namespace rozen::params
