#pragma once

// The frame of a libFuzzer target. Input may be refused with an `Error` within `attempt`. An
// exception that gets out ends the run, as a failed `require` does.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "rozen/error.hpp"
#include "rozen/payload.hpp"

namespace rozen::fuzz {

/// Each target defines it.
void try_input(std::string_view input);

template <class Work>
auto attempt(const Work& work) -> std::optional<decltype(work())> try {
  return work();
} catch (const Error&) {
  return std::nullopt;
}

inline void require(bool holds, const char* rule, std::string_view one = "",
                    std::string_view other = "") {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", rule);
  for (const std::string_view text : {one, other}) {
    std::fwrite(text.data(), 1, text.size(), stderr);
    std::fputc('\n', stderr);
  }
  std::abort();
}

inline void require_equal(std::string_view one, std::string_view other, const char* rule) {
  require(one == other, rule, one, other);
}

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace rozen::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  rozen::fuzz::try_input({data, size});
  return 0;
}
