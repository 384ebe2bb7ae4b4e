#pragma once

// The frame of a program that times one operation on one payload. Its arguments:
//
//     operation=NAME type=pkg/msg/T input=FILE seconds=S [output=FILE]
//
// It prints {"time": nanoseconds a call}, and leaves what the operation produced in `output`.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

#include "arguments.hpp"
#include "timing.hpp"

namespace bench {

using peers::Arguments;
using Buffer = std::vector<std::uint8_t>;

/// Keeps the compiler from assuming anything about `value`, or dropping writes to it.
template <class T>
void escape(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

/// Takes the median over short batches, which a preempted batch does not move.
template <class Work>
void print_time(const Arguments& arguments, Work work) {
  constexpr double shortest_batch_ns = 200'000;
  const auto batch = [&](int calls) __attribute__((noinline)) {
    const auto start = peers::Clock::now();
    for (int call = 0; call < calls; ++call) work();
    return peers::nanoseconds_since(start);
  };
  // The first calls fault their memory in.
  const auto warm = peers::seconds_from_now(0.05);
  for (int call = 0; call < 8 && peers::Clock::now() < warm; ++call) batch(1);
  const auto end = peers::seconds_from_now(arguments.real("seconds"));
  std::vector<double> times;
  for (int calls = 1; times.empty() || peers::Clock::now() < end;) {
    const double time = batch(calls);
    if (time < shortest_batch_ns) {
      calls *= 2;
    } else {
      times.push_back(time / calls);
    }
  }
  std::printf("{\"time\": %f}\n", peers::percentile(times, 50));
}

/// `operation(arguments, payload)` calls `print_time` and returns what it produced.
template <class Operation>
int run_operation(int argc, char** argv, Operation operation) {
  return peers::run_program(argc, argv, [&](const Arguments& arguments) {
    const std::string input = arguments.text("input");
    Buffer payload(std::filesystem::file_size(input));
    std::ifstream(input, std::ios::binary)
        .read(reinterpret_cast<char*>(payload.data()), std::ssize(payload));
    const auto produced = operation(arguments, payload);
    if (const auto output = arguments.find("output")) {
      std::ofstream(*output, std::ios::binary)
          .write(reinterpret_cast<const char*>(produced.data()), std::ssize(produced));
    }
  });
}

}  // namespace bench
