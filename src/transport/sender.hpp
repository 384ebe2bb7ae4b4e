#pragma once

#include "transport/connection.hpp"
#include "transport/session.hpp"

namespace rozen::transport {

std::unique_ptr<Sender> make_plain_sender(const std::shared_ptr<Connection>& connection,
                                          std::string_view key, const SenderOptions& options);

/// Speaks the protocol of Zenoh's advanced publisher, which itself answers and sends heartbeats
/// with blocking puts on Zenoh's own threads: there a frozen reader stops the whole process, and
/// two healthy ones that ask each other for large histories deadlock.
std::unique_ptr<Sender> make_history_sender(const std::shared_ptr<Connection>& connection,
                                            std::string_view key, const SenderOptions& options);

}  // namespace rozen::transport
