#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "rozen/error.hpp"

namespace rozen {

inline testing::AssertionResult mentions(const std::string& text,
                                         const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos) {
      return testing::AssertionFailure() << "no '" << part << "' in: " << text;
    }
  }
  return testing::AssertionSuccess();
}

/// Whether `work` throws an `Error` with that code and with each of `parts` in its message.
inline testing::AssertionResult fails(ErrorCode code, const std::vector<std::string>& parts,
                                      const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code() == code) return mentions(error.what(), parts);
    return testing::AssertionFailure() << "another code: " << error.what();
  }
  return testing::AssertionFailure() << "no error";
}

}  // namespace rozen
