#include "rozen/bag.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <filesystem>

#include "bag/file.hpp"
#include "errors.hpp"
#include "rozen/registry.hpp"
#include "rozen/sensor_msgs/msg/range.hpp"
#include "rozen/std_msgs/msg/string.hpp"
#include "rozen/text.hpp"

namespace rozen {
namespace {

using sensor_msgs::msg::Range;
using std_msgs::msg::String;

Time at(std::int64_t nanoseconds) { return Time(Duration(nanoseconds)); }

class Bag : public testing::Test {
 protected:
  ~Bag() override { std::filesystem::remove_all(path); }

  const std::string path = testing::TempDir() + "rozen_bag_" + std::to_string(getpid());
};

TEST_F(Bag, GivesBackWhatWasWrittenInTimeOrderHoweverItIsSplit) {
  using Written = std::tuple<std::uint8_t, bool, std::string>;
  EXPECT_TRUE(rc::check([&](std::vector<Written> written, std::uint8_t form) {
    std::filesystem::remove_all(path);
    BagWriter writer(path, {.compression = static_cast<BagCompression>(form % 4),
                            .file_bytes = 3000 + 100 * form});
    for (const auto& [time, is_left, text] : written)
      writer.write(is_left ? "/left" : "/right", at(time), String{text});
    writer.close();

    std::vector<Written> read;
    for (const BagMessage& message : BagReader(path).messages()) {
      read.emplace_back(message.time.time_since_epoch().count(), message.topic->name == "/left",
                        message.as<String>().data);
    }
    std::ranges::stable_sort(written, {}, [](const Written& one) { return std::get<0>(one); });
    RC_ASSERT(read == written);
  }));
}

TEST_F(Bag, ConvertsAnotherVersionOfATypeAndRefusesAnotherType) {
  const TypePtr old = Registry({.distro = Distro::Humble}).get("sensor_msgs/msg/Range");
  {
    BagWriter writer(path);
    writer.write(writer.topic_for("/range", old), at(1), TextCodec(old).encode("range: 2.5"));
  }
  BagMessages messages = BagReader(path).messages();
  const BagMessage message = *messages.next();
  EXPECT_EQ(messages.next(), nullptr);
  EXPECT_EQ(message.as<Range>().range, 2.5);
  EXPECT_TRUE(fails(ErrorCode::TypeMismatch, {"/range"}, [&] { message.as<String>(); }));
}

TEST_F(Bag, MarksWhatALaterFileOnlyRepeats) {
  BagWriter writer(path, {.file_duration = Duration(10)});
  const auto map =
      writer.add_topic({.name = "/map", .offered = {Qos::latched()}, .layout = type_of<String>()});
  writer.write(map, at(0), encode(String{"old"}));
  writer.write(map, at(1), encode(String{"new"}));
  writer.write("/n", at(10), String{"n"});
  writer.write(map, at(20), encode(String{"newest"}));
  writer.close();

  const auto texts_of = [](const std::string& recording) {
    std::string texts;
    for (const BagMessage& message : BagReader(recording).messages())
      texts += message.as<String>().data + (message.is_repeat ? "* " : " ");
    return texts;
  };
  EXPECT_EQ(texts_of(path), "old new new* n newest ");
  EXPECT_EQ(texts_of(BagReader(path).summary().files.at(1).path), "new n ");
}

TEST_F(Bag, ALayoutThatComesLateServesTheEarlierMessagesToo) {
  const TypePtr own = parse_concatenated("own/msg/Word", "string data");
  BagWriter writer(path);
  const auto bare = writer.add_topic({.name = "/own", .type = own->name, .hash = own->hash});
  writer.write(bare, at(1), encode(String{"early"}));
  writer.write(writer.topic_for("/own", own), at(2), encode(String{"late"}));
  writer.flush();

  const BagReader reader(path);
  ASSERT_EQ(reader.topics().size(), 1U);
  EXPECT_EQ(reader.topics()[0].known_layout()->hash, own->hash);
  BagMessages messages = reader.messages();
  EXPECT_EQ(messages.next()->time, at(1));
  EXPECT_EQ(messages.next()->time, at(2));
  EXPECT_THROW(messages.next(), DamagedBag);
  EXPECT_EQ(messages.next(), nullptr);
}

}  // namespace
}  // namespace rozen
