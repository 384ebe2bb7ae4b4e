// zlib's own would take longer than all else in reading a recording of images.

#include "bag/crc32.hpp"

#include <array>
#include <cstring>
#include <utility>

#ifdef __x86_64__
#include <wmmintrin.h>
#endif

namespace rozen::bag {
namespace {

/// Polynomials are held with the highest power in the lowest bit.
constexpr std::uint32_t times_power_of_x(std::uint32_t remainder, std::size_t power) {
  for (; power != 0; --power) remainder = (remainder >> 1) ^ ((remainder & 1) * 0xEDB88320);
  return remainder;
}

/// What a byte adds that has 0 to 7 others after it.
constexpr auto tables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> made{};
  for (std::size_t later = 0; later < made.size(); ++later) {
    for (std::uint32_t byte = 0; byte < 256; ++byte)
      made[later][byte] = times_power_of_x(later == 0 ? byte : made[later - 1][byte], 8);
  }
  return made;
}();

std::uint32_t by_table(std::uint32_t state, Bytes bytes) {
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    word ^= std::exchange(state, 0);
    for (std::size_t i = 0; i < 8; ++i) state ^= tables[7 - i][(word >> (8 * i)) & 0xFF];
  }
  for (const std::uint8_t byte : bytes) state = (state >> 8) ^ tables[0][(state ^ byte) & 0xFF];
  return state;
}

#ifdef __x86_64__
constexpr std::size_t lanes = 8;
constexpr std::size_t stride = 16 * lanes;

/// Folds each stride into the next, which leaves the remainder as it is. Takes whole strides off
/// `bytes`.
[[gnu::target("pclmul")]] std::uint32_t by_folding(std::uint32_t state, Bytes& bytes) {
  constexpr std::uint32_t one = 0x80000000;
  constexpr long long for_first_half = 2LL * times_power_of_x(one, 8 * stride + 32);
  constexpr long long for_second_half = 2LL * times_power_of_x(one, 8 * stride - 32);
  const __m128i factors = _mm_set_epi64x(for_second_half, for_first_half);

  __m128i sums[lanes];
  std::memcpy(sums, bytes.data(), stride);
  sums[0] ^= _mm_cvtsi32_si128(static_cast<int>(state));
  for (bytes = bytes.subspan(stride); bytes.size() >= stride; bytes = bytes.subspan(stride)) {
    for (std::size_t i = 0; i < lanes; ++i) {
      sums[i] = _mm_clmulepi64_si128(sums[i], factors, 0x00) ^
                _mm_clmulepi64_si128(sums[i], factors, 0x11) ^
                _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes.data()) + i);
    }
  }
  std::array<std::uint8_t, stride> folded;
  std::memcpy(folded.data(), sums, stride);
  return by_table(0, folded);
}
#endif

}  // namespace

std::uint32_t crc32(Bytes bytes) {
  std::uint32_t state = 0xFFFFFFFF;
#ifdef __x86_64__
  if (bytes.size() >= stride && __builtin_cpu_supports("pclmul")) state = by_folding(state, bytes);
#endif
  return ~by_table(state, bytes);
}

}  // namespace rozen::bag
