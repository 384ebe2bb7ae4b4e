#include <cstdlib>
#include <new>

#include "rozen/convert.hpp"
#include "rozen/dynamic_message.hpp"
#include "text/single_value.hpp"

namespace {

struct Allocations {
  std::size_t count = 0;
  std::size_t bytes = 0;
};
thread_local Allocations allocations;

}  // namespace

// These replace the allocator of the whole test program, the library included, to count its use.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations.count;
  allocations.bytes += size;
  return std::malloc(size);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace rozen::test {
namespace {

template <class Work>
Allocations allocations_of(Work work) {
  allocations = {};
  work();
  return allocations;
}

TEST(Limits, ACountOfFourBillionIsRefusedWithoutAllocating) {
  const Buffer payload = from_hex("00010000 00286bee 00000000 00000000 00000000");
  for (const std::string field :
       {"uint8[]", "float64[]", "string[]", "Empty[]", "string", "wstring"}) {
    const TypePtr type = defined(field + " x", {{"Empty", ""}});
    const TextCodec codec(type);
    const Converter converter(type, type);
    DynamicMessage message(type);
    const auto expect_refusal = [&](auto work) {
      EXPECT_TRUE(fails(ErrorCode::BadPayload, {"4000000000"}, work)) << field;
      EXPECT_LT(allocations_of([&] { (void)fails(ErrorCode::BadPayload, {}, work); }).bytes, 1000U);
    };
    expect_refusal([&] { codec.to_json(payload); });
    expect_refusal([&] { codec.to_yaml(payload); });
    expect_refusal([&] { converter.convert(payload); });
    expect_refusal([&] { message.decode(payload); });
  }
}

TEST(Limits, AHugeFixedArrayIsNotAllocatedForAShortPayload) {
  const TypePtr type = defined("float64[100000000] x");
  const Allocations used = allocations_of([&] {
    EXPECT_TRUE(fails(ErrorCode::BadPayload, {"at least 800000004"},
                      [&] { DynamicMessage(type, payload_of_number(1.0)); }));
  });
  EXPECT_LT(used.bytes, 10'000U);
}

TEST(Limits, OutputAllocatesNothingForAField) {
  const TextCodec codec(standard("nav_msgs/Path"));
  const Buffer payload =
      codec.encode("poses: [&a {header: {frame_id: longer_than_a_short_string}}, *a, *a]");
  std::string out;
  out.reserve(10'000);
  EXPECT_EQ(allocations_of([&] { codec.append_json(payload, out); }).count, 0U);
  EXPECT_EQ(allocations_of([&] { codec.append_yaml(payload, out); }).count, 0U);
  EXPECT_EQ(allocations_of([&] { codec.to_json(payload); }).count, 1U);
}

TEST(Limits, ADynamicMessageKeepsBytesAsBytes) {
  DynamicMessage image(standard("sensor_msgs/Image"));
  image.resize("data", 1'000'000);
  const Buffer payload = image.encode();
  EXPECT_LT(allocations_of([&] { image.decode(payload); }).bytes, 1'010'000U);
}

TEST(Limits, ATypeThatDoublesCompilesInProportionToItsDefinition) {
  for (const TypePtr& type : {doubled(defined("int8 x"), 28, Arity::Single),
                              doubled(defined("int8 x"), 60, Arity::Sequence)}) {
    EXPECT_LT(allocations_of([&] { const TextCodec codec(type); }).bytes, 1'000'000U);
  }
  // Large enough for some levels to be called, not laid out in line.
  const TextCodec codec(doubled(defined("int8 x 1"), 8, Arity::Single));
  EXPECT_EQ(codec.encode(codec.to_json(codec.encode(""))), codec.encode(""));
}

TEST(Limits, NestingIsBounded) {
  const TextCodec codec(defined("int8[] x"));
  for (const std::string start : {"x: ", R"({"x":)"}) {
    EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"128 deep, the limit `value_nesting`"},
                      [&] { codec.encode(start + std::string(100'000, '[')); }));
  }
  const TextCodec shallow(codec.type(), {.value_nesting = 2});
  EXPECT_EQ(shallow.encode("x: [1]"), codec.encode("x: [1]"));
  for (const char* text : {"x: [[1]]", "{y: &a [1], x: [*a]}"})
    EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"value_nesting"}, [&] { shallow.encode(text); }));
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"type_nesting"},
                    [] { TextCodec(standard("geometry_msgs/Twist"), {.type_nesting = 1}); }));
}

TEST(Limits, AliasesCannotMultiplyAValue) {
  std::string text = "&n0 {}";
  for (int level = 0; level < 40; ++level) {
    const std::string inner = "*n" + std::to_string(level);
    text.insert(0, "&n" + std::to_string(level + 1) + " {left: [");
    text.append("], right: [").append(inner).append("]}");
  }
  const TextCodec codec(doubled(defined(""), 40, Arity::Sequence));
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"aliases"}, [&] { codec.encode(text); }));
}

TEST(Limits, MessageSizeIsBoundedBothWays) {
  const Limits limits{.message_bytes = 20};
  const TextCodec codec(defined("string x"), limits);
  EXPECT_EQ(codec.to_json(codec.encode("x: elevenbytes")), R"({"x":"elevenbytes"})");
  const auto too_large = [](auto work) {
    return fails(ErrorCode::LimitExceeded, {"message_bytes"}, work);
  };
  EXPECT_TRUE(too_large([&] { codec.encode("x: twelve_bytes"); }));
  EXPECT_TRUE(too_large([&] { codec.to_json(payload_of_string("twelve_bytes")); }));
  EXPECT_TRUE(too_large([&] { DynamicMessage(defined("int8[100] x"), limits); }));
  EXPECT_TRUE(too_large([&] { DynamicMessage(defined("int64[] x")).resize("x", SIZE_MAX / 4); }));
}

}  // namespace
}  // namespace rozen::test
