#pragma once

#include "transport/connection.hpp"
#include "transport/query.hpp"

namespace rozen::transport {

Owned<z_owned_queryable_t> declare_server(const z_loaned_session_t* session, const Key& key,
                                          const Errands& errands, QueryHandler handler);

std::unique_ptr<Caller> make_caller(const std::shared_ptr<Connection>& connection,
                                    std::string_view key, z_query_target_t target,
                                    RouteHandler on_route);

}  // namespace rozen::transport
