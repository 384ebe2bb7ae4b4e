#include "cdr/captured.hpp"
#include "cdr/random_messages.hpp"
#include "rozen/dynamic_message.hpp"

namespace rozen::test {
namespace {

template <class Check>
void for_random_messages(std::uint64_t seeds, Check check) {
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    RandomMessages random(seed);
    const TextCodec codec(random.type(/*with_idl_kinds=*/true));
    SCOPED_TRACE(concatenated_definition(*codec.type()));
    for (int round = 0; round < 3; ++round) check(codec, random.sample(*codec.type()), random);
  }
}

TEST(RandomText, JsonHoldsTheValuesAndBothFormsReadBack) {
  for_random_messages(500, [](const TextCodec& codec, const Sample& sample, RandomMessages&) {
    const std::string json = codec.to_json(sample.payload);
    EXPECT_EQ(leaves_of(nlohmann::ordered_json::parse(json)), as_json(sample.leaves));
    EXPECT_EQ(codec.encode(json), sample.payload) << json;
    const std::string yaml = codec.to_yaml(sample.payload);
    EXPECT_EQ(codec.encode(yaml), sample.payload) << yaml;
    EXPECT_EQ(codec.to_json(ByteSwapper::swapped(*codec.type(), sample.payload)), json);
  });
}

TEST(RandomText, ADynamicMessageHoldsTheValuesAtTheirPaths) {
  for_random_messages(300, [](const TextCodec& codec, const Sample& sample, RandomMessages&) {
    const DynamicMessage message(codec.type(), sample.payload);
    EXPECT_EQ(message.encode(), sample.payload);
    DynamicMessage copy = message;
    std::vector<Literal> visited;
    std::vector<Literal> found;
    message.for_each([&](std::string_view path, const Field&, const Literal& value) {
      visited.push_back(value);
      found.push_back(message.get(path));
      copy.set(path, value);
    });
    EXPECT_TRUE(same_leaves(visited, sample.leaves));
    EXPECT_TRUE(same_leaves(found, sample.leaves));
    EXPECT_EQ(copy.encode(), sample.payload);
    EXPECT_EQ(DynamicMessage(codec.type()).encode(), codec.encode(""));
  });
}

TEST(RandomText, EveryTruncationIsRefusedAndLeavesNoTrace) {
  for_random_messages(100, [](const TextCodec& codec, const Sample& sample, RandomMessages&) {
    DynamicMessage message(codec.type(), sample.payload);
    std::string out = "kept";
    for (std::size_t size = 0; size < sample.payload.size(); ++size) {
      const Buffer cut(sample.payload.data(), sample.payload.data() + size);
      ASSERT_TRUE(fails(ErrorCode::BadPayload, {}, [&] { codec.append_json(cut, out); }));
      ASSERT_TRUE(fails(ErrorCode::BadPayload, {}, [&] { codec.append_yaml(cut, out, {1}); }));
      ASSERT_TRUE(fails(ErrorCode::BadPayload, {}, [&] { message.decode(cut); }));
    }
    EXPECT_EQ(out, "kept");
    EXPECT_EQ(message.encode(), sample.payload);
  });
}

TEST(RandomText, ACorruptPayloadGivesValidJsonOrIsRefused) {
  for_random_messages(300, [](const TextCodec& codec, Sample sample, RandomMessages& random) {
    for (int i = 0; i < 5; ++i) {
      sample.payload[random.below(sample.payload.size())] =
          static_cast<std::uint8_t>(random.below(256));
      try {
        const std::string json = codec.to_json(sample.payload);
        EXPECT_TRUE(nlohmann::ordered_json::accept(json)) << json;
        EXPECT_EQ(DynamicMessage(codec.type(), sample.payload).to_json(), json);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::BadPayload) << error.what();
      }
    }
  });
}

TEST(RandomText, CorruptTextGivesAValidPayloadOrIsRefused) {
  for_random_messages(
      300, [](const TextCodec& codec, const Sample& sample, RandomMessages& random) {
        constexpr std::string_view marks = "{}[]:,-+.e09x_'\" \n&*!\\\xFF";
        for (std::string text : {codec.to_json(sample.payload), codec.to_yaml(sample.payload)}) {
          text[random.below(text.size())] = marks[random.below(marks.size())];
          try {
            const Buffer payload = codec.encode(text);
            EXPECT_EQ(DynamicMessage(codec.type(), payload).encode(), payload);
          } catch (const Error& error) {
            EXPECT_EQ(error.code(), ErrorCode::BadValue) << error.what();
          }
        }
      });
}

}  // namespace
}  // namespace rozen::test
