#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "objects.hpp"
#include "rozen/context.hpp"
#include "rozen/text.hpp"

// The handles and values that several parts of the header share.

struct rozen_context {
  void close() { context.close(); }

  rozen::Context context;
  bool is_threaded;
};

struct rozen_node {
  void close() { node.close(); }

  rozen::Node node;
  bool is_threaded;
};

namespace rozen::c {

/// In a threaded context, the thread on which one handle's callbacks run.
class Lane {
 public:
  explicit Lane(bool is_wanted);
  Lane(const Lane&) = delete;
  ~Lane() { stop(); }

  std::optional<CallbackGroup> group() const;
  void stop();

 private:
  std::optional<Executor> executor_;
};

template <class Raw>
struct Laned {
  /// `open` takes the group.
  template <class Open>
  Laned(bool has_thread, const Open& open) : lane(has_thread), raw(open(lane.group())) {}

  void close() {
    raw.close();
    lane.stop();
  }

  Lane lane;
  Raw raw;
};

/// Until it is stopped or shut down.
void spin_in_background(Executor executor);

struct KnownType : rozen_type {
  explicit KnownType(EndpointType type);

  const EndpointType endpoint;
  mutable std::once_flag compiled;
  mutable std::optional<TextCodec> codec;
};

inline const EndpointType& endpoint_type(const rozen_type* type) {
  return static_cast<const KnownType*>(GIVEN(type))->endpoint;
}

/// Keeps a payload, and describes it to C.
class Slices {
 public:
  rozen_payload hold(Payload payload);

 private:
  Payload payload_;
  rozen_bytes only_{};
  std::vector<rozen_bytes> several_;
};

/// A value with the memory that it points to.
struct Value : rozen_value {
  explicit Value(ParameterValue value);
  Value(const Value&) = delete;

  const ParameterValue held;
  std::vector<rozen_bytes> strings;
  std::vector<std::uint8_t> bools;
};

inline Payload borrowed(const std::uint8_t* cdr, std::size_t size) {
  return Bytes(GIVEN(cdr), size);
}
std::vector<Bytes> slices_of(const rozen_bytes* slices, std::size_t count);

/// Throws unless it is from 0 to `last`.
void check_choice(int number, int last, const char* name);
Duration duration_of(std::int64_t nanoseconds);
Qos qos_of(const rozen_qos& qos);
BufferGroup buffer_group_of(rozen_buffer_group group);
std::function<void()> caller(rozen_wake* callback, User user);

template <class Options>
Options or_defaults(const Options* options) {
  return options != nullptr ? *options : Options{};
}

}  // namespace rozen::c

struct rozen_handle : rozen::c::Laned<rozen::Handle> {
  using Laned::Laned;
};
