#pragma once

#include <list>

#include "inspect/message_view.hpp"

namespace rozen::inspect {

/// Writes messages of one type as CSV whose columns are the same in every row. Each number and
/// string has one. A sequence, or a long array, is one cell of JSON.
class MessageTable {
 public:
  /// `fields` are paths, and none means the whole message. Throws `BadValue` for a wrong one.
  MessageTable(const TextCodec& codec, const std::vector<std::string>& fields,
               const Limits& limits);

  const std::vector<std::string>& columns() const { return columns_; }
  /// A comma, and then the cell, for each column. Throws `BadPayload` or `BadValue`.
  std::string cells(const Payload& payload);

 private:
  void add(const std::string& path, const Field& field, bool is_element);

  std::vector<std::string> columns_;
  /// Neighbouring columns share a view, but for one of JSON.
  std::vector<std::pair<std::vector<std::string>, bool>> groups_;
  std::list<MessageView> views_;
};

}  // namespace rozen::inspect
