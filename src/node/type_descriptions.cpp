#include "node/type_descriptions.hpp"

#include <algorithm>

#include "endpoint/client_core.hpp"
#include "graph/mismatch.hpp"
#include "rozen/type_description.hpp"
#include "rozen/type_description_interfaces/srv/get_type_description.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/declaration.hpp"
#include "types/hash.hpp"
#include "types/names.hpp"
#include "types/writers.hpp"
#include "wire/action_names.hpp"
#include "wire/dds_bridge.hpp"

namespace rozen::node {
namespace {

using endpoint::ContextCore;
using endpoint::Host;
using type_description_interfaces::srv::GetTypeDescription;
namespace messages = type_description_interfaces::msg;

messages::TypeSource source_of(const Type& type) {
  if (const std::string category(parts_of(type.name).category); category != "msg") {
    if (interface_of(type.name) != type.name) return {type.name, "implicit", ""};
    std::vector<std::string> sections;
    for (const Field& part :
         std::span(type.fields).first(std::min(type.fields.size(), part_suffixes(category).size())))
      sections.push_back(part.nested ? msg_text(*part.nested) : "");
    return {type.name, category, join(sections, "---\n")};
  }
  const bool needs_idl = std::ranges::any_of(type.fields, [](const Field& field) {
    return field.kind == Kind::Char || field.kind == Kind::WChar;
  });
  return {type.name, needs_idl ? "idl" : "msg", needs_idl ? idl_text(type) : msg_text(type)};
}

GetTypeDescription::Response answer(ContextCore& context,
                                    const GetTypeDescription::Request& request) {
  const TypePtr type = context.type_in_use(request.type_hash);
  if (!type)
    return {.failure_reason =
                formatted("this node uses no type with the hash '{:.100}'", request.type_hash)};
  GetTypeDescription::Response response{
      .successful = true,
      .type_description = description_cast<messages::TypeDescription>(describe(*type))};
  if (request.include_type_sources) {
    response.type_sources.push_back(source_of(*type));
    for (const TypePtr& nested : nested_types(*type))
      response.type_sources.push_back(source_of(*nested));
  }
  return response;
}

[[noreturn]] void throw_unknown(const ContextCore& context, const Entity& endpoint,
                                std::string_view reason) {
  std::string known = "no definition of it is known";
  try {
    const TypePtr ours = context.registry.get(endpoint.type);
    known = endpoint.hash == no_type_hash
                ? "the definition known here may not be Humble's"
                : formatted("the definition known here has {}", ours->hash);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::BadDefinition) known = error.what();
  }
  fail(ErrorCode::UnknownType,
       "{} uses {} ({}) on {}, but {}, and {}. Give that robot's definitions with --interfaces DIR",
       endpoint.node(), endpoint.type, endpoint.hash, endpoint.name, known, reason);
}

/// The services that may describe the endpoint's type.
std::vector<std::string> describers_of(const ContextCore& context, const Entity& endpoint) {
  constexpr std::string_view suffix = "/get_type_description";
  if (endpoint.hash == no_type_hash)
    throw_unknown(context, endpoint, "Humble cannot describe types");
  if (endpoint.hash == unknown_type_hash)
    throw_unknown(context, endpoint, "the bridge does not tell the hash to ask for");
  if (!wire::is_behind_dds_bridge(endpoint)) return {endpoint.node().append(suffix)};
  std::vector<std::string> names;
  for (const Entity& other : context.graph->endpoints_of(endpoint.node())) {
    if (other.kind == EntityKind::Service && other.name.ends_with(suffix))
      names.push_back(other.name);
  }
  if (names.empty()) throw_unknown(context, endpoint, "no node behind it describes its types");
  return names;
}

RawClient client_for(Host& host, const std::string& service, Duration timeout) {
  // With its hash even in a Humble context, as the other node is of a later distro.
  const TypePtr& layout = EndpointType::of<GetTypeDescription>().layout;
  const auto request =
      host.request(service, {layout->name, layout->hash, layout}, host.context->background());
  return host.adopt<RawClient>(endpoint::ClientCore::open(request, {.timeout = timeout}, nullptr));
}

bool has_description(const Future<Payload>& reply) try {
  return reply.ready() && decode<GetTypeDescription::Response>(reply.get()).successful;
} catch (const Error&) {
  return false;
}

/// The first endpoint of that name and kind to appear.
std::optional<Entity> await_endpoint(Host& host, const std::string& name, EntityKind kind,
                                     Duration timeout) {
  std::optional<Entity> found;
  host.await(
      [&] {
        const auto endpoints = host.context->graph->endpoints(name);
        if (const auto first = std::ranges::find(endpoints, kind, &Entity::kind);
            first != endpoints.end())
          found = *first;
        return found.has_value();
      },
      timeout);
  return found;
}

}  // namespace

Service serve_type_descriptions(Host& host) {
  return host.service<GetTypeDescription>(
      "~/get_type_description",
      [&context = *host.context](const GetTypeDescription::Request& request) {
        return answer(context, request);
      },
      {.group = host.context->background()});
}

TypeFetch::TypeFetch(Host& host, const Entity& endpoint, Duration timeout)
    : context_(host.context), endpoint_(endpoint) {
  const auto request = encode(GetTypeDescription::Request{endpoint.type, endpoint.hash, false});
  for (const std::string& service : describers_of(*context_, endpoint)) {
    clients_.push_back(client_for(host, service, timeout));
    replies_.push_back(clients_.back().call_async(request));
    replies_.back().outcome()->observe([graph = context_->graph] { graph->wake(); });
  }
}

void TypeFetch::then(const std::function<void()>& callback) const {
  for (const auto& reply : replies_) reply.then([callback](const Future<Payload>&) { callback(); });
}

bool TypeFetch::has_ended() const { return last_word() != nullptr; }

const Future<Payload>* TypeFetch::last_word() const {
  // First, or a description that came meanwhile would be passed over.
  const bool all_ended = std::ranges::all_of(replies_, &FutureBase::ready);
  const auto described = std::ranges::find_if(replies_, has_description);
  if (described != replies_.end()) return &*described;
  return all_ended ? &replies_.front() : nullptr;
}

TypePtr TypeFetch::layout() const try {
  if (replies_.size() > 1) context_->graph->wait_until([&] { return has_ended(); }, forever);
  const Future<Payload>* reply = last_word();
  const auto response =
      decode<GetTypeDescription::Response>((reply != nullptr ? *reply : replies_.front()).get());
  if (!response.successful) fail(ErrorCode::Refused, "{:.400}", response.failure_reason);
  TypePtr type = from_description(description_cast<TypeDescription>(response.type_description),
                                  context_->limits);
  if (type->hash != endpoint_.hash || type->name != endpoint_.type)
    fail(ErrorCode::TypeMismatch, "its description is of {} ({})", type->name, type->hash);
  context_->registry.add(type);
  return type;
} catch (const Error& error) {
  if (error.code() == ErrorCode::Closed) throw;
  throw_unknown(*context_, endpoint_,
                error.code() == ErrorCode::NoServer
                    ? "that node does not describe its types"
                    : formatted("asking that node failed: {}", error.what()));
}

EndpointType type_of(Host& host, const Entity& endpoint, Duration timeout) {
  TypePtr layout = host.context->registry.find(endpoint.type, endpoint.hash);
  return {endpoint.type, endpoint.hash,
          layout ? std::move(layout) : TypeFetch(host, endpoint, timeout).layout()};
}

EndpointType service_type(Host& host, const std::string& name, Duration timeout) {
  const auto server = await_endpoint(host, name, EntityKind::Service, timeout);
  if (!server)
    throw Error(ErrorCode::NoServer, graph::no_server(name, host.context->graph->services()));
  return type_of(host, *server, timeout);
}

// No key has the hash of the action itself, so it is put together from those of its parts.
EndpointType action_type(Host& host, const std::string& name, Duration timeout) {
  const auto find = [&](const wire::ActionPart& part, EntityKind kind) {
    const auto endpoint = await_endpoint(host, part.name_in(name), kind, timeout);
    if (!endpoint)
      throw Error(ErrorCode::NoServer,
                  graph::no_server(name, Graph(host.context->graph).actions()));
    return type_of(host, *endpoint, timeout);
  };
  const EndpointType send_goal = find(wire::send_goal, EntityKind::Service);
  const TypePtr get_result = find(wire::get_result, EntityKind::Service).layout;
  const TypePtr feedback = find(wire::feedback, EntityKind::Publisher).layout;

  using endpoint::part_of;
  Type action{.name = wire::send_goal.action_type_of(send_goal.name)};
  const auto add = [&](std::string_view field, const TypePtr& part) {
    action.fields.push_back({.name = std::string(field), .kind = Kind::Nested, .nested = part});
  };
  add("goal", part_of(part_of(send_goal.layout, "request_message"), "goal"));
  add("result", part_of(part_of(get_result, "response_message"), "result"));
  add("feedback", part_of(feedback, "feedback"));
  add(wire::send_goal.field, send_goal.layout);
  add(wire::get_result.field, get_result);
  add(wire::feedback.field, feedback);
  const TypePtr layout = make_type(std::move(action), host.context->limits);
  return {layout->name, send_goal.hash == no_type_hash ? send_goal.hash : layout->hash, layout};
}

}  // namespace rozen::node
