#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <memory_resource>

#include "bridge/route.hpp"

namespace rozen::bridge {

/// Holds one topic's messages between Zenoh's thread and a lane, and limits their rate and number.
/// Each bound holds for each publisher, and always keeps its newest message. Thread-safe.
class TopicQueue final : public Lane::Work, public std::enable_shared_from_this<TopicQueue> {
 public:
  struct Publisher {
    Gid mirror;
    bool is_latched;
  };

  TopicQueue(Course course, const TopicLimits& limits);

  const Course& course() const { return course_; }

  /// `depth` is the most that a listener keeps; nothing if one keeps all.
  void configure(const std::map<Gid, Publisher>& publishers, std::optional<std::size_t> depth);
  void push(transport::Incoming&& incoming, const transport::Provenance& provenance,
            bool on_group_key);
  /// Readies a sample of a history for the other side, and tells whether it may go there.
  bool adapt(transport::HistoryEntry& entry);
  /// Runs `task` after what waits now has been sent.
  void then(Lane::Task task);
  /// The lane of the link that its messages take.
  transport::Lane link_lane() const;
  /// Nothing more is sent.
  void close();

  void take_turn(Lane& lane) override;

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// One publisher's share.
  struct Feed {
    Gid gid{};  // As the other side sees it.
    bool is_announced = false;
    bool is_latched = false;
    bool on_group_key = false;
    std::int64_t last_sequence = 0;
    /// Numbers that went to no message which the other side should miss.
    std::int64_t skipped = 0;
    std::size_t waiting = 0;
  };

  struct Letter {
    std::shared_ptr<Feed> feed;
    wire::Attachment attachment;
    transport::Provenance provenance;
    SteadyTime arrival;
    std::size_t size;
    /// The payload is in one of these.
    Payload large{};
    std::array<std::uint8_t, transport::Relay::largest_lent> small{};
  };
  using Letters = std::pmr::deque<Letter>;

  std::optional<wire::Attachment> read_attachment(Bytes bytes) const;
  /// Null if a bridge sent it.
  std::shared_ptr<Feed> feed_of(const Gid& publisher);
  bool translate(Payload& payload) const;
  void hold(Letter&& letter);
  void release_held();
  void await_room(Lock& lock);
  void enqueue(Letter&& letter, bool is_lossless);
  Letter remove(const Letters::iterator& position);
  /// Than that many quarters of the bound at which a keep-all publisher waits.
  bool is_fuller_than(std::size_t quarters) const;

  const Course course_;
  const TopicLimits limits_;
  const std::unique_ptr<transport::RelaySender> sender_;
  std::atomic<Lane*> lane_;
  std::mutex sending_;

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::map<Gid, std::shared_ptr<Feed>> feeds_;
  std::optional<std::size_t> depth_;
  // The thread that frees is not the one that allocates, which is `malloc`'s slow path.
  std::pmr::unsynchronized_pool_resource pool_;
  Letters letters_{&pool_};
  std::size_t bytes_ = 0;
  std::size_t turns_ = 0;  // That the lanes owe.
  std::uint64_t taken_ = 0;
  std::optional<std::uint64_t> stuck_at_;  // The `taken_` at which waiting for room was in vain.
  std::size_t waiters_ = 0;
  std::vector<Letter> held_;  // By the rate limit.
  SteadyTime next_release_{};
  bool closed_ = false;
};

}  // namespace rozen::bridge
