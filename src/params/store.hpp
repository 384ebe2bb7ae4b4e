#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "endpoint/children.hpp"
#include "params/hook.hpp"
#include "rozen/parameters.hpp"

namespace rozen::params {

/// What `Parameters` stands for. It knows nothing of the network. Thread-safe.
class Store final : public endpoint::Closable {
 public:
  /// Of several overrides with one name, the last counts.
  Store(std::string node, std::vector<ParameterOverride> overrides, bool allow_undeclared);

  void stop_callbacks() noexcept override { hooks_.take_through(&Closable::stop_callbacks); }
  void close() noexcept override;

  ParameterValue declare(const std::string& name, ParameterValue standard,
                         ParameterDescriptor descriptor);
  /// Those that are not declared yet.
  void declare_overrides();
  void undeclare(const std::string& name);
  void set(const std::vector<Parameter>& parameters);

  struct Entry {
    ParameterValue value;
    ParameterDescriptor descriptor;
  };
  bool has(std::string_view name) const;
  std::vector<Entry> get(const std::vector<std::string>& names) const;
  ParameterList list(const std::vector<std::string>& prefixes, std::uint64_t depth) const;

  Handle validate(ParameterValidator validator);
  Handle on_change(ParameterCallback callback);

  bool has_overrides() const { return !overrides_.empty(); }
  /// A sentence for each override that no parameter has taken, and that seems meant for this node.
  std::vector<std::string> unused_overrides() const;

 private:
  using Lock = std::unique_lock<std::mutex>;
  template <class Callback>
  using Hooks = std::vector<std::weak_ptr<Hook<Callback>>>;

  [[noreturn]] void refuse_unknown(std::string_view name) const;
  void check_changeable() const;
  /// Returns with the lock held, at an instant when `check` passed and the validators agreed.
  Lock approve(std::span<const Parameter> proposed, std::string_view subject,
               const std::function<void()>& check);
  void check_settable(const Parameter& parameter) const;
  void apply(const Parameter& parameter, ParameterEvent& event);
  /// Ends a change, and delivers its event unless another call is delivering.
  void commit(Lock lock, ParameterEvent event);
  template <class Callback>
  Handle add(Hooks<Callback>& hooks, Callback callback);

  const std::string node_;
  const bool allow_undeclared_;
  std::map<std::string, ParameterOverride, std::less<>> overrides_;  // Never changes.
  endpoint::Children hooks_;

  mutable std::mutex mutex_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::uint64_t version_ = 0;
  Hooks<ParameterValidator> validators_;
  Hooks<ParameterCallback> listeners_;
  struct Delivery {
    ParameterEvent event;
    Hooks<ParameterCallback> listeners;
  };
  std::deque<Delivery> undelivered_;
  bool delivering_ = false;
  bool closed_ = false;
};

}  // namespace rozen::params
