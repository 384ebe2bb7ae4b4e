#include "transport/shared_memory.hpp"

#include <sys/mman.h>
#include <sys/statvfs.h>

#include <thread>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/self_report.hpp"

namespace rozen::transport {
namespace {

using namespace std::chrono_literals;

constexpr const char* enabled_key = "transport/shared_memory/enabled";
constexpr const char* implicit_pool_key = "transport/shared_memory/transport_optimization/enabled";
constexpr const char* pool_size_key = "transport/shared_memory/transport_optimization/pool_size";
constexpr const char* threshold_key =
    "transport/shared_memory/transport_optimization/message_size_threshold";

constexpr std::size_t mebibyte = std::size_t{1} << 20;
// A receiver locks the whole pool of every publisher that it ever hears, and past its limit it
// loses their messages without a sign.
constexpr std::size_t lockable_bytes_needed = 1024 * mebibyte;
// Zenoh aborts if its own segments do not fit beside the pool.
constexpr std::size_t metadata_bytes = 4 * mebibyte;
// How old a chunk must be to be given up: once a receiver has left, and in any case. By the second,
// Zenoh has ended the link of a frozen one.
constexpr auto patience_after_departure = 5s;
constexpr auto patience = 60s;
constexpr auto patience_at_close = 1500ms;

/// Asks the kernel, since privileges lift the limit. No page is touched.
bool can_lock(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return false;
  const bool locked = mlock2(memory, size, MLOCK_ONFAULT) == 0;
  munmap(memory, size);
  return locked;
}

std::size_t size_setting(const Config& config, const char* key) {
  return static_cast<std::size_t>(config.integer(key).value_or(0));
}

/// Why shared memory cannot work here; empty if it can.
std::string obstacle(std::size_t pool_size, std::size_t lockable) {
  const std::size_t own = pool_size + metadata_bytes;
  zc_cleanup_orphaned_shm_segments();
  struct statvfs space{};
  const std::size_t available =
      statvfs("/dev/shm", &space) == 0 ? space.f_bavail * space.f_frsize : 0;
  if (available < own) {
    return formatted(
        "/dev/shm has {} MiB free, and {} are needed. Enlarge it, or lower ZENOH_SHM_ALLOC_SIZE",
        available / mebibyte, own / mebibyte);
  }
  if (can_lock(std::max(lockable, own))) return "";
  return formatted(
      "the memlock limit is under {} MiB. Raise it with `ulimit -l unlimited`, or Docker's "
      "`--ulimit memlock=-1`",
      std::max(lockable, own) / mebibyte);
}

std::optional<std::size_t> bytes_from(const char* variable, bool use_environment) {
  const std::string text = use_environment ? environment(variable) : "";
  if (text.empty()) return std::nullopt;
  const auto bytes = parse_integer<std::size_t>(text);
  if (bytes.value_or(0) == 0)
    fail(ErrorCode::InvalidArgument, "{}={} is not a number of bytes", variable, text);
  return bytes;
}

/// As the deleter of a payload's owner, it marks the payload as a chunk.
struct ChunkOwner {
  Owned<z_owned_shm_t> chunk;
  void operator()(const void* /*bytes*/) { chunk = {}; }
};

/// Applies the variables to `config`. Nothing if shared memory is not asked for.
std::optional<std::string> obstacle_in(Config& config, bool requested, bool use_environment) {
  if (!requested && !config.is_true(enabled_key)) return std::nullopt;
  for (const auto& [key, variable] :
       {std::pair{pool_size_key, "ZENOH_SHM_ALLOC_SIZE"},
        std::pair{threshold_key, "ZENOH_SHM_MESSAGE_SIZE_THRESHOLD"}}) {
    if (const auto bytes = bytes_from(variable, use_environment))
      config.set(key, std::to_string(*bytes));
  }
  return obstacle(
      size_setting(config, pool_size_key),
      bytes_from("ROZEN_SHM_MIN_MEMLOCK", use_environment).value_or(lockable_bytes_needed));
}

}  // namespace

std::string shared_memory_obstacle(const Options& options) {
  Config config(Role::Session, options.use_environment);
  return obstacle_in(config, options.shared_memory, options.use_environment).value_or("");
}

bool configure_shared_memory(Config& config, bool requested, bool use_environment) {
  const auto found = obstacle_in(config, requested, use_environment);
  if (!found) return false;
  const std::string& reason = *found;
  if (!reason.empty()) warn("using the network in place of shared memory: {}", reason);
  config.set(enabled_key, reason.empty() ? "true" : "false");
  // Zenoh's own pool loses what is in flight when a receiver stalls.
  config.set(implicit_pool_key, "false");
  return reason.empty();
}

SharedMemoryPool::SharedMemoryPool(const Config& config)
    : pool_size_(size_setting(config, pool_size_key)),
      threshold_(size_setting(config, threshold_key)) {
  if (z_shm_provider_default_new(provider_.out(), pool_size_) != Z_OK) {
    warn("publishing through the network in place of shared memory: {}", last_error());
    disable();
  }
}

std::optional<Buffer> SharedMemoryPool::allocate(std::size_t size) {
  if (size < threshold_ || !enabled_) return std::nullopt;
  const std::lock_guard lock(mutex_);
  drop_finished_claims();
  // Collecting first hands out the chunk that was just freed, which is still in the cache.
  z_shm_provider_garbage_collect(provider_.loan());

  z_buf_layout_alloc_result_t result;
  z_shm_provider_alloc_gc_defrag(&result, provider_.loan(), size);
  if (result.status != ZC_BUF_LAYOUT_ALLOC_STATUS_OK) {
    give_up_abandoned_claims();
    if (!std::exchange(warned_, true)) {
      warn(
          "the shared-memory pool of {} bytes has no room for {} more: such messages use the "
          "network. ZENOH_SHM_ALLOC_SIZE sets its size",
          pool_size_, size);
    }
    return std::nullopt;
  }

  std::uint8_t* bytes = z_shm_mut_data_mut(z_loan_mut(result.buf));
  Claim& claim = claims_.emplace_back(Claim{{}, SteadyClock::now()});
  z_shm_from_mut(claim.chunk.out(), z_move(result.buf));
  ChunkOwner owner;
  z_shm_clone(owner.chunk.out(), claim.chunk.loan());
  return Buffer{{bytes, size}, std::shared_ptr<const void>(bytes, std::move(owner))};
}

void SharedMemoryPool::drop_finished_claims() {
  claims_.remove_if([](Claim& claim) { return z_shm_try_mut(claim.chunk.out()) != nullptr; });
}

void SharedMemoryPool::await_receivers() {
  // A chunk that is being read cannot be told from one that is still on its way.
  const std::lock_guard lock(mutex_);
  for (drop_finished_claims();
       !claims_.empty() && SteadyClock::now() - claims_.back().since < patience_at_close;
       drop_finished_claims()) {
    std::this_thread::sleep_for(5ms);
  }
}

void SharedMemoryPool::give_up_abandoned_claims() {
  const SteadyTime now = SteadyClock::now();
  claims_.remove_if([&](const Claim& claim) {
    return now - claim.since >
           (claim.since < last_departure_ ? patience_after_departure : patience);
  });
}

void SharedMemoryPool::receiver_left() {
  const std::lock_guard lock(mutex_);
  last_departure_ = SteadyClock::now();
}

const z_loaned_shm_t* SharedMemoryPool::chunk_of(const Payload& payload) {
  const auto* owner = std::get_deleter<ChunkOwner>(payload.owner());
  if (owner == nullptr) return nullptr;
  const z_loaned_shm_t* chunk = owner->chunk.loan();
  const Bytes first = payload.slices().front();
  const bool is_whole = first.data() == z_shm_data(chunk) && first.size() == z_shm_len(chunk) &&
                        first.size() == payload.size();
  return is_whole ? chunk : nullptr;
}

}  // namespace rozen::transport
