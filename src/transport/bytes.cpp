#include "transport/bytes.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <thread>
#include <vector>

#include "transport/shared_memory.hpp"

namespace rozen::transport {
namespace {

// Holding a slice pins the whole receive buffer of 64 KiB that it lies in, so smaller ones are
// copied.
constexpr std::size_t largest_copied_payload = std::size_t{32} << 10;

std::size_t copy_out(const z_loaned_bytes_t* bytes, std::span<std::uint8_t> destination) {
  z_bytes_reader_t reader = z_bytes_get_reader(bytes);
  return z_bytes_reader_read(&reader, destination.data(), destination.size());
}

std::optional<Bytes> in_one_piece(const z_loaned_bytes_t* bytes) {
  z_view_slice_t slice;
  if (z_bytes_get_contiguous_view(bytes, &slice) != Z_OK) return std::nullopt;
  return Bytes(z_slice_data(z_loan(slice)), z_slice_len(z_loan(slice)));
}

/// Packs a run of small payloads for one receiver into shared blocks. The thread that frees them is
/// not the one that allocates, which is `malloc`'s slow path. Receivers never share a block, so a
/// slow one pins nothing of another's.
class Packer {
 public:
  static constexpr std::size_t largest_payload = 512;

  Payload copy(Bytes bytes, const void* receiver) {
    const bool goes_on = std::exchange(receiver_, receiver) == receiver;
    const std::size_t padded = (bytes.size() + alignment - 1) / alignment * alignment;
    if (!goes_on || padded > left_.bytes.size()) {
      block_size_ = std::max(padded, goes_on ? std::min(2 * block_size_, largest_block) : 0);
      left_ = Buffer::on_heap(block_size_);
      // This fetches its cache lines from the reader's core all at once, not one for each payload.
      std::ranges::fill(left_.bytes, 0);
    }
    const Bytes copy(left_.bytes.data(), std::ranges::copy(bytes, left_.bytes.data()).out);
    left_.bytes = left_.bytes.subspan(padded);
    return {copy, left_.owner};
  }

 private:
  static constexpr std::size_t alignment = 16;
  static constexpr std::size_t largest_block = 4096;

  const void* receiver_ = nullptr;
  std::size_t block_size_ = 0;
  Buffer left_;
};

Payload keep(const z_loaned_bytes_t* bytes) {
  const std::size_t size = z_bytes_len(bytes);
  if (size <= largest_copied_payload) {
    Buffer buffer = Buffer::on_heap(size);
    copy_out(bytes, buffer.bytes);
    return std::move(buffer).into_payload();
  }
  struct Kept {
    Owned<z_owned_bytes_t> bytes;
    std::vector<Bytes> slices;
  };
  auto kept = std::make_shared<Kept>();
  z_bytes_clone(kept->bytes.out(), bytes);
  z_bytes_slice_iterator_t iterator = z_bytes_get_slice_iterator(kept->bytes.loan());
  for (z_view_slice_t slice; z_bytes_slice_iterator_next(&iterator, &slice);) {
    kept->slices.emplace_back(z_slice_data(z_loan(slice)), z_slice_len(z_loan(slice)));
  }
  return {std::span<const Bytes>(kept->slices), kept};
}

Payload keep_for(const void* receiver, const z_loaned_bytes_t* bytes) {
  thread_local Packer packer;
  const auto piece = in_one_piece(bytes);
  const bool is_small = piece && !piece->empty() && piece->size() <= Packer::largest_payload;
  return is_small ? packer.copy(*piece, receiver) : keep(bytes);
}

std::optional<Bytes> read_attachment(const z_loaned_bytes_t* attachment, AttachmentCopy& copy) {
  if (attachment == nullptr) return std::nullopt;
  return in_one_piece(attachment).or_else([&] {
    return std::optional(Bytes(copy.data(), copy_out(attachment, copy)));
  });
}

}  // namespace

Lender::~Lender() {
  while (outstanding_.load(std::memory_order_acquire) != 0) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

Owned<z_owned_bytes_t> Lender::lend_slice(Bytes slice) {
  Owned<z_owned_bytes_t> bytes;
  if (slice.empty()) {
    z_bytes_empty(bytes.out());
    return bytes;
  }
  const auto release = [](void*, void* outstanding) {
    static_cast<std::atomic<int>*>(outstanding)->fetch_sub(1, std::memory_order_release);
  };
  outstanding_.fetch_add(1, std::memory_order_relaxed);
  z_bytes_from_buf(bytes.out(), const_cast<std::uint8_t*>(slice.data()), slice.size(), release,
                   &outstanding_);
  return bytes;
}

Owned<z_owned_bytes_t> Lender::lend(const Payload& payload) {
  const z_loaned_shm_t* chunk = SharedMemoryPool::chunk_of(payload);
  if (chunk == nullptr && payload.slices().size() == 1) return lend_slice(payload.slices().front());
  Owned<z_owned_bytes_t> bytes;
  if (chunk != nullptr) {
    Owned<z_owned_shm_t> clone;
    z_shm_clone(clone.out(), chunk);
    z_bytes_from_shm(bytes.out(), clone.move());
    return bytes;
  }
  Owned<z_owned_bytes_writer_t> writer;
  z_bytes_writer_empty(writer.out());
  for (const Bytes slice : payload.slices())
    z_bytes_writer_append(writer.loan_mut(), lend_slice(slice).move());
  z_bytes_writer_finish(writer.move(), bytes.out());
  return bytes;
}

Incoming take_in(const z_loaned_bytes_t* payload, const z_loaned_bytes_t* attachment,
                 AttachmentCopy& copy) {
  return {payload == nullptr ? Payload() : keep(payload), read_attachment(attachment, copy)};
}

void deliver(const z_loaned_sample_t* sample, const SampleHandler& handler) {
  if (z_sample_kind(sample) != Z_SAMPLE_KIND_PUT) return;
  AttachmentCopy copy;
  handler({.payload = keep_for(&handler, z_sample_payload(sample)),
           .attachment = read_attachment(z_sample_attachment(sample), copy),
           .sender_blocks = z_sample_congestion_control(sample) != Z_CONGESTION_CONTROL_DROP});
}

}  // namespace rozen::transport
