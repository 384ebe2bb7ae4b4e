#include "bag/compression.hpp"

#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>

#include "support/report.hpp"

namespace rozen::bag {
namespace {

template <auto Free>
using Freer = decltype([](auto* context) { Free(context); });

std::size_t checked_zstd(std::size_t result) {
  if (ZSTD_isError(result) != 0) fail(ErrorCode::BadPayload, "zstd: {}", ZSTD_getErrorName(result));
  return result;
}

std::size_t checked_lz4(std::size_t result) {
  if (LZ4F_isError(result) != 0) fail(ErrorCode::BadPayload, "LZ4: {}", LZ4F_getErrorName(result));
  return result;
}

class ZstdUnpacker : public Unpacker {
 public:
  void restart() override { ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only); }
  // A block of one repeated byte takes four.
  std::size_t most_ratio() const override { return ZSTD_BLOCKSIZE_MAX / 4; }

 private:
  Step step(Bytes input, std::span<std::uint8_t> room) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const std::size_t more = checked_zstd(ZSTD_decompressStream(context_.get(), &out, &in));
    return {in.pos, out.pos, more == 0};
  }

  const std::unique_ptr<ZSTD_DCtx, Freer<ZSTD_freeDCtx>> context_{ZSTD_createDCtx()};
};

class Lz4Unpacker : public Unpacker {
 public:
  Lz4Unpacker() {
    checked_lz4(LZ4F_createDecompressionContext(std::out_ptr(context_), LZ4F_VERSION));
  }
  void restart() override { LZ4F_resetDecompressionContext(context_.get()); }
  std::size_t most_ratio() const override { return 255; }

 private:
  Step step(Bytes input, std::span<std::uint8_t> room) override {
    Step done{input.size(), room.size(), false};
    done.ends_frame = checked_lz4(LZ4F_decompress(context_.get(), room.data(), &done.given,
                                                  input.data(), &done.taken, nullptr)) == 0;
    return done;
  }

  std::unique_ptr<LZ4F_dctx, Freer<LZ4F_freeDecompressionContext>> context_;
};

}  // namespace

bool is_zstd(Bytes start) { return text_of(start).starts_with("\x28\xB5\x2F\xFD"); }

std::unique_ptr<Unpacker> Unpacker::of(std::string_view compression) {
  if (compression == "zstd") return std::make_unique<ZstdUnpacker>();
  if (compression == "lz4") return std::make_unique<Lz4Unpacker>();
  fail(ErrorCode::BadPayload, "the compression '{:.40}' is neither zstd nor lz4", compression);
}

Bytes Unpacker::unpack(Bytes& input, std::span<std::uint8_t> room) {
  for (std::size_t filled = 0;;) {
    const Step done = step(input, room.subspan(filled));
    if (done.taken == 0 && done.given == 0) return room.first(filled);
    input = input.subspan(done.taken);
    filled += done.given;
    is_between_frames_ = done.ends_frame;
    if (done.ends_frame && input.empty()) return room.first(filled);
  }
}

Payload unpack_message(Unpacker& zstd, Bytes packed, const Limits& limits) {
  const auto refuse = [&] {
    fail(ErrorCode::LimitExceeded, "it unpacks to more than the message limit of {} bytes",
         limits.message_bytes);
  };
  std::size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size == ZSTD_CONTENTSIZE_UNKNOWN) {
    // Measured first, so that nothing is allocated for one that is too large.
    Buffer scratch;
    zstd.restart();
    size = 0;
    Bytes rest = packed;
    while (const std::size_t more = zstd.unpack(rest, scratch.resize(1 << 16)).size()) {
      size += more;
      if (size > limits.message_bytes) refuse();
    }
  }
  if (size == ZSTD_CONTENTSIZE_ERROR || size / zstd.most_ratio() > packed.size())
    fail(ErrorCode::BadPayload, "its zstd header is wrong");
  if (size > limits.message_bytes) refuse();

  auto owner = std::make_shared_for_overwrite<std::uint8_t[]>(size + 1);
  zstd.restart();
  const Bytes plain = zstd.unpack(packed, {owner.get(), size + 1});
  if (plain.size() != size || !zstd.is_between_frames())
    fail(ErrorCode::BadPayload, "its zstd frame is not whole");
  return {plain, std::move(owner)};
}

File unpack_file(const File& packed, const Limits& limits, std::string& damage) {
  constexpr std::size_t plausible_ratio = 1000;
  const std::uint64_t most = std::max(limits.message_bytes, packed.size() * plausible_ratio);
  File plain = File::temporary();
  ZstdUnpacker zstd;
  Buffer in;
  Buffer out;
  std::uint64_t offset = 0;
  Bytes input;
  try {
    while (!(input = packed.read(offset, in.resize(ZSTD_DStreamInSize()))).empty()) {
      offset += input.size();
      for (Bytes piece; !(piece = zstd.unpack(input, out.resize(ZSTD_DStreamOutSize()))).empty();) {
        if (plain.size() + piece.size() > most) {
          fail(ErrorCode::BadPayload,
               "it unpacks to over {} times its size, and past the message limit of {} bytes",
               plausible_ratio, limits.message_bytes);
        }
        plain.append(piece);
      }
    }
    if (!zstd.is_between_frames()) damage = formatted("is cut short at byte {}", offset);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadPayload) throw;
    damage = formatted("is corrupt at byte {}: {}", offset - input.size(), error.what());
  }
  return plain;
}

struct Packer::Zstd {
  std::unique_ptr<ZSTD_CCtx, void (*)(ZSTD_CCtx*)> context{
      ZSTD_createCCtx(), [](ZSTD_CCtx* done) { ZSTD_freeCCtx(done); }};
};

Packer::Packer(BagCompression compression)
    : compression_(compression), zstd_(std::make_unique<Zstd>()) {}

Packer::~Packer() = default;

std::string_view Packer::name() const {
  if (compression_ == BagCompression::None) return "";
  return compression_ == BagCompression::Lz4 ? "lz4" : "zstd";
}

Bytes Packer::pack(Bytes plain) {
  if (compression_ == BagCompression::None) return plain;
  if (compression_ == BagCompression::Lz4) {
    const auto room = packed_.resize(LZ4F_compressFrameBound(plain.size(), nullptr));
    return room.first(checked_lz4(
        LZ4F_compressFrame(room.data(), room.size(), plain.data(), plain.size(), nullptr)));
  }
  const auto room = packed_.resize(ZSTD_compressBound(plain.size()));
  const int level = compression_ == BagCompression::Zstd ? 1 : 9;
  return room.first(checked_zstd(ZSTD_compressCCtx(zstd_->context.get(), room.data(), room.size(),
                                                   plain.data(), plain.size(), level)));
}

}  // namespace rozen::bag
