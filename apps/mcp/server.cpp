#include "mcp/server.hpp"

#include <csignal>

#include "endpoint/stop_signal.hpp"
#include "mcp/running_calls.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::mcp {
namespace {

constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::size_t most_id_bytes = 256;

void require(bool condition, ProtocolError::Code code, const std::string& message) {
  if (!condition) throw ProtocolError(code, message);
}

/// A request's id or a progress token, which we must send back; null if it is none.
Json as_id(const Json& value) {
  const bool is_valid =
      value.is_number_integer() || (value.is_string() && to_text(value).size() <= most_id_bytes);
  return is_valid ? value : Json();
}

/// Gathers the answers to a batch, and sends them when the last call lets go of it.
class Batch {
 public:
  explicit Batch(Streams& streams) : streams_(streams) {}
  Batch(const Batch&) = delete;
  ~Batch() {
    if (!lines_.empty()) streams_.write("[" + join(lines_, ",") + "]");
  }

  void add(std::string line) {
    const std::lock_guard lock(mutex_);
    lines_.push_back(std::move(line));
  }

 private:
  Streams& streams_;
  std::mutex mutex_;
  std::vector<std::string> lines_;
};

class Server {
 public:
  explicit Server(const ServerOptions& options)
      : options_(options), policy_(options.policy), calls_(options, policy_, streams_) {}

  void run() {
    const endpoint::StopSignal signal([this] { streams_.stop(); });
    // A terminal that closes must not leave goals running.
    if (std::signal(SIGHUP, [](int) { std::raise(SIGTERM); }) == SIG_IGN)
      std::signal(SIGHUP, SIG_IGN);
    try {
      while (serve_line()) {
      }
    } catch (const std::exception& error) {
      log(LogLevel::Error, error.what());
      calls_.finish(tools_);
      std::_Exit(EXIT_FAILURE);
    }
    if (!calls_.finish(tools_)) std::_Exit(EXIT_SUCCESS);
  }

 private:
  bool serve_line() {
    Line line(options_.request_bytes, options_.network.limits.value_nesting);
    if (!streams_.read(line)) return false;
    try {
      require(line.refusal().empty(), ProtocolError::InvalidRequest, line.refusal());
      if (!trim(line.text()).empty()) serve_json(parse(line.text()));
    } catch (const ProtocolError& error) {
      streams_.write(answer_to(outline_of(line), options_.reply_bytes).error(error));
    }
    return true;
  }

  static Json parse(std::string_view text) try {
    return parse_json(text);
  } catch (const Error& error) {
    throw ProtocolError(ProtocolError::Parse, error.what());
  }

  static Json outline_of(const Line& line) try {
    return parse_json(line.outline());
  } catch (const Error&) {
    return {};
  }

  Answer answer_to(const Json& message, std::size_t most_bytes) const {
    return {as_id(field(message, "id")), agreed_.value_or(Revision::Stateless), most_bytes};
  }

  void serve_json(Json json) {
    if (!json.is_array()) {
      return serve_message(json, options_.reply_bytes,
                           [this](std::string line) { streams_.write(std::move(line)); });
    }
    require(agreed_ == Revision::Annotations, ProtocolError::InvalidRequest,
            "only revision 2025-03-26 has batches: send one message a line");
    const std::size_t most = options_.reply_bytes / least_reply_bytes;
    require(!json.empty() && json.size() <= most, ProtocolError::InvalidRequest,
            formatted("a batch holds from 1 to {} messages", most));
    const auto batch = std::make_shared<Batch>(streams_);
    for (Json& message : json) {
      serve_message(
          message, (options_.reply_bytes - 2) / json.size(),
          [batch](std::string line) { batch->add(std::move(line)); }, true);
    }
  }

  void serve_message(Json& message, std::size_t most_bytes, const Send& send,
                     bool is_batched = false) {
    Answer answer = answer_to(message, most_bytes);
    try {
      const Json& method = field(message, "method");
      // We ask nothing, and an error for an error could go back and forth for ever.
      if (method.is_null() && (message.contains("result") || message.contains("error"))) return;
      require(field(message, "jsonrpc") == "2.0" && method.is_string(),
              ProtocolError::InvalidRequest,
              R"(a message is an object with "jsonrpc": "2.0" and a string as its "method")");
      const Json& params = field(message, "params");
      if (!message.contains("id")) {
        if (method == "notifications/cancelled") calls_.cancel(field(params, "requestId"));
        return;
      }
      require(!answer.id.is_null(), ProtocolError::InvalidRequest,
              formatted("an id is an integer, or a string of at most {} bytes", most_id_bytes));
      require(params.is_null() || params.is_object(), ProtocolError::InvalidParams,
              "'params' must be an object");
      require(!is_batched || method != "initialize", ProtocolError::InvalidRequest,
              "'initialize' must not be in a batch");
      answer.revision = revision_of(method, params);
      serve_request(message, answer, send);
    } catch (const ProtocolError& error) {
      send(answer.error(error));
    }
  }

  Revision revision_of(const Json& method, const Json& params) {
    if (method == "initialize") return shake_hands(field(params, "protocolVersion"));
    const Json& meta = field(params, "_meta");
    const Json& version = field(meta, version_key);
    if (version.is_null() && method != "server/discover") {
      if (agreed_) return *agreed_;
      if (method == "ping") return Revision::OptionalId;
    }
    require(version.is_string(), ProtocolError::InvalidParams,
            formatted("name the revision in params._meta[\"{}\"], or begin with 'initialize'",
                      version_key));
    const auto revision = revision_named(version);
    if (!revision) {
      throw ProtocolError(ProtocolError::UnsupportedVersion, "Unsupported protocol version",
                          std::string(head_of(version.get_ref<const std::string&>(), 80)));
    }
    require(field(meta, capabilities_key).is_object(), ProtocolError::InvalidParams,
            formatted("params._meta[\"{}\"] must be an object", capabilities_key));
    return method == "server/discover" ? Revision::Stateless : *revision;
  }

  Revision shake_hands(const Json& version) {
    require(version.is_string(), ProtocolError::InvalidParams,
            "'initialize' needs a string as its 'protocolVersion'");
    constexpr Revision newest = Revision::OptionalId;
    return agreed_.emplace(std::min(revision_named(version).value_or(newest), newest));
  }

  void serve_request(Json& request, const Answer& answer, const Send& send) {
    const Json& method = field(request, "method");
    if (method == "tools/call") return call_tool(request["params"], answer, send);
    if (method == "tools/list") {
      return send(answer.tool_list(tools_, page_start(field(field(request, "params"), "cursor"))));
    }
    if (method == "initialize" || method == "server/discover") return send(answer.greeting());
    if (method == "ping" && answer.revision < Revision::Stateless) return send(answer.empty());
    throw ProtocolError(ProtocolError::UnknownMethod, "unknown method " + excerpt(method));
  }

  std::size_t page_start(const Json& cursor) const {
    if (cursor.is_null()) return 0;
    const std::string text = cursor.is_string() ? cursor.get<std::string>() : "";
    const std::size_t start = parse_integer<std::size_t>(text).value_or(tools_.size());
    require(start < tools_.size(), ProtocolError::InvalidParams,
            "unknown cursor " + excerpt(cursor));
    return start;
  }

  const Tool& tool_named(const Json& name) const {
    require(name.is_string(), ProtocolError::InvalidParams, "'name' must be the name of a tool");
    std::vector<std::string> names;
    for (const Tool& tool : tools_) {
      if (name == tool.name) return tool;
      names.push_back(tool.name);
    }
    throw ProtocolError(ProtocolError::InvalidParams,
                        formatted("unknown tool {}; did you mean '{}'?", excerpt(name),
                                  nearest(name.get_ref<const std::string&>(), names)));
  }

  void call_tool(Json& params, const Answer& answer, const Send& send) {
    const Tool& tool = tool_named(field(params, "name"));
    const Json token = as_id(field(field(params, "_meta"), "progressToken"));
    Json arguments = std::move(params["arguments"]);
    require(arguments.is_null() || arguments.is_object(), ProtocolError::InvalidParams,
            "'arguments' must be an object");
    calls_.start(tool, std::move(arguments), token, answer, send);
  }

  const ServerOptions options_;
  const Policy policy_;
  const std::vector<Tool> tools_ = all_tools();
  Streams streams_;
  RunningCalls calls_;
  /// By `initialize`, for the requests that name no revision.
  std::optional<Revision> agreed_;
};

}  // namespace

void serve(const ServerOptions& options) { Server(options).run(); }

}  // namespace rozen::mcp
