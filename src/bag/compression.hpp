#pragma once

#include <memory>
#include <string_view>

#include "bag/file.hpp"
#include "rozen/bag.hpp"

namespace rozen::bag {

bool is_zstd(Bytes start);

/// Unpacks a stream of zstd or LZ4 frames. Throws `BadPayload`.
class Unpacker {
 public:
  /// By MCAP's name for the compression.
  static std::unique_ptr<Unpacker> of(std::string_view compression);
  virtual ~Unpacker() = default;

  /// Takes from `input` until that is empty or `room` is full, and gives what it unpacked.
  Bytes unpack(Bytes& input, std::span<std::uint8_t> room);
  bool is_between_frames() const { return is_between_frames_; }
  /// Forgets the stream so far.
  virtual void restart() = 0;
  /// No byte of input can stand for more than this many.
  virtual std::size_t most_ratio() const = 0;

 protected:
  struct Step {
    std::size_t taken;
    std::size_t given;
    bool ends_frame;
  };
  virtual Step step(Bytes input, std::span<std::uint8_t> room) = 0;

 private:
  bool is_between_frames_ = true;
};

/// One message of a recording with per-message zstd. Throws `BadPayload` or `LimitExceeded`.
Payload unpack_message(Unpacker& zstd, Bytes packed, const Limits& limits);

/// Unpacks a whole zstd file to a temporary one, as far as it goes. `damage` gets why no further.
File unpack_file(const File& packed, const Limits& limits, std::string& damage);

/// Compresses the chunks of a file.
class Packer {
 public:
  explicit Packer(BagCompression compression);
  ~Packer();

  /// MCAP's name for it.
  std::string_view name() const;
  /// Valid until the next call.
  Bytes pack(Bytes plain);

 private:
  struct Zstd;

  const BagCompression compression_;
  const std::unique_ptr<Zstd> zstd_;
  Buffer packed_;
};

}  // namespace rozen::bag
