#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rozen/cdr/reader.hpp"
#include "rozen/limits.hpp"
#include "rozen/type.hpp"

namespace rozen::cdr {

struct Record;

/// A field, with what reading and writing it need at hand.
struct Member {
  const Field* field;
  const Record* nested;  ///< Null unless `kind` is `Nested`.
  Kind kind;
  Arity arity;
  std::size_t capacity;  ///< 1 for a single value, 0 for an unbounded sequence.
  /// W if an element is nothing but numbers of W bytes each, and so `min_size` long; else 0.
  std::size_t width;
  std::size_t min_size;  ///< Of one element.

  bool is_sequence() const { return arity == Arity::Sequence || arity == Arity::BoundedSequence; }
  bool is_string() const { return kind == Kind::String || kind == Kind::WString; }
  bool is_number() const { return nested == nullptr && !is_string(); }

  Member one_element() const { return {field, nested, kind, Arity::Single, 1, width, min_size}; }

  /// How many elements follow. Their `min_size`s add up to no more than the payload's size.
  std::size_t read_count(Reader& reader) const {
    return is_sequence() ? reader.read_count(min_size, capacity) : capacity;
  }
  void skip_elements(Reader& reader, std::size_t count) const;
  void skip(Reader& reader) const { skip_elements(reader, read_count(reader)); }
};

/// One of the message types in a plan.
struct Record {
  const Type* type;
  std::vector<Member> members;
  std::size_t index;  ///< In `Plan::records()`.
  std::size_t width;  ///< As that of a member.

  /// Null if there is no field of that name.
  const Member* find(std::string_view name) const;
  std::size_t index_of(const Member& member) const {
    return static_cast<std::size_t>(&member - members.data());
  }
};

/// A type compiled for reading and writing at run time. It has one record for each type that is
/// nested, however often, so its size is that of the definitions.
class Plan {
 public:
  /// Throws `LimitExceeded` if the type nests too deeply.
  Plan(TypePtr type, const Limits& limits);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const TypePtr& type() const { return type_; }
  const Limits& limits() const { return limits_; }
  /// Each record comes after those that it nests.
  const std::deque<Record>& records() const { return records_; }
  const Record& root() const { return *root_; }

  /// Throws unless the payload's size is possible for this type, which bounds every fixed array.
  Reader open(const Payload& payload) const {
    Reader reader(payload);
    if (payload.size() > limits_.message_bytes || reader.remaining() < type_->min_size) [[unlikely]]
      throw_bad_size(payload.size());
    return reader;
  }

 private:
  using Compiled = std::unordered_map<const Type*, const Record*>;
  const Record& compile(const Type& type, Compiled& compiled);
  [[noreturn]] void throw_bad_size(std::size_t size) const;

  TypePtr type_;
  Limits limits_;
  std::deque<Record> records_;
  const Record* root_;
};

/// Sizes stop growing here: past any payload, and far from overflow.
inline constexpr std::size_t impossible_size = std::size_t{1} << 60;

constexpr std::size_t total_size(std::size_t count, std::size_t each) {
  return each != 0 && count > impossible_size / each ? impossible_size : count * each;
}

/// Throws `LimitExceeded`.
[[noreturn]] void throw_message_too_large(const Limits& limits);

}  // namespace rozen::cdr
