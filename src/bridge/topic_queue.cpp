#include "bridge/topic_queue.hpp"

#include <algorithm>
#include <utility>

#include "rozen/error.hpp"

namespace rozen::bridge {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_bytes = std::size_t{32} << 20;
constexpr std::size_t most_lossless = 4096;
constexpr std::size_t bookkeeping_bytes = 512;
// A burst on a healthy link passes whole. What has waited longer yields to the listeners' depth.
constexpr Duration burst_time = 500ms;
// Well under the 5 s after which a router cuts off a client that blocks it.
constexpr Duration longest_stall = 1s;
constexpr std::size_t bulk_bytes = std::size_t{32} << 10;
constexpr std::size_t bulk_buffer_bytes = std::size_t{2} << 10;
constexpr std::size_t most_feeds = 4096;

}  // namespace

TopicQueue::TopicQueue(Course course, const TopicLimits& limits)
    : course_(std::move(course)),
      limits_(limits),
      sender_(course_.to.network->relay.declare_sender(course_.to.key)),
      lane_(&course_.to.network->prompt) {}

void TopicQueue::configure(const std::map<Gid, Publisher>& publishers,
                           std::optional<std::size_t> depth) {
  const Lock lock(mutex_);
  depth_ = depth;
  for (auto& [gid, feed] : feeds_) {
    if (std::exchange(feed->is_announced, false) && !publishers.contains(gid))
      feed->gid = Echoes::stand_in_for(gid);
  }
  for (const auto& [gid, publisher] : publishers) {
    auto& feed = feeds_[gid];
    if (!feed) feed = std::make_shared<Feed>();
    feed->gid = publisher.mirror;
    feed->is_announced = true;
    feed->is_latched = publisher.is_latched;
  }
  std::erase_if(feeds_, [](const auto& entry) {
    return !entry.second->is_announced && entry.second.use_count() == 1;
  });
}

std::optional<wire::Attachment> TopicQueue::read_attachment(Bytes bytes) const {
  auto attachment = format().read_attachment(bytes);
  // ROS would drop it, or crash on it.
  if (!attachment)
    course_.counters->refuse(course_.name(), "it lacks the attachment of a current rmw_zenoh");
  return attachment;
}

std::shared_ptr<TopicQueue::Feed> TopicQueue::feed_of(const Gid& publisher) {
  const auto known = feeds_.find(publisher);
  if (known != feeds_.end() && known->second->is_announced) return known->second;
  if (course_.from.network->echoes.contains(publisher)) return nullptr;
  if (known != feeds_.end()) return known->second;
  // A publisher's first messages may come before its token, and its last ones after.
  auto feed = std::make_shared<Feed>(Echoes::stand_in_for(publisher));
  if (feeds_.size() < most_feeds) feeds_.emplace(publisher, feed);
  return feed;
}

bool TopicQueue::translate(Payload& payload) const try {
  course_.translation->outward.apply(payload);
  course_.counters->carry(payload.size());
  return true;
} catch (const Error& error) {
  course_.counters->refuse(course_.name(), error.what());
  return false;
}

void TopicQueue::push(transport::Incoming&& incoming, const transport::Provenance& provenance,
                      bool on_group_key) {
  auto attachment = read_attachment(incoming.attachment.value_or(Bytes()));
  if (!attachment) return;
  Lock lock(mutex_);
  const bool is_lossless = provenance.blocks && !depth_ && !limits_.queue && !limits_.rate;
  if (is_lossless && is_fuller_than(4)) await_room(lock);
  auto feed = closed_ ? nullptr : feed_of(attachment->gid);
  if (!feed) return;

  // A buffer publisher spends a number on each copy, which the other side would count as losses.
  const std::int64_t last = std::exchange(feed->last_sequence, attachment->sequence);
  const bool was_on_group_key = std::exchange(feed->on_group_key, on_group_key);
  if (was_on_group_key && attachment->sequence > last)
    feed->skipped += attachment->sequence - last - 1;
  attachment->sequence = std::max<std::int64_t>(attachment->sequence - feed->skipped, 1);
  attachment->gid = feed->gid;

  // A listener would ask again for each latched message that is passed over.
  const bool is_limited = limits_.rate && !feed->is_latched && !provenance.source;
  Letter letter{std::move(feed), *attachment, provenance,
                is_lossless ? SteadyTime() : SteadyClock::now(), incoming.payload.size()};
  if (incoming.payload.owner()) {
    letter.large = std::move(incoming.payload);
  } else {
    incoming.payload.copy_to(letter.small.data());
  }
  // Only a history needs it, and a router complains of one that is ahead of its own clock.
  if (letter.feed->is_announced && !letter.feed->is_latched) letter.provenance.time.reset();
  if (is_limited) return hold(std::move(letter));
  enqueue(std::move(letter), is_lossless);
  if (turns_ >= letters_.size()) return;
  ++turns_;
  lock.unlock();
  lane_.load()->post(shared_from_this());
}

// The newest message waits for its time in place of being dropped: it may be a stop.
void TopicQueue::hold(Letter&& letter) {
  if (held_.empty()) {
    course_.to.network->prompt.post_at(next_release_,
                                       [self = shared_from_this()] { self->release_held(); });
  }
  if (const auto older = std::ranges::find(held_, letter.feed, &Letter::feed);
      older != held_.end()) {
    held_.erase(older);
    ++course_.counters->limited;
    ++letter.feed->skipped;
    letter.attachment.sequence = std::max<std::int64_t>(letter.attachment.sequence - 1, 1);
  }
  held_.push_back(std::move(letter));
}

void TopicQueue::release_held() {
  const Lock lock(mutex_);
  next_release_ = deadline_after(
      std::chrono::duration_cast<Duration>(std::chrono::duration<double>(1 / *limits_.rate)));
  for (Letter& letter : std::exchange(held_, {})) enqueue(std::move(letter), false);
  for (; turns_ < letters_.size(); ++turns_) lane_.load()->post(shared_from_this());
}

// Holding up Zenoh's thread holds up the publisher, as both ends of a keep-all topic have asked.
void TopicQueue::await_room(Lock& lock) {
  ++waiters_;
  while (!closed_ && is_fuller_than(4) && stuck_at_ != taken_) {
    const std::uint64_t before = taken_;
    if (has_room_.wait_for(lock, longest_stall) == std::cv_status::timeout && taken_ == before)
      stuck_at_ = taken_;
  }
  --waiters_;
}

void TopicQueue::enqueue(Letter&& letter, bool is_lossless) {
  const std::size_t size = letter.size;
  // For good: a message that went back to the prompt lane would overtake the one before it.
  if (size >= (course_.translation->holds_buffer ? bulk_buffer_bytes : bulk_bytes))
    lane_ = &course_.to.network->bulk;

  const Feed& feed = *letter.feed;
  const bool is_bounded = !is_lossless || stuck_at_ == taken_;
  while (is_bounded && feed.waiting != 0) {
    const bool is_full = bytes_ > most_bytes || feed.waiting >= limits_.queue.value_or(-1);
    if (!is_full && (limits_.queue || feed.waiting < depth_.value_or(-1))) break;
    const auto oldest = std::ranges::find(letters_, letter.feed, &Letter::feed);
    if (!is_full && letter.arrival - oldest->arrival < burst_time) break;
    remove(oldest);
    course_.counters->drop(course_.name());
  }
  ++letter.feed->waiting;
  bytes_ += bookkeeping_bytes + size;
  letters_.push_back(std::move(letter));
}

TopicQueue::Letter TopicQueue::remove(const Letters::iterator& position) {
  Letter letter = std::move(*position);
  position == letters_.begin() ? letters_.pop_front() : static_cast<void>(letters_.erase(position));
  --letter.feed->waiting;
  bytes_ -= bookkeeping_bytes + letter.size;
  return letter;
}

bool TopicQueue::is_fuller_than(std::size_t quarters) const {
  return 4 * bytes_ > quarters * most_bytes || 4 * letters_.size() > quarters * most_lossless;
}

void TopicQueue::take_turn(Lane& lane) {
  if (Lane* const current = lane_; current != &lane) return current->post(shared_from_this());
  // The lane that the topic has left may still be sending.
  const Lock sending(sending_);
  Lock lock(mutex_);
  --turns_;
  if (letters_.empty()) return;
  Letter letter = remove(letters_.begin());
  ++taken_;
  const bool wakes = waiters_ != 0 && !is_fuller_than(2);
  lock.unlock();
  if (wakes) has_room_.notify_all();

  Payload payload =
      letter.large.owner() ? std::move(letter.large) : Bytes(letter.small.data(), letter.size);
  if (!translate(payload)) return;
  wire::AttachmentBuffer buffer;
  sender_->put(payload, format().write_attachment(letter.attachment, buffer), letter.provenance,
               link_lane());
}

transport::Lane TopicQueue::link_lane() const {
  return lane_ == &course_.to.network->bulk ? transport::Lane::Bulk : transport::Lane::Default;
}

bool TopicQueue::adapt(transport::HistoryEntry& entry) {
  auto attachment = read_attachment(entry.attachment.slices().front());
  if (!attachment) return false;
  Lock lock(mutex_);
  const auto feed = feed_of(attachment->gid);
  if (!feed) return false;
  attachment->gid = feed->gid;
  lock.unlock();
  wire::AttachmentBuffer buffer;
  entry.attachment = Payload(format().write_attachment(*attachment, buffer)).owned();
  return translate(entry.payload);
}

void TopicQueue::then(Lane::Task task) { lane_.load()->post(std::move(task)); }

void TopicQueue::close() {
  const Lock lock(mutex_);
  closed_ = true;
  letters_.clear();
  held_.clear();
  has_room_.notify_all();
}

}  // namespace rozen::bridge
