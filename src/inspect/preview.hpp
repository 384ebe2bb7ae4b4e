#pragma once

#include <memory>
#include <string>

#include "inspect/inspector.hpp"
#include "support/errands.hpp"

namespace rozen::inspect {

/// Keeps one topic's latest message as YAML. It decodes a few messages a second, on a thread for
/// each topic, so a publisher that is slow to describe its type holds nothing up.
class Preview {
 public:
  struct Content {
    std::string yaml{};
    /// Why there is no message, or no newer one.
    std::string remark{};
    friend bool operator==(const Content&, const Content&) = default;
  };

  explicit Preview(std::shared_ptr<Link> link) : link_(std::move(link)) {}
  Preview(const Preview&) = delete;
  ~Preview();

  /// An empty name follows none.
  void follow(const std::string& topic);
  Content latest() const;

 private:
  struct Job;

  const std::shared_ptr<Link> link_;
  std::shared_ptr<Job> job_;
  Errands errands_;
};

}  // namespace rozen::inspect
