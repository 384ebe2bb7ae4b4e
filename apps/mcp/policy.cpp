#include "mcp/policy.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "rozen/dynamic_message.hpp"
#include "support/pattern.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"
#include "wire/names.hpp"

namespace rozen::mcp {
namespace {

/// Two patterns that both have stars are taken to.
bool may_overlap(std::string_view one, std::string_view other) {
  return matches_pattern(one, other) || matches_pattern(other, one) ||
         (one.find('*') != std::string_view::npos && other.find('*') != std::string_view::npos);
}

std::string full_pattern(std::string_view flag, std::string_view text) try {
  std::string plain(text);
  std::ranges::replace(plain, '*', 'x');
  if (plain.empty() || plain.find_first_of("~{") != std::string::npos)
    throw Error(ErrorCode::InvalidArgument, "");
  wire::expand_name(plain, "/", "");
  return formatted("{}{}", text.starts_with('/') ? "" : "/", text);
} catch (const Error&) {
  fail(ErrorCode::InvalidArgument,
       "{} takes one name or pattern, such as /cmd_vel, '/arm/*' or '/**', not '{}'", flag, text);
}

std::string without_indices(std::string_view path) {
  std::string plain;
  for (const std::string_view part : split(path, '[')) plain += part.substr(part.find(']') + 1);
  return plain;
}

bool has_numbers(const Field& field) {
  return field.nested ? std::ranges::any_of(field.nested->fields, has_numbers)
                      : width_of(field.kind) != 0;
}

bool has_numbers_at(const Type& type, std::string_view path) {
  const std::size_t dot = path.find('.');
  const auto field = std::ranges::find(type.fields, path.substr(0, dot), &Field::name);
  if (field == type.fields.end()) return false;
  if (dot == std::string_view::npos) return has_numbers(*field);
  return field->nested && has_numbers_at(*field->nested, path.substr(dot + 1));
}

}  // namespace

Policy::Limit::Limit(std::string flag) : text(std::move(flag)) {
  const auto refuse = [&] {
    fail(ErrorCode::InvalidArgument,
         "--limit takes NAME:FIELD=MIN..MAX or NAME:FIELD=MAX, such as "
         "/cmd_vel:linear.x=-0.2..0.5, not '{}'",
         text);
  };
  const auto number = [&](std::string_view digits) -> long double {
    if (const auto whole = parse_integer<std::int64_t>(digits))
      return static_cast<long double>(*whole);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || std::isnan(value)) refuse();
    return value;
  };
  const std::size_t colon = text.find(':');
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || colon == std::string::npos || equals < colon + 2) refuse();
  pattern = full_pattern("--limit", std::string_view(text).substr(0, colon));
  field = text.substr(colon + 1, equals - colon - 1);
  if (field.find_first_of("[]") != std::string::npos)
    fail(ErrorCode::InvalidArgument,
         "--limit {} holds for every element of an array: leave the brackets out", text);
  const std::string_view range = std::string_view(text).substr(equals + 1);
  const std::size_t dots = range.find("..");
  highest = number(dots == std::string_view::npos ? range : range.substr(dots + 2));
  lowest = dots == std::string_view::npos ? -highest : number(range.substr(0, dots));
  if (lowest > highest) refuse();
}

bool Policy::Limit::covers(std::string_view path) const {
  return path == field || path.starts_with(field + '.');
}

void Policy::Limit::check(std::string_view path, const Literal& value) const {
  std::visit(
      [&]<class T>(const T& number) {
        if constexpr (std::is_arithmetic_v<T>) {
          const auto exact = static_cast<long double>(number);
          if (exact >= lowest && exact <= highest) return;
          fail(ErrorCode::Refused,
               "nothing was sent: {} is {}, and the user started the server with --limit {}", path,
               number, text);
        }
      },
      value);
}

// Passing over it would leave a mistyped limit without effect.
void Policy::Limit::refuse_unknown_field(std::string_view owner) const {
  fail(ErrorCode::Refused,
       "nothing was sent: {} has no number '{}' for --limit {} to bound. The user must correct "
       "that flag",
       owner, field, text);
}

Policy::Policy(PolicyOptions options) : options_(std::move(options)) {
  if (options_.read_only && !options_.allow_write.empty())
    fail(ErrorCode::InvalidArgument, "give --read-only or --allow-write, not both");
  for (std::string& pattern : options_.allow_write)
    pattern = full_pattern("--allow-write", pattern);
  for (std::string& endpoint : options_.allow_connect)
    endpoint = transport::normalize_endpoint(endpoint);
  for (std::string& folder : options_.allow_read) {
    std::error_code failure;
    if (!std::filesystem::is_directory(folder, failure))
      fail(ErrorCode::InvalidArgument, "--allow-read takes a folder, and '{}' is none", folder);
    folder = std::filesystem::canonical(folder);
  }
  for (const std::string& text : options_.limits) {
    const Limit& limit = limits_.emplace_back(text);
    const auto overlaps = [&](std::string_view name) { return may_overlap(name, limit.pattern); };
    if (!options_.allow_write.empty() && std::ranges::none_of(options_.allow_write, overlaps))
      fail(ErrorCode::InvalidArgument,
           "--limit {} names {}, which no --allow-write covers: is one of them mistyped?", text,
           limit.pattern);
  }
}

bool Policy::lists(const std::string& endpoint) const {
  return std::ranges::count(options_.allow_connect, endpoint) != 0;
}

void Policy::check_connect(const std::string& endpoint) const {
  if (options_.allow_connect.empty() || lists(endpoint)) return;
  fail(ErrorCode::Refused, "the server was not started with --allow-connect {}", endpoint);
}

std::string Policy::check_read(const std::string& path) const {
  namespace fs = std::filesystem;
  const std::vector<std::string>& folders = options_.allow_read;
  if (folders.empty())
    fail(ErrorCode::Refused, "the user must start the server with --allow-read FOLDER");
  const auto is_allowed = [&](const fs::path& place) {
    return std::ranges::any_of(folders, [&](const fs::path& folder) {
      return std::ranges::mismatch(folder, place).in1 == folder.end();
    });
  };
  std::error_code failure;
  const auto is_there = [&](const fs::path& folder) { return fs::exists(folder / path, failure); };
  const auto home = std::ranges::find_if(folders, is_there);
  const fs::path named = fs::path(home == folders.end() ? folders.front() : *home) / path;
  // One answer for all that is outside, whether or not it exists.
  const fs::path wanted = fs::canonical(named, failure);
  if (path.contains('\0') || failure || !is_allowed(wanted)) {
    fail(ErrorCode::Refused, "'{}' is not in the folders that --allow-read names: {}", path,
         join(folders, ", "));
  }
  return wanted;
}

void Policy::check_write(const std::string& name) const {
  const auto allows = [&](const std::string& pattern) { return matches_pattern(pattern, name); };
  if (std::ranges::any_of(options_.allow_write, allows)) return;
  fail(ErrorCode::Refused,
       "nothing was sent: this could move the robot, so the user must start the server with "
       "--allow-write {}{}",
       name, options_.read_only ? ", and without --read-only" : "");
}

void Policy::check_limits(const std::string& name, const TypePtr& type,
                          const Payload& message) const {
  for (const Limit& limit : limits_) {
    if (!matches_pattern(limit.pattern, name)) continue;
    if (!has_numbers_at(*type, limit.field)) limit.refuse_unknown_field(type->name);
    // So that a bound such as 0.1 admits the float32 nearest to it.
    Limit narrow = limit;
    narrow.lowest = static_cast<float>(limit.lowest);
    narrow.highest = static_cast<float>(limit.highest);
    DynamicMessage(type, message)
        .for_each([&](std::string_view path, const Field& field, const Literal& value) {
          if (limit.covers(without_indices(path)))
            (field.kind == Kind::Float32 ? narrow : limit).check(path, value);
        });
  }
}

void Policy::check_limits(const std::string& service, const std::vector<Parameter>& parameters,
                          const std::vector<std::string>& declared) const {
  for (const Limit& limit : limits_) {
    const auto is_covered = [&](const std::string& name) { return limit.covers(name); };
    if (matches_pattern(limit.pattern, service)) {
      if (std::ranges::none_of(declared, is_covered)) limit.refuse_unknown_field(service);
    } else if (!matches_pattern(limit.pattern, service.substr(0, service.rfind('/')))) {
      // One on the node's own name counts too, but may be meant for an action of that name.
      continue;
    }
    for (const Parameter& parameter : parameters) {
      if (!limit.covers(parameter.name)) continue;
      std::visit(
          [&]<class T>(const T& value) {
            if constexpr (std::is_arithmetic_v<T>) {
              limit.check(parameter.name, value);
            } else if constexpr (requires { Literal(value[0] * 1.0); } &&
                                 !std::is_same_v<T, std::string>) {
              for (const auto number : value)
                limit.check(parameter.name, static_cast<double>(number));
            } else {
              fail(ErrorCode::Refused, "nothing was sent: {} must be a number for --limit {}",
                   parameter.name, limit.text);
            }
          },
          parameter.value.variant());
    }
  }
}

void log_write(std::string_view what) {
  constexpr std::string_view logger = "rozen.write";
  set_log_level(logger, LogLevel::Info);
  log(LogLevel::Info, what, logger);
}

}  // namespace rozen::mcp
