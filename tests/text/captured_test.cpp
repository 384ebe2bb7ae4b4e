#include "cdr/captured.hpp"

#include "rozen/text.hpp"

namespace rozen::test {
namespace {

template <class Check>
void for_each_captured(Check check) {
  static const std::vector<Captured> messages = captured_messages();
  ASSERT_EQ(messages.size(), 80U);
  for (const Captured& message : messages) {
    SCOPED_TRACE(message.label);
    check(TextCodec(standard(message.type)), message);
  }
}

TEST(CapturedText, DecodesToTheValuesThatWereSent) {
  for_each_captured([](const TextCodec& codec, const Captured& message) {
    // Comparing text tells 1 from 1.0, and sees the order of the keys.
    EXPECT_EQ(nlohmann::ordered_json::parse(codec.to_json(message.payload)).dump(),
              message.values.dump());
  });
}

TEST(CapturedText, EncodesToTheBytesThatWereSent) {
  for_each_captured([](const TextCodec& codec, const Captured& message) {
    EXPECT_EQ(codec.encode(message.values.dump()), message.clean);
    EXPECT_EQ(codec.encode(message.values.dump(1, '\t', /*ensure_ascii=*/true)), message.clean);
    EXPECT_EQ(codec.encode(codec.to_json(message.payload)), message.clean);
    EXPECT_EQ(codec.encode(codec.to_yaml(message.payload)), message.clean);
  });
}

TEST(CapturedText, DefaultsAreThoseOfRos) {
  int checked = 0;
  for_each_captured([&](const TextCodec& codec, const Captured& message) {
    if (!message.label.ends_with(", defaults")) return;
    EXPECT_EQ(codec.encode(""), message.clean);
    ++checked;
  });
  EXPECT_GT(checked, 10);
}

TEST(CapturedText, SlicesAndByteOrderChangeNothing) {
  for_each_captured([](const TextCodec& codec, const Captured& message) {
    const std::string json = codec.to_json(message.payload);
    const Buffer swapped = ByteSwapper::swapped(*codec.type(), message.payload);
    EXPECT_EQ(codec.to_yaml(swapped, {2}), codec.to_yaml(message.payload, {2}));
    std::vector<std::size_t> everywhere;
    for (std::size_t cut = 0; cut <= message.payload.size(); ++cut) {
      ASSERT_EQ(codec.to_json(sliced(message.payload, {cut})), json) << cut;
      everywhere.insert(everywhere.end(), {cut, cut});
    }
    EXPECT_EQ(codec.to_json(swapped), json);
    EXPECT_EQ(codec.to_json(sliced(message.payload, everywhere)), json);
    EXPECT_EQ(codec.to_json(sliced(swapped, everywhere)), json);
  });
}

}  // namespace
}  // namespace rozen::test
