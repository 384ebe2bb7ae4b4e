#pragma once

#include <map>
#include <set>

#include "inspect/key_access.hpp"
#include "wire/key_format.hpp"

namespace rozen::inspect {

/// Hears all that a key expression matches, in any domain. Lyrical's buffer messages flow only to a
/// subscription that announces itself, so it announces one for each such topic, and passes each of
/// their messages on once.
class KeyTap {
 public:
  /// `handler` runs on Zenoh's threads, perhaps on two at once and after the tap has gone.
  KeyTap(Inspector& inspector, std::string pattern, transport::KeyedHandler handler);
  KeyTap(const KeyTap&) = delete;
  ~KeyTap();

  /// Follows publishers until `done()`, the timeout or an interruption.
  void listen(Duration timeout, const std::function<bool()>& done);

 private:
  struct Arrivals;

  void join(const Announced& publisher);
  void announce(const std::string& prefix, Entity& entity);

  Inspector& inspector_;
  const std::string pattern_;
  const transport::KeyedHandler handler_;
  const std::shared_ptr<Arrivals> arrivals_;
  std::map<std::pair<std::string, std::uint32_t>, Entity> nodes_;  // By prefix and domain.
  std::set<std::string> joined_;
  std::vector<std::unique_ptr<transport::Declaration>> declarations_;
};

/// The topics in the graph, of any domain, that a tap on `pattern` would hear. They may repeat.
std::vector<wire::DataKey> topics_matching(Inspector& inspector, std::string_view pattern);

}  // namespace rozen::inspect
