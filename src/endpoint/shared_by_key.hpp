#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace rozen::endpoint {

/// One `T` for each key, for as long as someone holds it. Thread-safe.
template <class T>
class SharedByKey {
 public:
  std::shared_ptr<T> get(const std::string& key) {
    const std::lock_guard lock(mutex_);
    if (entries_.size() > next_sweep_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      next_sweep_ = 2 * entries_.size();
    }
    auto value = entries_[key].lock();
    if (!value) entries_[key] = value = std::make_shared<T>();
    return value;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<T>> entries_;
  std::size_t next_sweep_ = 0;
};

}  // namespace rozen::endpoint
