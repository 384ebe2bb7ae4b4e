#pragma once

#include <string>
#include <tuple>

#include "case_types.hpp"
#include "operation.hpp"

namespace bench {

/// `Library` has `encode(message, buffer)` and `decode(buffer, message)`, which reuse memory.
template <class Library, class T>
Buffer time_codec(const Arguments& arguments, const Buffer& payload) {
  T message;
  Library::decode(payload, message);
  Buffer encoded;
  const std::string operation = arguments.text("operation");
  if (operation == "encode") {
    print_time(arguments, [&] {
      escape(message);
      Library::encode(message, encoded);
      escape(encoded);
    });
    return encoded;
  }
  if (operation == "decode") {
    print_time(arguments, [&] {
      escape(payload);
      Library::decode(payload, message);
      escape(message);
    });
  } else if (operation == "decode-new") {
    print_time(arguments, [&] {
      escape(payload);
      T fresh;
      Library::decode(payload, fresh);
      escape(fresh);
    });
  } else {
    arguments.refuse("operation");
  }
  Library::encode(message, encoded);
  return encoded;
}

template <class Library, class... Types>
int run_codec(int argc, char** argv, std::tuple<Types...>* /*types*/) {
  return run_operation(argc, argv, [](const Arguments& arguments, const Buffer& payload) {
    const std::string wanted = arguments.text("type");
    for (const auto& [name, time] :
         {std::pair(rozen::Message<Types>::name, &time_codec<Library, Types>)...}) {
      if (name == wanted) return time(arguments, payload);
    }
    arguments.refuse("type");
  });
}

template <class Library>
int run_codec(int argc, char** argv) {
  return run_codec<Library>(argc, argv, static_cast<CaseTypes*>(nullptr));
}

}  // namespace bench
