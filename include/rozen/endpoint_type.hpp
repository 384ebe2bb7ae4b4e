#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "rozen/message.hpp"

namespace rozen {

struct Codec;
struct Type;

/// The message, service or action type of an endpoint.
struct EndpointType {
  /// A known layout. The context's distro decides whether keys carry its hash.
  EndpointType(std::shared_ptr<const Type> known) : layout(std::move(known)) {}
  /// A name and hash as the other end announces them, with or without their layout.
  EndpointType(std::string type_name, std::string type_hash, std::shared_ptr<const Type> known = {})
      : name(std::move(type_name)), hash(std::move(type_hash)), layout(std::move(known)) {}

  /// The type of a typed publisher or subscription.
  static EndpointType of(const Codec& codec);
  /// The type of a typed service, action or client.
  template <GeneratedMessage T>
  static const EndpointType& of() {
    static const EndpointType type = generated(Message<T>::name, Message<T>::definition);
    return type;
  }

  std::string name;
  std::string hash;
  std::shared_ptr<const Type> layout;
  /// Whether `layout` is only this program's: on the wire, its standard types are the context's.
  bool follows_distro = false;
  const Codec* codec = nullptr;

 private:
  static EndpointType generated(std::string_view name, std::string_view definition);
};

}  // namespace rozen
