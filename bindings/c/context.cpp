#include <set>

#include "endpoint/settings.hpp"
#include "handles.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

using namespace rozen;
using namespace rozen::c;

namespace {

Options options_of(const rozen_context_options& chosen) {
  std::vector<const char*> words{""};
  for (std::size_t i = 0; i < chosen.arg_count; ++i) words.push_back(GIVEN(GIVEN(chosen.args)[i]));
  Options options = Options::from_args(static_cast<int>(words.size()), words.data());
  const auto replace = [](std::vector<std::string>& list, const char* text, char separator) {
    if (text == nullptr || *text == '\0') return;
    const auto parts = split(text, separator);
    list.assign(parts.begin(), parts.end());
  };
  replace(options.connect, chosen.connect, ',');
  replace(options.interfaces, chosen.interfaces, ':');
  if (chosen.distro != nullptr && *chosen.distro != '\0')
    options.distro = parse_distro(chosen.distro);
  if (chosen.key_format != nullptr && *chosen.key_format != '\0')
    options.key_format = endpoint::parse_key_format(chosen.key_format);
  if (chosen.has_domain) options.domain = chosen.domain;
  check_choice(chosen.mode, ROZEN_MODE_CLIENT, "mode");
  options.mode = static_cast<Mode>(chosen.mode);
  options.require_router = chosen.require_router;
  options.shared_memory = chosen.shared_memory;
  options.use_environment = !chosen.ignore_environment;
  return options;
}

Executor& executor_of(rozen_context* context) {
  if (GIVEN(context)->is_threaded)
    fail(ErrorCode::InvalidArgument, "a threaded context spins by itself");
  return context->context.executor();
}

struct Snapshot : rozen_graph {
  explicit Snapshot(const Graph& graph) : rozen_graph{} {
    for (const Entity& node : graph.nodes()) add(node);
    const auto add_endpoints = [&](const auto& names) {
      for (const auto& info : names) {
        if (!seen.insert(info.name).second) continue;
        for (const Entity& endpoint : graph.endpoints(info.name)) add(endpoint);
      }
    };
    add_endpoints(graph.topics());
    add_endpoints(graph.services());
    for (const ServiceInfo& action : graph.actions()) {
      for (const std::string& type : action.types)
        all.push_back({ROZEN_ACTION, "", kept(action.name), kept(type), ""});
    }
    entities = all.data();
    count = all.size();
  }

  void add(const Entity& entity) {
    all.push_back({static_cast<rozen_kind>(entity.kind), kept(entity.node()), kept(entity.name),
                   kept(entity.type), kept(entity.hash)});
  }
  const char* kept(const std::string& text) { return texts.insert(text).first->c_str(); }

  std::set<std::string> seen;
  std::set<std::string> texts;
  std::vector<rozen_entity> all;
};

}  // namespace

rozen_error* rozen_context_open(const rozen_context_options* options, rozen_context** context) {
  return giving(context, [&] {
    const rozen_context_options chosen = or_defaults(options);
    Context opened(options_of(chosen));
    if (chosen.threaded) spin_in_background(opened.executor());
    return make<rozen_context>(std::move(opened), chosen.threaded);
  });
}

rozen_error* rozen_connected(rozen_context* context, bool* connected) {
  return giving(connected, [&] { return GIVEN(context)->context.connected(); });
}

rozen_error* rozen_spin(rozen_context* context, int64_t timeout) {
  return guarded([&] {
    timeout == 0 ? executor_of(context).spin_some()
                 : executor_of(context).spin_for(duration_of(timeout));
  });
}

rozen_error* rozen_spin_until_signal(rozen_context* context) {
  return guarded([&] { executor_of(context).spin_until_signal(); });
}

rozen_error* rozen_stop(rozen_context* context) {
  return guarded([&] { executor_of(context).stop(); });
}

rozen_error* rozen_descriptor(rozen_context* context, int* descriptor) {
  return giving(descriptor, [&] { return executor_of(context).descriptor(); });
}

rozen_error* rozen_node_open(rozen_context* context, const char* name, rozen_node** node) {
  return giving(node, [&] {
    const std::string_view path = GIVEN(name);
    const std::size_t start = path.rfind('/') + 1;
    NodeOptions options;
    if (start > 1) options.ns = path.substr(0, start - 1);
    Node opened = GIVEN(context)->context.node(path.substr(start), options);
    return make<rozen_node>(std::move(opened), context->is_threaded);
  });
}

rozen_error* rozen_now(rozen_node* node, int64_t* time) {
  return giving(time, [&] { return GIVEN(node)->node.now().time_since_epoch().count(); });
}

rozen_error* rozen_log(rozen_node* node, int level, const char* text) {
  return guarded([&] {
    if (level < 10 || level > 50 || level % 10 != 0)
      fail(ErrorCode::InvalidArgument, "{} is no log level", level);
    GIVEN(node)->node.logger().write(static_cast<LogLevel>(level), GIVEN(text));
  });
}

rozen_error* rozen_timer_open(rozen_node* node, int64_t period, bool steady, void (*on_tick)(void*),
                              rozen_user user, rozen_handle** timer) {
  return giving(timer, user, [&](const User& kept) {
    return make<rozen_handle>(GIVEN(node)->is_threaded, [&](auto group) {
      return node->node.timer(duration_of(period), caller(on_tick, kept),
                              {steady ? Clock::steady() : node->node.clock(), std::move(group)});
    });
  });
}

rozen_error* rozen_graph_get(rozen_context* context, rozen_graph** graph) {
  return giving(graph, [&] { return make<Snapshot>(GIVEN(context)->context.graph()); });
}

rozen_error* rozen_when_changed(rozen_context* context, rozen_wake* wake, rozen_user user) {
  return guarded([&] {
    auto call = caller(wake, keep(user));
    GIVEN(context)->context.graph().when_changed(std::move(call));
  });
}
