#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "support/clock.hpp"
#include "transport/buffer.hpp"
#include "transport/config.hpp"

namespace rozen::transport {

/// Turns shared memory on in `config` if that is asked for, there or by `requested`, and the
/// machine can carry it; otherwise off, with a warning if it was asked for. Returns whether it is
/// on.
bool configure_shared_memory(Config& config, bool requested, bool use_environment);

/// The chunks that one session publishes from. Thread-safe.
///
/// Zenoh takes a chunk back when its receivers have been silent for 100 ms, which loses or corrupts
/// the messages of one that stalls. So the pool keeps its own claim until they have all let go.
class SharedMemoryPool {
 public:
  explicit SharedMemoryPool(const Config& config);

  /// Nothing for a small size, or if the pool is full.
  std::optional<Buffer> allocate(std::size_t size);

  /// A receiver has gone, perhaps without letting go of its chunks.
  void receiver_left();

  /// Before the pool goes: gives receivers that are stalled a moment to take what was just sent.
  void await_receivers();
  /// Allocates nothing from now on.
  void disable() { enabled_ = false; }

  /// The chunk that is all of `payload`, or null.
  static const z_loaned_shm_t* chunk_of(const Payload& payload);

 private:
  struct Claim {
    Owned<z_owned_shm_t> chunk;
    SteadyTime since;
  };

  void drop_finished_claims();
  void give_up_abandoned_claims();

  Owned<z_owned_shm_provider_t> provider_;
  std::size_t pool_size_;
  std::size_t threshold_;
  std::atomic<bool> enabled_{true};
  std::mutex mutex_;
  std::list<Claim> claims_;
  SteadyTime last_departure_{};
  bool warned_ = false;
};

}  // namespace rozen::transport
