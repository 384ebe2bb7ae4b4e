// Times rozen's typed encoding and decoding.

#include "program.hpp"
#include "rozen/codec.hpp"

namespace {

struct Rozen {
  static void encode(const auto& message, bench::Buffer& bytes) { rozen::encode(message, bytes); }
  static void decode(const bench::Buffer& bytes, auto& message) { rozen::decode(bytes, message); }
};

}  // namespace

int main(int argc, char** argv) { return bench::run_codec<Rozen>(argc, argv); }
