#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "transport/session.hpp"
#include "transport/zenoh.hpp"

namespace rozen::transport {

/// Puts what one source sends live and what it replies into one order, with nothing twice.
class Sequencer {
 public:
  /// The numbers that a query should ask for. An end that is not set is open.
  struct Range {
    std::optional<std::uint32_t> first, last;
  };

  /// With `recover` it wants what is missing asked for again.
  Sequencer(bool numbered, bool recover, const SampleHandler& handler)
      : numbered_(numbered), recover_(recover && numbered), handler_(handler) {}

  void on_live(const z_loaned_sample_t* sample);
  void on_heartbeat(std::uint32_t newest);
  /// The source has appeared, or is back.
  void on_announced() { wants_history_ = true; }

  /// What to ask for, if anything. It asks nothing more before `on_replies_ended`.
  std::optional<Range> next_query();
  void on_reply(const z_loaned_sample_t* sample);
  void on_replies_ended();
  bool is_asking() const { return asking_; }

 private:
  /// A sample's place: its number, unwrapped, or else its time.
  using Position = std::uint64_t;

  Position position_of(std::uint32_t number) const;
  Position place(const z_loaned_sample_t* sample);
  void hold(Position position, const z_loaned_sample_t* sample);
  void deliver_at(Position position, const z_loaned_sample_t* sample);
  void deliver_held();

  const bool numbered_;
  const bool recover_;
  const SampleHandler& handler_;

  std::map<Position, Owned<z_owned_sample_t>> held_;
  std::optional<Position> delivered_;
  std::uint64_t delivered_time_ = 0;
  /// Up to here, whatever was sent live has arrived or never will.
  Position settled_ = 0;
  /// Up to here, asking again would bring nothing.
  Position asked_ = 0;
  Position asking_up_to_ = 0;
  /// Of an unnumbered source: live samples up to here were part of its history.
  Position replied_ = 0;
  bool wants_history_ = true;
  bool asking_ = false;
};

}  // namespace rozen::transport
