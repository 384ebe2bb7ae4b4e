#pragma once

#include <map>

#include "bag/storage.hpp"
#include "rozen/bag.hpp"

namespace rozen {

namespace bag {

/// One file of a recording.
struct Part {
  /// Gives null, and notes why, if nothing of it can be read. Throws `BadValue` if it is no
  /// recording. It sets `description`'s storage and size.
  static std::unique_ptr<Storage> open(BagFile& description, std::shared_ptr<const File>& kept,
                                       const Limits& limits, Damage& damage);

  BagFile description{};
  /// The only file of a recording stays open, so that it is unpacked once.
  std::shared_ptr<const File> kept{};
  std::vector<Block> blocks{};
  /// For each channel, its index among the topics.
  std::map<std::int32_t, std::size_t> topics{};
};

}  // namespace bag

struct BagReader::Contents {
  Limits limits;
  std::vector<bag::Part> parts{};
  std::vector<BagTopic> topics{};
  BagSummary summary{};
  bag::Damage damage{};
};

}  // namespace rozen
