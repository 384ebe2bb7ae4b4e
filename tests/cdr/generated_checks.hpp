#pragma once

#include <string>
#include <vector>

#include "cdr/fixtures.hpp"
#include "rozen/codec.hpp"
#include "rozen/literal_of.hpp"
#include "support/unicode.hpp"

namespace rozen::test {

/// Collects the numbers and strings of a generated message, in order.
struct LeafCollector {
  std::vector<Literal> leaves;

  template <class T>
  void operator()(const T& value, const Bounds& /*bounds*/ = {}) {
    if constexpr (GeneratedMessage<T>) {
      Message<T>::fields(value, *this);
    } else if constexpr (std::is_same_v<T, std::u16string>) {
      assign_utf8(std::get<std::string>(leaves.emplace_back(std::string())), value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      leaves.emplace_back(static_cast<LiteralOf<T>>(value));
    } else {
      for (const typename T::value_type& element : value) (*this)(element);
    }
  }
  void no_fields() {}
};

/// A generated type with the type erased, so that each check is compiled once.
struct Generated {
  const Codec* codec;
  std::vector<Literal> (*leaves)(const void* message);

  template <class T>
  static Generated of() {
    return {&codec_of<T>, [](const void* message) {
              LeafCollector collector;
              collector(*static_cast<const T*>(message));
              return collector.leaves;
            }};
  }

  template <class... Types>
  static std::vector<Generated> of_each() {
    return {of<Types>()...};
  }

  /// Decodes into `message` and encodes that again.
  Buffer recoded(const Payload& payload, void* message) const {
    cdr::Reader reader(payload);
    codec->read(message, reader);
    return codec->encode(message).to_vector();
  }

  /// Expects `arrived` to give `clean` again however it is sliced and in either byte order, and
  /// every truncation to be refused.
  void expect_reads(const Buffer& arrived, const Buffer& clean, void* message) const {
    const Buffer swapped = ByteSwapper::swapped(*codec->type(), arrived);
    for (std::size_t cut = 0; cut < clean.size(); ++cut) {
      ASSERT_TRUE(fails(ErrorCode::BadPayload, {}, [&] {
        recoded(Buffer(arrived.data(), arrived.data() + cut), message);
      })) << cut;
      ASSERT_EQ(recoded(sliced(arrived, {cut}), message), clean) << cut;
      ASSERT_EQ(recoded(sliced(swapped, {cut / 2, cut, cut}), message), clean) << cut;
    }
    EXPECT_EQ(recoded(arrived, message), clean);
  }
};

}  // namespace rozen::test
