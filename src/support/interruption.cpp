#include "support/interruption.hpp"

#include <utility>

namespace rozen {
namespace {

thread_local Interruption::Check innermost = nullptr;

}  // namespace

Interruption::Interruption(Check check) : outer_(std::exchange(innermost, check)) {}
Interruption::~Interruption() { innermost = outer_; }
Interruption::Check Interruption::current() { return innermost; }

}  // namespace rozen
