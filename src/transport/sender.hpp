#pragma once

#include "transport/connection.hpp"
#include "transport/session.hpp"

namespace rozen::transport {

std::unique_ptr<Sender> make_sender(std::shared_ptr<Connection> connection, std::string_view key,
                                    const SenderOptions& options);

}  // namespace rozen::transport
