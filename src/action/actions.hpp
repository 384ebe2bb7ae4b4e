#pragma once

#include "endpoint/host.hpp"
#include "rozen/action_client.hpp"
#include "rozen/action_server.hpp"

namespace rozen::action {

ActionServer open_server(endpoint::Host& host, std::string_view name, const EndpointType& type,
                         RawActionHandlers handlers, const ActionServerOptions& options);

RawActionClient open_client(endpoint::Host& host, std::string_view name, const EndpointType& type,
                            const ActionClientOptions& options);

}  // namespace rozen::action
