#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "inspect/inspector.hpp"

namespace rozen::cli {

/// The arguments of all verbs of `param`.
struct ParamArguments {
  std::string node;
  std::string parameter;
  std::vector<std::string> parameters;
  std::vector<std::string> values;  ///< With the next parameter's name between each two.
  std::string file;
  std::string filter;
  std::vector<std::string> prefixes;
  std::optional<double> timeout;
  std::optional<double> reply_timeout;
  bool atomic = false;
  bool print = false;
  bool hidden = false;
  bool types = false;
  bool hide_type = false;
  bool no_wildcard = false;
  bool partial = false;
};

/// A connection to the parameters of the node that the arguments name.
struct NodeParameters {
  NodeParameters(const ParamArguments& arguments, const Common& common);

  inspect::Inspector inspector;
  const std::string node;
  const ParameterClient client;
};

/// Calls `read`, for which a name that the node lacks is a failure and not wrong usage.
auto of_declared(auto read) try { return read(); } catch (const Error& error) {
  if (error.code() != ErrorCode::InvalidArgument) throw;
  throw Error(ErrorCode::NotFound, error.what());
}

Exit list_parameters(const ParamArguments& arguments, const Common& common);
Exit get_parameter(const ParamArguments& arguments, const Common& common);
Exit describe_parameters(const ParamArguments& arguments, const Common& common);
Exit dump_node(const ParamArguments& arguments, const Common& common);

}  // namespace rozen::cli
