#include "mcp/ros_messages.hpp"

#include <algorithm>

#include "support/report.hpp"

namespace rozen::mcp {

void MessageShelf::show(Json& into, const char* key, const TypePtr& type, const Payload& message,
                        inspect::SummaryOptions options, const std::vector<std::string>& paths) {
  const inspect::Summariser summariser(type);
  bool is_summarised = false;
  const auto shown = [&] {
    const std::string text = summariser.to_json(message, options);
    // No field's name starts with an underscore, and in a string the quotes would be escaped.
    is_summarised = is_summarised || text.find(R"({"_summary":)") != std::string::npos;
    return parse_json(text);
  };
  Json value = paths.empty() ? shown() : Json::object();
  options.most_bytes /= std::max<std::size_t>(paths.size(), 1);
  for (const std::string& path : paths) {
    options.path = path;
    value[path] = shown();
  }
  into[key] = std::move(value);
  if (is_summarised) into["message_id"] = keep(summariser, message);
}

std::uint64_t MessageShelf::keep(const inspect::Summariser& summariser, const Payload& message) {
  constexpr std::size_t most_messages = 256;
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  // A copy, since the original may pin Zenoh's buffers.
  Payload copy = message.to_vector();
  const std::lock_guard lock(mutex_);
  kept_.push_back({++last_id_, summariser, std::move(copy)});
  bytes_ += message.size();
  while (kept_.size() > most_messages || (bytes_ > most_bytes && kept_.size() > 1)) {
    bytes_ -= kept_.front().message.size();
    kept_.pop_front();
  }
  return last_id_;
}

Json MessageShelf::part(std::uint64_t id, const inspect::SummaryOptions& options) const {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(kept_, id, &Kept::id);
  if (found == kept_.end())
    fail(ErrorCode::NotFound, "no message {} is kept, or no longer: read a new one", id);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it outlives the lock.
  const Kept kept = *found;
  lock.unlock();
  return parse_json(kept.summariser.to_json(kept.message, options));
}

}  // namespace rozen::mcp
