#pragma once

#include <map>

#include "bag/storage.hpp"
#include "rozen/bag.hpp"
#include "rozen/registry.hpp"

namespace rozen::bag {

/// The distro whose layouts a recording has. Nothing if its name does not tell.
std::optional<Distro> distro_named(std::string_view name);

/// Finds the layouts of a recording's topics.
class Layouts {
 public:
  /// `distro` is for types that come with neither a definition nor a hash.
  Layouts(const BagReaderOptions& options, Distro distro);

  /// Sets the topic's `layout`, or else its `why_no_layout`.
  void resolve(const Channel& channel, BagTopic& topic);

 private:
  struct Answer {
    TypePtr layout{};
    std::string why_not{};
  };

  TypePtr find(const Channel& channel, const BagTopic& topic);
  TypePtr parse(const Channel& channel) const;
  std::string completed(std::string_view definition) const;

  const Limits limits_;
  Registry registry_;
  std::map<std::string, Answer> answers_;  // By all that they depend on.
};

}  // namespace rozen::bag
