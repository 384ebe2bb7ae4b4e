#pragma once

#include <string>
#include <string_view>

#include "rozen/error.hpp"

namespace rozen {

/// Runs `work`, and puts `place` before the message of an error that it throws.
template <class Work>
decltype(auto) at_place(std::string_view place, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.code(), std::string(place) + ": " + error.what());
  }
}

}  // namespace rozen
