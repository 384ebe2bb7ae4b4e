#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "types/declaration.hpp"

namespace rozen {

/// Turns declarations into types, by resolving the names of what they nest.
class Linker {
 public:
  /// Gives what the file of a message, service or action declares; nothing if there is no file.
  using Loader = std::function<Declarations(std::string_view interface)>;

  explicit Linker(const Limits& limits, Loader loader = {})
      : limits_(limits), loader_(std::move(loader)) {}

  /// The first declaration of a name stands.
  void declare(Declarations declarations);

  /// Null if nothing declares the name. Remembers only what is declared.
  TypePtr link(std::string_view name);

 private:
  struct Entry {
    Declaration declaration;
    TypePtr type{};
  };
  using Chain = std::vector<std::string_view>;

  TypePtr link(std::string_view name, Chain& chain);
  TypePtr link_nested(const DeclaredField& declared, Chain& chain);
  void count_hashed_fields(const Type& type);

  Limits limits_;
  Loader loader_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::size_t hashed_fields_ = 0;
};

}  // namespace rozen
