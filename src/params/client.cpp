#include <algorithm>

#include "params/messages.hpp"
#include "params/remote.hpp"
#include "params/services.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace {

using params::Remote;
using Names = std::vector<std::string>;

template <class S>
typename S::Response call(Remote& remote, params::NodeService<S> service,
                          const typename S::Request& request) {
  return decode<typename S::Response>(
      remote.call(service.suffix, EndpointType::of<S>(), encode(request)));
}

void check_count(const Remote& remote, std::size_t answers, std::size_t questions) {
  if (answers == questions) return;
  fail(ErrorCode::BadPayload, "{} gave {} answers for {} parameters", remote.node, answers,
       questions);
}

/// A node does not say why its answer is short, so ask what it has.
void check_declared(Remote& remote, const Names& names) {
  const Names declared = call(remote, params::list_service, {}).result.names;
  for (const std::string& name : names) {
    if (std::ranges::find(declared, name) != declared.end()) continue;
    const std::string similar = printable(nearest(name, declared));
    fail(ErrorCode::InvalidArgument, "{} has not declared parameter '{}'{}", remote.node,
         printable(name), similar.empty() ? "" : formatted("; the nearest is '{}'", similar));
  }
}

template <class Messages>
auto complete(Remote& remote, const Names& names, const Messages& answers) {
  if (answers.size() != names.size()) check_declared(remote, names);
  check_count(remote, answers.size(), names.size());
  return params::from_messages(answers);
}

void check_accepted(const Remote& remote, const SetResult& result) {
  if (result.successful) return;
  fail(ErrorCode::BadValue, "{} refused: {}", remote.node,
       result.reason.empty() ? "it gave no reason" : printable(result.reason));
}

}  // namespace

ParameterValue ParameterClient::get(const std::string& name) const {
  return std::move(get_each({name}).front());
}

std::vector<ParameterValue> ParameterClient::get_each(const Names& names) const {
  auto& remote = core<Remote>();
  const auto answers = call(remote, params::get_service, {names}).values;
  if (!answers.empty() || names.empty()) return complete(remote, names, answers);

  // rclcpp also answers with nothing if one of them is declared but has no value.
  const std::vector<ParameterType> kinds = types(names);
  Names with_value;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (kinds[i] != ParameterType::NotSet) with_value.push_back(names[i]);
  }
  auto found = complete(remote, with_value, call(remote, params::get_service, {with_value}).values);
  std::vector<ParameterValue> values(names.size());
  for (std::size_t i = 0, next = 0; i < names.size(); ++i) {
    if (kinds[i] != ParameterType::NotSet) values[i] = std::move(found[next++]);
  }
  return values;
}

std::vector<Parameter> ParameterClient::get_all() const {
  Names names = list().names;
  std::ranges::sort(names);
  std::vector<Parameter> parameters;
  for (ParameterValue& value : get_each(names)) {
    parameters.push_back({names[parameters.size()], std::move(value)});
  }
  return parameters;
}

std::vector<ParameterType> ParameterClient::types(const Names& names) const {
  auto& remote = core<Remote>();
  return complete(remote, names, call(remote, params::types_service, {names}).types);
}

std::vector<ParameterDescriptor> ParameterClient::describe(const Names& names) const {
  auto& remote = core<Remote>();
  return complete(remote, names, call(remote, params::describe_service, {names}).descriptors);
}

ParameterList ParameterClient::list(const Names& prefixes, std::uint64_t depth) const {
  auto result = call(core<Remote>(), params::list_service, {prefixes, depth}).result;
  return {std::move(result.names), std::move(result.prefixes)};
}

void ParameterClient::set(const std::string& name, ParameterValue value) const {
  check_accepted(core<Remote>(), set_each({{name, std::move(value)}}).front());
}

void ParameterClient::set_atomically(const std::vector<Parameter>& parameters) const {
  auto& remote = core<Remote>();
  const auto result =
      call(remote, params::atomic_service, {params::to_messages(parameters)}).result;
  check_accepted(remote, {result.successful, result.reason});
}

std::vector<SetResult> ParameterClient::set_each(const std::vector<Parameter>& parameters) const {
  auto& remote = core<Remote>();
  auto response = call(remote, params::set_service, {params::to_messages(parameters)});
  check_count(remote, response.results.size(), parameters.size());
  std::vector<SetResult> results;
  results.reserve(parameters.size());
  for (auto& result : response.results) {
    results.push_back({result.successful, std::move(result.reason)});
  }
  return results;
}

Handle ParameterClient::on_change(ParameterCallback callback) const {
  return core<Remote>().on_change(std::move(callback));
}

}  // namespace rozen
