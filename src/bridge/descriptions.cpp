#include "bridge/descriptions.hpp"

#include "rozen/codec.hpp"
#include "rozen/endpoint_type.hpp"
#include "rozen/type_description.hpp"
#include "rozen/type_description_interfaces/srv/get_type_description.hpp"
#include "support/report.hpp"

namespace rozen::bridge {
namespace {

using type_description_interfaces::srv::GetTypeDescription;

constexpr std::chrono::seconds patience{5};

GetTypeDescription::Response answer(const Registry& registry, const Payload& payload) try {
  const auto request = decode<GetTypeDescription::Request>(payload);
  const TypePtr type = registry.find(request.type_name, request.type_hash);
  if (!type) return {.failure_reason = "the bridge knows no type with that name and hash"};
  using Description = type_description_interfaces::msg::TypeDescription;
  return {.successful = true, .type_description = description_cast<Description>(describe(*type))};
} catch (const Error& error) {
  return {.failure_reason = error.what()};
}

class Question final : public transport::ReplyListener {
 public:
  Question(Entity endpoint, const Limits& limits, std::function<void(TypePtr, std::string)> on_end)
      : endpoint_(std::move(endpoint)), limits_(limits), on_end_(std::move(on_end)) {}

  void on_reply(transport::Incoming&& reply) override {
    const std::lock_guard lock(mutex_);
    try {
      const auto response = decode<GetTypeDescription::Response>(reply.payload);
      if (!response.successful) fail(ErrorCode::Refused, "{:.400}", response.failure_reason);
      TypePtr type =
          from_description(description_cast<TypeDescription>(response.type_description), limits_);
      if (type->hash != endpoint_.hash || type->name != endpoint_.type)
        fail(ErrorCode::TypeMismatch, "its answer is of {} ({})", type->name, type->hash);
      layout_ = std::move(type);
    } catch (const Error& error) {
      reason_ = formatted("did not describe it: {}", error.what());
    }
  }
  void on_refusal(std::string_view) override {}
  void on_end() override { on_end_(layout_, formatted("{} {}", endpoint_.node(), reason_)); }

 private:
  const Entity endpoint_;
  const Limits limits_;
  const std::function<void(TypePtr, std::string)> on_end_;
  std::mutex mutex_;
  TypePtr layout_;
  std::string reason_ = "does not describe its types";
};

}  // namespace

Entity description_service(Entity node) {
  static const TypePtr layout = EndpointType::of<GetTypeDescription>().layout;
  node.kind = EntityKind::Service;
  node.name = node.node() + "/get_type_description";
  node.type = layout->name;
  node.hash = layout->hash;
  return node;
}

Declared serve_descriptions(Network& modern, const Entity& service, const Registry& registry) {
  return modern.relay.serve(
      format().data_key(service),
      [registry, errands = modern.relay.errands()](transport::Incoming&& request,
                                                   std::unique_ptr<transport::Query> query) {
        auto attachment = format().read_attachment(request.attachment.value_or(Bytes()));
        if (!attachment) return;
        // The registry may read files.
        errands.run([registry, payload = request.payload, query = std::shared_ptr(std::move(query)),
                     attachment = *attachment] {
          wire::AttachmentBuffer buffer;
          query->reply(encode(answer(registry, payload)),
                       format().write_attachment(attachment, buffer));
        });
      });
}

void ask_for_description(Network& modern, const Entity& endpoint, const Limits& limits,
                         std::function<void(TypePtr, std::string)> on_end) {
  // A server refuses a GID and sequence number that it is still working on.
  const Time now = std::chrono::system_clock::now();
  const wire::Attachment attachment{now.time_since_epoch().count(), now,
                                    Echoes::stand_in_for(endpoint.gid)};
  wire::AttachmentBuffer buffer;
  modern.relay.call(format().data_key(description_service(endpoint)),
                    encode(GetTypeDescription::Request{endpoint.type, endpoint.hash, false}),
                    format().write_attachment(attachment, buffer), patience,
                    std::make_shared<Question>(endpoint, limits, std::move(on_end)));
}

}  // namespace rozen::bridge
