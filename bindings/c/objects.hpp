#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "rozen/rozen.h"

// What C owns, and how failures reach it.

namespace rozen::c {

/// Lies just before each object, so that one call can close or free any of them.
struct alignas(std::max_align_t) Prefix {
  void (*close)(void* object);
  void (*destroy)(void* object);
};

/// `T` is a struct of the header, or has one as its first base.
template <class T, class... Arguments>
T* make(Arguments&&... arguments) {
  static_assert(!std::is_polymorphic_v<T>);
  auto memory = std::make_unique_for_overwrite<std::byte[]>(sizeof(Prefix) + sizeof(T));
  T* const made = new (memory.get() + sizeof(Prefix)) T(std::forward<Arguments>(arguments)...);
  new (memory.release()) Prefix{[]([[maybe_unused]] void* object) {
                                  if constexpr (requires(T closable) { closable.close(); })
                                    static_cast<T*>(object)->close();
                                },
                                [](void* object) { std::destroy_at(static_cast<T*>(object)); }};
  return made;
}

[[noreturn]] void refuse_null(const char* name);

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) [[unlikely]]
    refuse_null(name);
  return pointer;
}

#define GIVEN(pointer) ::rozen::c::given(pointer, #pointer)

/// For the exception that is being handled.
rozen_error* current_error() noexcept;

template <class Work>
rozen_error* guarded(const Work& work) noexcept try {
  work();
  return nullptr;
} catch (...) {
  return current_error();
}

/// Does no work unless its result has somewhere to go.
template <class Result, class Work>
rozen_error* giving(Result* result, const Work& work) noexcept {
  return guarded([&] {
    Result& destination = *given(result, "the result");
    destination = work();
  });
}

/// Releases the user's data with its last copy.
using User = std::shared_ptr<void>;

inline User keep(rozen_user user) {
  return {user.data, [release = user.release](void* data) {
            if (release != nullptr) release(data);
          }};
}

/// `work` takes the `User`, which is released whatever fails.
template <class Result, class Work>
rozen_error* giving(Result* result, rozen_user user, const Work& work) noexcept {
  return guarded([&] {
    const User kept = keep(user);
    Result& destination = *given(result, "the result");
    destination = work(kept);
  });
}

}  // namespace rozen::c
