#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "puppet.hpp"

namespace puppet {

/// What a command's `do` names.
using Verbs = std::map<std::string, std::function<Json(const Json& command)>>;

/// The futures that commands have started. A test asks after one by its number.
class Futures {
 public:
  template <class T, class Describe>
  Json add(rozen::Future<T> future, Describe describe) {
    outcomes_.emplace_back([future = std::move(future), describe]() -> Json {
      if (!future.ready()) return nullptr;
      return {{"value", describe(future.get())}};
    });
    return outcomes_.size() - 1;
  }

  /// Null until it has ended. Throws its error.
  Json outcome(std::size_t number) const { return outcomes_.at(number)(); }

 private:
  std::vector<std::function<Json()>> outcomes_;
};

/// One Fibonacci server and one client.
Verbs action_verbs(rozen::Node& node, Futures& futures);

}  // namespace puppet
