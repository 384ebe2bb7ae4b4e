#include "wire/loss_counter.hpp"

#include <gtest/gtest.h>

#include "vectors.hpp"
#include "wire/buffer_group.hpp"
#include "wire/key_format.hpp"

namespace rozen::wire {
namespace {

using namespace std::chrono_literals;

struct Replay {
  void hear(std::int64_t sequence, bool on_group_key = true, Duration after = 1s,
            const Gid& publisher = {}) {
    lost += counter.observe(publisher, sequence, on_group_key, now += after);
  }
  std::uint64_t total() { return lost += counter.release(now + 1h); }

  LossCounter counter;
  Time now;
  std::uint64_t lost = 0;
};

/// What a joined subscription counts from the real publisher's trace, if one message goes missing.
std::uint64_t losses_in_trace(const std::string& topic, int missing_message,
                              std::size_t expected_heard) {
  const KeyFormat& format = rmw_zenoh_format();
  Replay replay;
  std::size_t heard = 0;
  for (const auto& record : test::records_of("lyrical_buffer.jsonl")) {
    const std::string key = record["key"];
    if (const auto entity = format.parse_token(key); entity && record["event"] == "token") {
      if (entity->name == topic && entity->kind == EntityKind::Subscription &&
          !is_in_buffer_group(*entity)) {
        replay.counter.forget_strides(replay.now += 1s);
      }
    } else if (record["event"] == "sample" && key.starts_with("0" + topic + "/") &&
               record.contains("values") && key.find("/_buf/") == std::string::npos &&
               record["values"]["header"]["stamp"]["sec"] != missing_message) {
      const Attachment attachment =
          format.read_attachment(test::from_hex(record["attachment"])).value();
      replay.hear(attachment.sequence, key.ends_with("/_buf_cpu"), 1s, attachment.gid);
      ++heard;
    }
  }
  EXPECT_EQ(heard, expected_heard);
  return replay.total();
}

TEST(LossCounter, TheRealPublishersSkewIsNoLoss) {
  EXPECT_EQ(losses_in_trace("/stride", 0, 10), 0U);
  EXPECT_EQ(losses_in_trace("/joined", 0, 6), 0U);
}

TEST(LossCounter, AMessageMissingFromTheRealTraceIsCounted) {
  EXPECT_EQ(losses_in_trace("/stride", 3, 9), 1U);
  EXPECT_EQ(losses_in_trace("/stride", 9, 9), 1U);
}

TEST(LossCounter, OnThePlainKeyEveryGapCountsButNotAStartOrARepeat) {
  Replay replay;
  for (const int sequence : {50, 51, 54, 54, 1, 3}) replay.hear(sequence, false);
  EXPECT_EQ(replay.lost, 3U);
}

TEST(LossCounter, AStepThatIsNoMultipleStartsAnew) {
  Replay replay;
  for (const int sequence : {1, 3, 5, 8, 11, 20}) replay.hear(sequence);
  EXPECT_EQ(replay.total(), 2U);
}

TEST(LossCounter, ATokenThatTrailsTheDataTakesTheReportBack) {
  Replay replay;
  for (const int sequence : {1, 2, 3, 5, 7}) replay.hear(sequence, true, 10ms);
  EXPECT_EQ(replay.counter.release(replay.now), 0U);
  replay.counter.forget_strides(replay.now);
  for (const int sequence : {9, 11, 13}) replay.hear(sequence);
  EXPECT_EQ(replay.total(), 0U);
}

TEST(LossCounter, ATokenThatThePublisherSeesLaterTeachesNoStaleStride) {
  Replay replay;
  replay.hear(1);
  replay.counter.forget_strides(replay.now);
  for (const int sequence : {2, 3, 4}) replay.hear(sequence, true, 10ms);
  for (const int sequence : {6, 8, 10, 12}) replay.hear(sequence);
  EXPECT_EQ(replay.total(), 0U);
}

}  // namespace
}  // namespace rozen::wire
