#include "bridge/layouts.hpp"

#include <algorithm>

#include "bridge/descriptions.hpp"
#include "endpoint/settings.hpp"
#include "endpoint/wire_type.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/adapt.hpp"
#include "types/names.hpp"
#include "types/standard.hpp"
#include "wire/buffer_group.hpp"

namespace rozen::bridge {
namespace {

using Basis = Translation::Basis;

constexpr std::chrono::seconds fetch_pause{2};

Registry registry_of(const Settings& settings, Side side) {
  const Distro named = endpoint::distro_of({.distro = settings.distro});
  // `ROS_DISTRO` may be that of the robot which the bridge runs on.
  const Distro modern = named == Distro::Humble ? Distro::Jazzy : named;
  // No hash would show that a folder from the environment is not Humble's.
  return Registry({.distro = side == Side::Humble ? Distro::Humble : modern,
                   .folders = settings.side[side].interfaces,
                   .use_environment = side == Side::Modern,
                   .limits = settings.limits});
}

bool is_canonical(const std::string& type) { return try_canonical_type_name(type) == type; }

void report_conversion(std::string_view type, std::string_view part, Side to,
                       const Translator& translator) {
  if (!translator.converts()) return;
  std::string text = formatted("converting {}{} toward the {} side", type, part, to_string(to));
  if (!translator.dropped().empty()) text += ", without " + join(translator.dropped(), ", ");
  if (!translator.added().empty()) text += ", with defaults for " + join(translator.added(), ", ");
  log(LogLevel::Info, text);
}

}  // namespace

struct Layouts::Fetch {
  std::mutex mutex;
  bool is_running = false;
  std::size_t tries = 0;
  SteadyTime next_try{};
  std::string failure;
};

Layouts::Layouts(const Settings& settings, std::function<void()> on_fetched)
    : settings_(settings),
      on_fetched_(std::move(on_fetched)),
      registry_{registry_of(settings, Side::Humble), registry_of(settings, Side::Modern)} {}

TypePtr Layouts::humble_layout(const std::string& type) const {
  return registry_.humble.find(type, no_type_hash);
}

std::string Layouts::expected_hash(const std::string& type) {
  const auto [entry, is_new] = expected_hashes_.try_emplace(type);
  if (!is_new || !is_canonical(type)) return entry->second;
  try {
    entry->second = registry_.modern.get(type)->hash;
  } catch (const Error&) {
    if (const TypePtr humble = humble_layout(type))
      entry->second = adapt_standard_types(humble, registry_.modern)->hash;
  }
  return entry->second;
}

bool Layouts::is_too_new(const std::string& type) {
  const auto [entry, is_new] = too_new_.try_emplace(type);
  if (is_new && is_canonical(type)) {
    const auto has_it = [&](Distro distro) { return standard_type(type, distro) != nullptr; };
    entry->second = !humble_layout(type) && std::ranges::any_of(all_distros, has_it);
  }
  return entry->second;
}

Layouts::Answer Layouts::translation(const std::string& type, const std::string& hash,
                                     bool is_service, Side from, const Originals& users,
                                     Network& modern) {
  const std::tuple key(type, hash, is_service, from);
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  Answer answer;
  try {
    answer = work_out(type, hash, is_service, from, users, modern);
  } catch (const Error& error) {
    answer.refusal = error.what();
    if (error.code() == ErrorCode::TypeMismatch) {
      answer.refusal +=
          formatted(". Pass --lossy {} to carry it without that field", interface_of(type));
    }
  }
  if (answer.may_change) return answer;
  if (const auto& translation = answer.translation) {
    report_conversion(type, is_service ? "_Request" : "", from, translation->request);
    report_conversion(type, is_service ? "_Response" : "", opposite(from), translation->outward);
  }
  return answers_[key] = answer;
}

Layouts::Answer Layouts::work_out(const std::string& type, const std::string& hash, bool is_service,
                                  Side from, const Originals& users, Network& modern) {
  if (!is_canonical(type)) fail(ErrorCode::UnknownType, "'{}' is not a ROS type", type);
  const std::string interface(interface_of(type));
  Both<TypePtr> layout{humble_layout(type), nullptr};
  const bool is_assumed = !layout.humble;
  if (is_assumed && !is_listed(settings_.same_layout, type)) {
    fail(ErrorCode::UnknownType,
         "Humble's layout of {0} is not known. Give that robot's package {1} with "
         "--humble-interfaces DIR, or pass --same-layout {0} if it is the same on both sides",
         interface, parts_of(type).package);
  }
  if (hash.empty()) return {};

  if (layout.humble) {
    registry_.modern.add(layout.humble);
    registry_.modern.add(adapt_standard_types(layout.humble, registry_.modern));
  }
  layout.modern = registry_.modern.find(type, hash);
  if (!layout.modern) {
    const std::string failure = fetch(hash, users, modern);
    if (failure.empty()) return {.may_change = true};
    if (is_assumed) return {.translation = unchecked_, .may_change = true};
    return {.refusal = formatted("the modern {} ({}) is not Humble's, and {}. Give its package {} "
                                 "with --modern-interfaces DIR",
                                 interface, hash, failure, parts_of(type).package),
            .may_change = true};
  }
  if (is_assumed) layout.humble = adapt_standard_types(layout.modern, registry_.humble);
  check_fit_for_humble(*layout.humble);
  return {std::make_shared<Translation>(compile(layout, is_assumed, is_service, from))};
}

std::string Layouts::fetch(const std::string& hash, const Originals& users, Network& modern) {
  auto& fetch = fetches_[hash];
  if (!fetch) fetch = std::make_shared<Fetch>();
  std::unique_lock lock(fetch->mutex);
  std::string failure = fetch->failure;
  if (users.empty() || fetch->is_running || SteadyClock::now() < fetch->next_try) return failure;
  fetch->is_running = true;
  const Entity& user =
      std::next(users.begin(), static_cast<std::ptrdiff_t>(fetch->tries++ % users.size()))->second;
  lock.unlock();
  ask_for_description(modern, user, settings_.limits,
                      [fetch, registry = registry_.modern, on_fetched = on_fetched_](
                          const TypePtr& layout, std::string reason) mutable {
                        if (layout) registry.add(layout);
                        {
                          const std::lock_guard ending(fetch->mutex);
                          fetch->is_running = false;
                          fetch->next_try = deadline_after(fetch_pause);
                          fetch->failure = layout ? "" : std::move(reason);
                        }
                        on_fetched();
                      });
  return failure;
}

Translation Layouts::compile(const Both<TypePtr>& layout, bool is_assumed, bool is_service,
                             Side from) const {
  const std::string& type = layout.modern->name;
  const bool is_standard = standard_type(type, Distro::Humble) != nullptr;
  const bool allow_loss = is_listed(settings_.lossy, type);
  const auto translator = [&](std::string_view part, Side source, bool is_request) {
    const auto part_on = [&](Side side) {
      return is_service ? endpoint::part_of(layout[side], part) : layout[side];
    };
    // A modern hash vouches for its payloads. Nothing does for those of a Humble robot's own types.
    using Check = Translator::Check;
    const Check check = source == Side::Modern || is_standard ? Check::None
                        : is_assumed                          ? Check::Exact
                                                              : Check::Fit;
    return Translator(part_on(source), part_on(opposite(source)), {check, allow_loss, is_request},
                      settings_.limits);
  };
  Translation translation{
      .outward = translator("response_message", from, false),
      .request = is_service ? translator("request_message", opposite(from), true) : Translator(),
      .interface = std::string(interface_of(type)),
      .holds_buffer = wire::holds_buffer(*layout.modern)};
  if (translation.outward.converts() || translation.request.converts())
    translation.basis = Basis::Converted;
  if (is_assumed) translation.basis = Basis::Assumed;
  return translation;
}

}  // namespace rozen::bridge
