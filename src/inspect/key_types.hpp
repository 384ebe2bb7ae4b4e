#pragma once

#include <map>

#include "inspect/key_access.hpp"
#include "inspect/summary.hpp"
#include "support/errands.hpp"
#include "wire/key_format.hpp"

namespace rozen::inspect {

/// The layouts of the types that keys name: known ones, or those that a node describes, in
/// whichever domain it is. Nodes are asked in the background.
class KeyTypes {
 public:
  struct Layout {
    std::optional<Summariser> summariser{};
    /// Why there is none, or why it is only a guess.
    std::string doubt{};
  };

  explicit KeyTypes(Inspector& inspector) : inspector_(inspector) {}
  KeyTypes(const KeyTypes&) = delete;
  ~KeyTypes();

  /// Starts to look, the first time. Null while a node has yet to answer.
  const Layout* find(const wire::DataKey& key);
  /// Waits for the nodes that were asked, within a bound.
  void await_answers();

 private:
  class Domain;
  using Answer = std::shared_future<Layout>;

  Answer look_up(const wire::DataKey& key);
  Answer ask(const wire::DataKey& key);

  Inspector& inspector_;
  std::map<std::pair<std::string, std::string>, Answer> answers_;  // By type and hash.
  std::map<std::uint32_t, std::shared_ptr<Domain>> domains_;
  std::size_t questions_ = 0;
  const Errands errands_;
};

}  // namespace rozen::inspect
