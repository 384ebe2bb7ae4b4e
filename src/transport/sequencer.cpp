#include "transport/sequencer.hpp"

#include <algorithm>

#include "transport/bytes.hpp"
#include "transport/outlet.hpp"

namespace rozen::transport {
namespace {

constexpr std::size_t most_held_samples = 100'000;

std::uint64_t time_of(const z_loaned_sample_t* sample) {
  const z_timestamp_t* time = z_sample_timestamp(sample);
  return time == nullptr ? 0 : z_timestamp_ntp64_time(time);
}

}  // namespace

Sequencer::Position Sequencer::position_of(std::uint32_t number) const {
  const Position near = std::max(delivered_.value_or(0), settled_);
  if (near == 0) return (Position{1} << 32) + number;
  return near + static_cast<Position>(
                    static_cast<std::int32_t>(number - static_cast<std::uint32_t>(near)));
}

Sequencer::Position Sequencer::place(const z_loaned_sample_t* sample) {
  const z_source_info_t* source = z_sample_source_info(sample);
  if (!numbered_ || source == nullptr) return time_of(sample);
  // A session with a fixed id has the same name after a restart, and counts from 0 again.
  if (position_of(z_source_info_sn(source)) <= delivered_ && time_of(sample) > delivered_time_) {
    held_.clear();
    delivered_.reset();
    settled_ = asked_ = asking_up_to_ = 0;
  }
  return position_of(z_source_info_sn(source));
}

void Sequencer::on_live(const z_loaned_sample_t* sample) {
  const Position position = place(sample);
  settled_ = std::max(settled_, position);
  // One session's unnumbered publishers need not arrive in the order of its clock.
  if (position <= (numbered_ ? delivered_ : replied_)) return deliver_held();
  const bool is_next = numbered_ ? position - 1 == delivered_ : !asking_ && !wants_history_;
  is_next ? deliver_at(position, sample) : hold(position, sample);
  deliver_held();
}

void Sequencer::on_heartbeat(std::uint32_t newest) {
  if (!numbered_) return;
  settled_ = std::max(settled_, position_of(newest));
  deliver_held();
}

std::optional<Sequencer::Range> Sequencer::next_query() {
  if (asking_) return std::nullopt;
  const bool misses_some = recover_ && settled_ > std::max(delivered_.value_or(0), asked_);
  if (!wants_history_ && !misses_some) return std::nullopt;
  asking_ = true;
  asking_up_to_ = settled_;
  if (std::exchange(wants_history_, false) || !delivered_) return Range{};
  return Range{static_cast<std::uint32_t>(*delivered_ + 1), static_cast<std::uint32_t>(settled_)};
}

void Sequencer::on_reply(const z_loaned_sample_t* sample) {
  const Position position = place(sample);
  // A reply in the lane of the live samples comes after those. rozen's has a lane of its own.
  if (z_sample_priority(sample) != history_priority) settled_ = std::max(settled_, position);
  if (position <= delivered_) return;
  if (!numbered_) replied_ = std::max(replied_, position);
  hold(position, sample);
  // Replies come oldest first, so none will bring what is older than this one.
  if (numbered_) asked_ = std::max(asked_, position);
  deliver_held();
}

void Sequencer::on_replies_ended() {
  asking_ = false;
  asked_ = std::max(asked_, asking_up_to_);
  deliver_held();
}

void Sequencer::hold(Position position, const z_loaned_sample_t* sample) {
  const auto [held, is_new] = held_.try_emplace(position);
  if (is_new) z_sample_clone(held->second.out(), sample);
}

void Sequencer::deliver_at(Position position, const z_loaned_sample_t* sample) {
  delivered_ = std::max(position, delivered_.value_or(0));
  delivered_time_ = std::max(time_of(sample), delivered_time_);
  deliver(sample, handler_);
}

void Sequencer::deliver_held() {
  const auto is_due = [&](Position position) {
    const bool history_is_in = !asking_ && !wants_history_;
    if (!numbered_) return history_is_in;
    if (!delivered_) return history_is_in || position <= asked_;
    if (position <= *delivered_ + 1) return true;
    // What lies between may still come live, or in a reply.
    return position - 1 <= settled_ && (position - 1 <= asked_ || (history_is_in && !recover_));
  };
  while (!held_.empty() && (is_due(held_.begin()->first) || held_.size() > most_held_samples)) {
    const auto next = held_.extract(held_.begin());
    if (!numbered_ || next.key() > delivered_) deliver_at(next.key(), next.mapped().loan());
  }
}

}  // namespace rozen::transport
