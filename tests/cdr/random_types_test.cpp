#include "random_types.hpp"

#include "cdr/generated_checks.hpp"
#include "cdr/random_messages.hpp"
#include "rozen/text.hpp"

namespace rozen::test {
namespace {

template <class... Types>
std::vector<Generated> erased(std::tuple<Types...>* /*types*/) {
  return Generated::of_each<Types...>();
}

TEST(RandomTypes, GeneratedCodeAgreesWithTheReferenceAndThePlan) {
  RandomMessages random(1);
  for (const Generated& generated : erased(static_cast<random_msgs::msg::All*>(nullptr))) {
    SCOPED_TRACE(generated.codec->definition);
    const TextCodec text(generated.codec->type());
    const std::shared_ptr<void> message = generated.codec->create();
    EXPECT_EQ(generated.codec->encode(message.get()).to_vector(), text.encode(""));
    for (int round = 0; round < 5; ++round) {
      const Sample sample = random.sample(*text.type());
      generated.expect_reads(sample.payload, text.encode(text.to_json(sample.payload)),
                             message.get());
      EXPECT_TRUE(same_leaves(generated.leaves(message.get()), sample.leaves));
    }
  }
}

}  // namespace
}  // namespace rozen::test
