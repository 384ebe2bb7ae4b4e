#include "inspect/key_types.hpp"

#include <algorithm>
#include <mutex>

#include "rozen/registry.hpp"
#include "support/report.hpp"

namespace rozen::inspect {
namespace {

using namespace std::chrono_literals;
using Layout = KeyTypes::Layout;

constexpr std::size_t most_questions = 128;
constexpr std::size_t most_domains = 8;
// A token may trail its publisher's first message.
constexpr auto token_delay = 500ms;
constexpr auto answer_timeout = 3s;

std::shared_future<Layout> at_once(Layout layout) {
  std::promise<Layout> promise;
  promise.set_value(std::move(layout));
  return promise.get_future();
}

bool is_hash(std::string_view text) {
  constexpr std::string_view prefix = "RIHS01_";
  return text == no_type_hash || (text.starts_with(prefix) && text.size() == prefix.size() + 64);
}

/// A program that is no node may have made its hash up. Only a standard type is safe to guess at:
/// the others change from one build of a robot to the next.
Layout guess(const wire::DataKey& key) try {
  return {Summariser(Registry({.use_environment = false}).get(key.type)),
          formatted("{} was decoded as the standard type of that name, but its key has another "
                    "hash, so the values may be wrong",
                    key.type)};
} catch (const Error&) {
  return {.doubt = formatted("no definition of {} fits this key, and no node announces the topic. "
                             "Give its definition with --interfaces DIR",
                             key.type)};
}

/// A publisher if there is one, else a subscription.
std::optional<Entity> user_of(const Graph& graph, const wire::DataKey& key) {
  auto users = graph.endpoints(key.name);
  std::erase_if(users,
                [&](const Entity& user) { return user.type != key.type || user.hash != key.hash; });
  if (users.empty()) return std::nullopt;
  return std::ranges::min(users, {}, &Entity::kind);
}

}  // namespace

/// A node in one domain, which joins when it is first needed. It has a link of its own, so that
/// answers do not queue behind the samples of a busy tap. Thread-safe.
class KeyTypes::Domain {
 public:
  Domain(const Link& home, std::uint32_t number) : options_(home.options), known_(home.registry()) {
    options_.domain = number;
  }

  Layout ask(const wire::DataKey& key) try {
    Inspector& inspector = join();
    const Graph graph = inspector.graph();
    std::optional<Entity> user;
    graph.wait_until([&] { return (user = user_of(graph, key)).has_value(); }, token_delay);
    if (!user) return guess(key);
    const TypePtr layout = inspector.node().type_of(*user, answer_timeout).layout;
    known_.add(layout);
    return {Summariser(layout, options_.limits)};
  } catch (const Error& error) {
    return {.doubt = error.what()};
  }

 private:
  Inspector& join() {
    const std::lock_guard lock(mutex_);
    if (!inspector_) inspector_ = std::make_unique<Inspector>(options_);
    // The first use makes the node.
    inspector_->node();
    return *inspector_;
  }

  Options options_;
  Registry known_;
  std::mutex mutex_;
  std::unique_ptr<Inspector> inspector_;
};

KeyTypes::~KeyTypes() {
  // Closing a link can take seconds.
  for (auto& [number, domain] : domains_) errands_.run([last_use = std::move(domain)] {});
}

const Layout* KeyTypes::find(const wire::DataKey& key) {
  Answer& answer = answers_[{key.type, key.hash}];
  if (!answer.valid()) answer = look_up(key);
  return is_ready(answer) ? &answer.get() : nullptr;
}

KeyTypes::Answer KeyTypes::look_up(const wire::DataKey& key) try {
  const Registry& registry = inspector_.link().registry();
  const TypePtr layout =
      is_hash(key.hash) ? registry.find(key.type, key.hash) : registry.get(key.type);
  if (layout) return at_once({Summariser(layout, inspector_.limits())});
  return key.domain ? ask(key) : at_once(guess(key));
} catch (const Error& error) {
  return at_once({.doubt = error.what()});
}

KeyTypes::Answer KeyTypes::ask(const wire::DataKey& key) {
  const std::uint32_t number = key.domain.value_or(0);
  if (++questions_ > most_questions ||
      (domains_.size() == most_domains && !domains_.contains(number))) {
    fail(ErrorCode::LimitExceeded,
         "one call asks for at most {} types in {} domains: call again, or narrow the key",
         most_questions, most_domains);
  }
  auto& domain = domains_[number];
  if (!domain) domain = std::make_shared<Domain>(inspector_.link(), number);
  const auto answer = std::make_shared<std::promise<Layout>>();
  Answer promised = answer->get_future();
  errands_.run([answer, domain, key] { answer->set_value(domain->ask(key)); });
  return promised;
}

void KeyTypes::await_answers() {
  const auto have_come = [&] {
    return std::ranges::all_of(answers_, [](const auto& entry) { return is_ready(entry.second); });
  };
  poll_until(inspector_, have_come, answer_timeout + 2s);
}

}  // namespace rozen::inspect
