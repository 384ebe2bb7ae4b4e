#include "params/store.hpp"

#include <set>

#include "cdr/value_rules.hpp"
#include "params/rules.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::params {
namespace {

constexpr std::size_t most_undelivered = 1000;

std::string shown(std::string_view name) { return cdr::excerpt(name, 200); }

/// The validators that this thread is inside, by their stores.
thread_local std::vector<const Store*> validating;

std::optional<std::string> ask(const Store& store, Hook<ParameterValidator>& validator,
                               std::span<const Parameter> proposed) {
  std::optional<std::string> refusal;
  validating.push_back(&store);
  try {
    refusal = validator(proposed);
  } catch (const std::exception& error) {
    refusal = error.what();
  } catch (...) {
    refusal = "a validator threw";
  }
  validating.pop_back();
  return refusal;
}

void tell(std::string_view node, Hook<ParameterCallback>& listener, const ParameterEvent& event) {
  try {
    listener(event);
  } catch (const std::exception& error) {
    log(LogLevel::Error, formatted("a parameter callback of {} threw: {}", node, error.what()));
  } catch (...) {
    log(LogLevel::Error, formatted("a parameter callback of {} threw", node));
  }
}

}  // namespace

Store::Store(std::string node, std::vector<ParameterOverride> overrides, bool allow_undeclared)
    : node_(std::move(node)), allow_undeclared_(allow_undeclared) {
  for (ParameterOverride& given : overrides) {
    const std::string name = given.name;
    overrides_.insert_or_assign(name, std::move(given));
  }
}

void Store::close() noexcept {
  hooks_.close_all();
  const Lock lock(mutex_);
  closed_ = true;
}

ParameterValue Store::declare(const std::string& name, ParameterValue standard,
                              ParameterDescriptor descriptor) {
  if (name.empty()) fail(ErrorCode::InvalidArgument, "a parameter of {} needs a name", node_);
  std::string subject = formatted("cannot declare parameter {} of {}", shown(name), node_);
  if (descriptor.type == ParameterType::NotSet) descriptor.type = standard.type();
  if (const auto fault = fault_of(descriptor)) {
    fail(ErrorCode::InvalidArgument, "{}: {}", subject, *fault);
  }
  Parameter parameter{name, std::move(standard)};
  if (const auto given = overrides_.find(name); given != overrides_.end()) {
    parameter.value = given->second.value.adapted_to(descriptor.type);
    subject += " with the value from " + given->second.origin;
  }
  const bool is_set = parameter.value.type() != ParameterType::NotSet;
  if (const auto fault = is_set ? fault_of(parameter.value, descriptor) : std::nullopt) {
    fail(ErrorCode::BadValue, "{}: {}", subject, *fault);
  }
  if (descriptor.dynamic_typing) descriptor.type = parameter.value.type();

  Lock lock = approve({&parameter, is_set ? 1U : 0U}, subject, [&] {
    if (!entries_.contains(name)) return;
    fail(ErrorCode::InvalidArgument, "{} has already declared parameter {}", node_, shown(name));
  });
  entries_.emplace(name, Entry{parameter.value, std::move(descriptor)});
  commit(std::move(lock), is_set ? ParameterEvent{.declared = {parameter}} : ParameterEvent{});
  return std::move(parameter.value);
}

void Store::declare_overrides() {
  for (const auto& [name, given] : overrides_) {
    if (!has(name)) declare(name, {}, {.dynamic_typing = true});
  }
}

void Store::undeclare(const std::string& name) {
  Lock lock = approve({}, {}, [&] {
    if (!entries_.contains(name)) refuse_unknown(name);
    if (!entries_.at(name).descriptor.read_only) return;
    fail(ErrorCode::InvalidArgument, "cannot undeclare parameter {} of {}: it is read-only",
         shown(name), node_);
  });
  entries_.erase(name);
  commit(std::move(lock), {.undeclared = {{name, {}}}});
}

void Store::set(const std::vector<Parameter>& parameters) {
  if (parameters.empty()) fail(ErrorCode::InvalidArgument, "no parameters were given to set");
  const std::string subject =
      formatted("cannot set parameter {}{} of {}", shown(parameters.front().name),
                parameters.size() > 1 ? " and others" : "", node_);
  Lock lock = approve(parameters, subject, [&] {
    for (const Parameter& parameter : parameters) check_settable(parameter);
  });
  ParameterEvent event;
  for (const Parameter& parameter : parameters) apply(parameter, event);
  commit(std::move(lock), std::move(event));
}

void Store::check_settable(const Parameter& parameter) const {
  const auto found = entries_.find(parameter.name);
  if (found == entries_.end()) {
    if (allow_undeclared_ && !parameter.name.empty()) return;
    refuse_unknown(parameter.name);
  }
  const ParameterDescriptor& descriptor = found->second.descriptor;
  const auto fault =
      descriptor.read_only ? "it is read-only" : fault_of(parameter.value, descriptor);
  if (!fault) return;
  fail(ErrorCode::BadValue, "cannot set parameter {} of {}: {}", shown(parameter.name), node_,
       *fault);
}

void Store::apply(const Parameter& parameter, ParameterEvent& event) {
  const auto [place, is_new] =
      entries_.try_emplace(parameter.name, Entry{{}, {.dynamic_typing = true}});
  Entry& entry = place->second;
  if (parameter.value.type() != ParameterType::NotSet) {
    entry.value = parameter.value;
    entry.descriptor.type = parameter.value.type();
    (is_new ? event.declared : event.changed).push_back(parameter);
  } else if (is_new || entry.value.type() != ParameterType::NotSet) {
    entries_.erase(place);
    if (!is_new) event.undeclared.push_back(parameter);
  }
}

void Store::check_changeable() const {
  if (closed_) fail(ErrorCode::Closed, "the node {} is closed, or its context is", node_);
  if (std::ranges::find(validating, this) != validating.end()) {
    fail(ErrorCode::InvalidArgument, "a validator may not change the parameters of {}", node_);
  }
  if (undelivered_.size() >= most_undelivered) {
    fail(ErrorCode::LimitExceeded, "{} changes wait for a parameter callback of {} to return",
         most_undelivered, node_);
  }
}

Store::Lock Store::approve(std::span<const Parameter> proposed, std::string_view subject,
                           const std::function<void()>& check) {
  Lock lock(mutex_);
  while (true) {
    check_changeable();
    check();
    if (proposed.empty() || validators_.empty()) return lock;
    // Validators run unlocked, so their answer stands only if nothing changed meanwhile.
    const std::uint64_t version = version_;
    const auto validators = validators_;
    lock.unlock();
    for (const auto& weak : validators) {
      const auto validator = weak.lock();
      if (const auto refusal = validator ? ask(*this, *validator, proposed) : std::nullopt) {
        fail(ErrorCode::BadValue, "{}: {}", subject, *refusal);
      }
    }
    lock.lock();
    if (version == version_) return lock;
  }
}

void Store::commit(Lock lock, ParameterEvent event) {
  ++version_;
  if (event.declared.empty() && event.changed.empty() && event.undeclared.empty()) return;
  undelivered_.push_back({std::move(event), listeners_});
  if (std::exchange(delivering_, true)) return;
  while (!undelivered_.empty()) {
    const Delivery delivery = std::move(undelivered_.front());
    undelivered_.pop_front();
    lock.unlock();
    for (const auto& weak : delivery.listeners) {
      if (const auto listener = weak.lock()) tell(node_, *listener, delivery.event);
    }
    lock.lock();
  }
  delivering_ = false;
}

template <class Callback>
Handle Store::add(Hooks<Callback>& hooks, Callback callback) {
  if (!callback) fail(ErrorCode::InvalidArgument, "a parameter callback of {} is empty", node_);
  const auto hook = std::make_shared<Hook<Callback>>(std::move(callback));
  hooks_.add(hook);
  const Lock lock(mutex_);
  std::erase_if(hooks, [](const auto& weak) { return weak.expired(); });
  hooks.push_back(hook);
  ++version_;
  return Handle(hook);
}

Handle Store::validate(ParameterValidator validator) {
  return add(validators_, std::move(validator));
}

Handle Store::on_change(ParameterCallback callback) { return add(listeners_, std::move(callback)); }

bool Store::has(std::string_view name) const {
  const Lock lock(mutex_);
  return entries_.contains(name);
}

std::vector<Store::Entry> Store::get(const std::vector<std::string>& names) const {
  const Lock lock(mutex_);
  std::vector<Entry> entries;
  for (const std::string& name : names) {
    const auto found = entries_.find(name);
    if (found == entries_.end() && !allow_undeclared_) refuse_unknown(name);
    entries.push_back(found == entries_.end() ? Entry{} : found->second);
  }
  return entries;
}

ParameterList Store::list(const std::vector<std::string>& prefixes, std::uint64_t depth) const {
  const Lock lock(mutex_);
  ParameterList list;
  std::set<std::string> seen;
  for (const auto& [name, entry] : entries_) {
    if (!is_listed(name, prefixes, depth)) continue;
    list.names.push_back(name);
    const std::size_t dot = name.rfind('.');
    if (dot != std::string::npos && seen.insert(name.substr(0, dot)).second) {
      list.prefixes.push_back(name.substr(0, dot));
    }
  }
  return list;
}

void Store::refuse_unknown(std::string_view name) const {
  const auto similar = std::ranges::find_if(
      entries_, [&](const auto& entry) { return is_slip_for(name, entry.first); });
  fail(ErrorCode::InvalidArgument, "{} has not declared parameter {}{}", node_, shown(name),
       similar == entries_.end() ? "" : formatted("; did you mean {}?", shown(similar->first)));
}

std::vector<std::string> Store::unused_overrides() const {
  const Lock lock(mutex_);
  std::vector<std::string> sentences;
  for (const auto& [name, given] : overrides_) {
    if (entries_.contains(name)) continue;
    const auto meant = std::ranges::find_if(entries_, [&](const auto& entry) {
      return is_slip_for(given.name, entry.first) && !overrides_.contains(entry.first);
    });
    // Most of what a wildcard sets is for other nodes.
    if (meant == entries_.end() && given.node.find('*') != std::string::npos) continue;
    sentences.push_back(formatted(
        "{} sets parameter {}, which {} has not declared{}", given.origin, shown(name), node_,
        meant == entries_.end() ? "" : formatted("; did you mean {}?", shown(meant->first))));
  }
  return sentences;
}

}  // namespace rozen::params
