#pragma once

#include <rozen/rozen.h>

// Go takes no incomplete type as a type argument.
// clang-format off
struct rozen_context { char opaque; };
struct rozen_node { char opaque; };
struct rozen_handle { char opaque; };
struct rozen_parameters { char opaque; };
struct rozen_publisher { char opaque; };
struct rozen_subscription { char opaque; };
struct rozen_client { char opaque; };
struct rozen_responder { char opaque; };
struct rozen_future { char opaque; };
struct rozen_action_client { char opaque; };
// clang-format on
