#pragma once

#include "transport/connection.hpp"
#include "transport/session.hpp"

namespace rozen::transport {

struct HistoryRequest {
  std::weak_ptr<Connection> connection;
  std::size_t depth;
  bool recover;
  SampleHandler handler;
};

/// Speaks the protocol of Zenoh's advanced subscriber, but asks each publisher on its own. Zenoh's
/// asks all in one query and holds everything until that ends, so no timeout suits both a frozen
/// publisher and a large map on a slow link.
std::unique_ptr<Declaration> declare_history_subscriber(const z_loaned_session_t* session,
                                                        const Key& key, HistoryRequest request);

}  // namespace rozen::transport
