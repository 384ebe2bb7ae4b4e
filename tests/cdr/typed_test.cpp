#include <algorithm>
#include <numeric>

#include "cdr/fixtures.hpp"
#include "rozen/codec.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/sensor_msgs/msg/point_cloud2.hpp"
#include "rozen/shape_msgs/msg/solid_primitive.hpp"
#include "rozen/std_msgs/msg/bool.hpp"
#include "rozen/std_msgs/msg/string.hpp"
#include "rozen/test_msgs/msg/strings.hpp"
#include "rozen/test_msgs/msg/w_strings.hpp"

namespace rozen::test {
namespace {

using sensor_msgs::msg::Image;
using sensor_msgs::msg::JointState;
using sensor_msgs::msg::PointCloud2;
using std_msgs::msg::String;

Image image_of(std::size_t size) {
  Image image{.encoding = "mono8", .data = Buffer(size)};
  std::iota(image.data.begin(), image.data.end(), 0);
  return image;
}

bool lies_in(const void* pointer, Bytes bytes) {
  return std::less_equal<>()(bytes.data(), pointer) &&
         std::less<>()(pointer, bytes.data() + bytes.size());
}

TEST(Reader, TakesStringsAsFastCdrDoes) {
  EXPECT_EQ(decode<String>(from_hex("00010000 00000000")).data, "");
  EXPECT_EQ(decode<String>(from_hex("00010000 02000000 6869")).data, "hi");
  EXPECT_EQ(decode<String>(from_hex("0001ffff 03000000 686900 abcd")).data, "hi");
}

TEST(Reader, ReadsAnyNonZeroBoolAsTrue) {
  EXPECT_EQ(encode(decode<std_msgs::msg::Bool>(from_hex("00010000 02"))), from_hex("00010000 01"));
}

TEST(Reader, RefusesOtherEncodings) {
  for (const char* header : {"00030000", "00070000", "01010000"}) {
    EXPECT_TRUE(fails(ErrorCode::BadPayload, {"not plain CDR"},
                      [&] { decode<String>(from_hex(header + std::string("0100000000"))); }));
  }
  EXPECT_TRUE(fails(ErrorCode::BadPayload, {"0 bytes"}, [] { decode<String>(Payload()); }));
}

TEST(Reader, RefusesAnImpossibleCountBeforeAllocating) {
  Buffer bytes = encode(JointState{});
  std::fill_n(bytes.begin() + 20, 4, 0xFF);
  JointState state;
  EXPECT_TRUE(fails(ErrorCode::BadPayload, {"4294967295"}, [&] { decode(bytes, state); }));
  EXPECT_EQ(state.name.capacity(), 0U);
}

TEST(Reader, RefusesASequencePastItsBound) {
  Buffer bytes = from_hex("00010000 01000000 04000000");
  bytes.resize(100);
  EXPECT_TRUE(fails(ErrorCode::BadPayload, {"bound of 3"},
                    [&] { decode<shape_msgs::msg::SolidPrimitive>(bytes); }));
}

TEST(Reader, RefusesAWideUnitPastSixteenBits) {
  Buffer bytes = encode(test_msgs::msg::WStrings{.wstring_value = u"a"});
  bytes.at(10) = 1;
  EXPECT_TRUE(
      fails(ErrorCode::BadPayload, {"0x10061"}, [&] { decode<test_msgs::msg::WStrings>(bytes); }));
}

TEST(Writer, RefusesWhatBreaksABound) {
  EXPECT_TRUE(fails(ErrorCode::BadValue, {"dimensions"},
                    [] { encode(shape_msgs::msg::SolidPrimitive{.dimensions = {1, 2, 3, 4}}); }));
  EXPECT_TRUE(fails(ErrorCode::BadValue, {"bounded_string_value"}, [] {
    encode(test_msgs::msg::Strings{.bounded_string_value = std::string(23, 'x')});
  }));
}

TEST(Writer, ZeroesPaddingInAUsedBuffer) {
  for (std::size_t size = 0; size < 40; ++size) {
    const JointState state{.name = {std::string(size, 'x')}, .position = {1}, .effort = {2}};
    Buffer used(200, 0xFF);
    encode(state, used);
    EXPECT_EQ(used, encode(state));
    EXPECT_EQ(decode<JointState>(used), state);
  }
}

TEST(Writer, LeavesBulkArraysWhereTheyAre) {
  // Every alignment of an array's start, and of what follows it.
  for (std::size_t extra = 0; extra < 8; ++extra) {
    const auto gathers = [](const auto& message, const void* bulk) {
      const cdr::Sizer sizer = cdr::measure(message);
      Buffer buffer(sizer.size() - sizer.bulk_size(), 0xFF);
      std::vector<Bytes> slices;
      cdr::Writer writer(buffer.data(), &slices);
      writer(message);
      writer.finish();
      EXPECT_EQ(Payload(std::span<const Bytes>(slices)).to_vector(), encode(message));
      EXPECT_EQ(slices.at(1).data(), bulk);
    };
    const PointCloud2 cloud{.data = Buffer(cdr::bulk_bytes + extra, 7), .is_dense = true};
    gathers(cloud, cloud.data.data());
    const std::vector<double> bulk(cdr::bulk_bytes, 0.5);
    const JointState state{{}, {std::string(extra, 'x')}, bulk, {1}, bulk};
    gathers(state, state.position.data());
  }
}

TEST(Writer, LeavesRoomForAPlaceholder) {
  const Image image = image_of(101);
  const Image::View view{.encoding = "mono8", .data = SharedArray<std::uint8_t>::placeholder(101)};
  const cdr::Sizer sizer = cdr::measure(view);
  EXPECT_EQ(sizer.placeholders(), 1U);
  Buffer buffer(sizer.size());
  cdr::Writer writer(buffer.data());
  writer(view);
  ASSERT_EQ(writer.placeholder().size(), 101U);
  std::ranges::copy(image.data, writer.placeholder().begin());
  EXPECT_EQ(buffer, encode(image));
}

TEST(Writer, NeverSendsAPlaceholderUnfilled) {
  const Image::View view{.data = SharedArray<std::uint8_t>::placeholder(101)};
  EXPECT_TRUE(fails(ErrorCode::BadValue, {"placeholder"}, [&] { encode(view); }));
  EXPECT_TRUE(
      fails(ErrorCode::BadValue, {"placeholder"}, [&] { codec_of<Image::View>.encode(&view); }));
}

TEST(View, SharesAnOwnedPayloadAndKeepsItAlive) {
  const Image image = image_of(1000);
  Payload payload(encode(image));
  const std::weak_ptr<const void> owner = payload.owner();
  auto view = decode<Image::View>(payload);
  EXPECT_TRUE(lies_in(view.data.data(), payload.slices()[0]));
  payload = {};
  EXPECT_TRUE(std::ranges::equal(view.data, image.data));
  EXPECT_FALSE(owner.expired());
  view = {};
  EXPECT_TRUE(owner.expired());
}

TEST(View, SharesASliceThatHoldsAWholeArray) {
  // Here padding lies between the array's count and its elements.
  const Buffer bytes = encode(JointState{.name = {"wrist"}, .position = {1, 2}});
  const std::size_t array_begin = 44;
  const Payload payload = sliced(bytes, {array_begin});
  const auto view = decode<JointState::View>(payload);
  EXPECT_EQ(static_cast<const void*>(view.position.data()), payload.slices()[1].data());
  EXPECT_EQ(view.position[1], 2);
}

TEST(View, CopiesWhatItCannotShare) {
  const Image image = image_of(1000);
  const Buffer bytes = encode(image);
  const auto of_borrowed = decode<Image::View>(bytes);
  EXPECT_FALSE(lies_in(of_borrowed.data.data(), bytes));
  EXPECT_TRUE(std::ranges::equal(of_borrowed.data, image.data));
  EXPECT_EQ(decode<Image::View>(sliced(bytes, {500})), of_borrowed);

  // The header's four bytes put a double off its alignment in memory.
  const auto misaligned = decode<JointState::View>(encode(JointState{.position = {1, 2}}));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(misaligned.position.data()) % alignof(double), 0U);
  EXPECT_EQ(misaligned.position[1], 2);
}

TEST(Payload, OwnedCopiesOnlyWhatIsBorrowed) {
  const Buffer bytes{1, 2, 3};
  const Payload copy = Payload(bytes).owned();
  EXPECT_NE(copy.slices()[0].data(), bytes.data());
  EXPECT_EQ(copy.to_vector(), bytes);
  EXPECT_EQ(copy.owned().slices()[0].data(), copy.slices()[0].data());
}

}  // namespace
}  // namespace rozen::test
