#pragma once

#include "inspect/key_types.hpp"
#include "mcp/tool.hpp"

namespace rozen::mcp {

/// The bytes that are left for a list in `result`, beside the words on what was left out.
std::size_t room_in(const Json& result, const Call& call);
void note_left_out(Json& result, std::size_t count);

/// Collects the samples or replies of one call in bounded memory, and fits them into its result.
class Samples {
 public:
  /// What to do with those after the first `most`.
  enum class Surplus { Ignore, Count };
  /// Whether a sample replaces an older one of its key, as Zenoh's replies do.
  enum class Repeats { Keep, Replace };

  Samples(Call& call, std::size_t most, Surplus surplus, Repeats repeats);

  /// For Zenoh's threads. It may outlive this.
  transport::KeyedHandler handler() const;
  /// Takes in what has come, and starts to find its types. Call it often. True once it is full.
  bool take();
  /// Adds `count` and `list`, and `left_out` and `notes` if there is cause.
  void write(Json& result, const char* list);

 private:
  struct Inbox;
  struct Entry {
    transport::KeyedSample sample;
    std::optional<wire::DataKey> tag;
    /// Written early, so that the payload could go.
    std::optional<Json> record{};
  };

  void add(transport::KeyedSample&& sample);
  void release(Payload& payload);
  void make_room();

  Json record_of(const Entry& entry, std::size_t most_bytes);
  Json records_within(std::size_t room, std::size_t each);

  Call& call_;
  const Repeats repeats_;
  const std::shared_ptr<Inbox> inbox_;
  inspect::KeyTypes types_;
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace rozen::mcp
