#pragma once

#include <map>

#include "bridge/network.hpp"
#include "bridge/translator.hpp"
#include "rozen/registry.hpp"

namespace rozen::bridge {

/// How a type crosses from the side of its publishers or servers.
struct Translation {
  enum class Basis {
    Same,
    Converted,
    Assumed,    ///< The user says that Humble's layout is the modern one.
    Unchecked,  ///< The same, and that one is not known either.
  };

  Basis basis = Basis::Same;
  /// Of a message, or of a reply.
  Translator outward{};
  Translator request{};
  /// The type's name for `--lossy`.
  std::string interface{};
  bool holds_buffer = true;
};

/// Knows each side's layout of a type. It asks modern nodes for those that it has no file of.
class Layouts {
 public:
  /// With neither, a node is being asked.
  struct Answer {
    std::shared_ptr<const Translation> translation{};
    std::string refusal{};
    /// Whether a later answer may be another.
    bool may_change = false;
  };

  /// `on_fetched` runs on any thread.
  Layouts(const Settings& settings, std::function<void()> on_fetched);

  /// The hash that modern endpoints are expected to have; empty if nothing tells.
  std::string expected_hash(const std::string& type);
  /// Whether it is a standard type that came after Humble.
  bool is_too_new(const std::string& type);

  /// `users` are the modern endpoints of that type and hash.
  Answer translation(const std::string& type, const std::string& hash, bool is_service, Side from,
                     const Originals& users, Network& modern);

  /// It has each modern layout that is in use.
  const Registry& modern_registry() const { return registry_.modern; }

 private:
  struct Fetch;

  TypePtr humble_layout(const std::string& type) const;
  Answer work_out(const std::string& type, const std::string& hash, bool is_service, Side from,
                  const Originals& users, Network& modern);
  /// Why it failed; empty while it goes on, or once it has succeeded.
  std::string fetch(const std::string& hash, const Originals& users, Network& modern);
  Translation compile(const Both<TypePtr>& layout, bool is_assumed, bool is_service,
                      Side from) const;

  const Settings& settings_;
  const std::function<void()> on_fetched_;
  const std::shared_ptr<const Translation> unchecked_ =
      std::make_shared<Translation>(Translation::Basis::Unchecked);
  Both<Registry> registry_;
  std::map<std::string, std::string> expected_hashes_;
  std::map<std::string, bool> too_new_;
  std::map<std::tuple<std::string, std::string, bool, Side>, Answer> answers_;
  std::map<std::string, std::shared_ptr<Fetch>> fetches_;  // By hash.
};

}  // namespace rozen::bridge
