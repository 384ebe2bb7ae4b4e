#include <filesystem>
#include <functional>
#include <map>
#include <ranges>
#include <set>

#include "bridge/settings.hpp"
#include "endpoint/settings.hpp"
#include "params/yaml_reader.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"

namespace rozen::bridge {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 20;

class FileParser {
 public:
  FileParser(std::string_view text, const std::string& path)
      : reader_(text, path), folder_(std::filesystem::path(path).parent_path()) {}

  Settings parse() && {
    if (reader_.next() == YAML_STREAM_END_EVENT) reader_.refuse("the file is empty");
    read_map({{"humble", [&] { read_map(keys_of(settings_.side.humble)); }},
              {"modern", [&] { read_modern(); }},
              {"prefix", [&] { settings_.prefix = value(parse_prefix); }},
              {"allow", [&] { read_allow(); }},
              {"deny", [&] { settings_.deny = list(parse_access_pattern); }},
              {"same_layout", [&] { settings_.same_layout = list(parse_type_pattern); }},
              {"lossy", [&] { settings_.lossy = list(parse_type_pattern); }},
              {"topics", [&] { for_each_key([&](const std::string&) { read_topic(); }); }}});
    while (reader_.next() != YAML_STREAM_END_EVENT) {
      if (!reader_.is_blank()) reader_.refuse("a second document starts here");
    }
    return std::move(settings_);
  }

 private:
  using Keys = std::map<std::string, std::function<void()>>;

  Keys keys_of(SideSettings& side) {
    const auto domain = [](std::string_view text) {
      return endpoint::parse_domain(std::string(text));
    };
    const auto folder = [this](std::string_view text) {
      const std::filesystem::path path = folder_ / text;
      if (std::error_code error; !std::filesystem::is_directory(path, error))
        fail(ErrorCode::InvalidArgument, "'{}' is not a folder", path.string());
      return path.string();
    };
    return {{"connect", [&] { side.endpoint = value(transport::normalize_endpoint); }},
            {"domain", [&, domain] { side.domain = value(domain); }},
            {"interfaces", [&, folder] { side.interfaces = list(folder); }}};
  }

  void read_modern() {
    Keys keys = keys_of(settings_.side.modern);
    keys["distro"] = [&] { settings_.distro = value(parse_modern_distro); };
    read_map(keys);
  }

  void read_allow() {
    settings_.allow = list(parse_access_pattern);
    if (settings_.allow.empty())
      reader_.refuse("`allow` is empty: name what may pass, or leave it out to allow everything");
  }

  void read_topic() {
    TopicLimits& limits = settings_.topics.emplace_back(value(parse_name_pattern)).limits;
    reader_.next();
    read_map({{"rate", [&] { limits.rate = value(parse_rate); }},
              {"queue", [&] { limits.queue = value(parse_queue); }}});
  }

  /// `read` starts at the key, and passes its value.
  void for_each_key(const std::function<void(const std::string&)>& read) {
    if (reader_.is_blank()) return;
    if (reader_.type() != YAML_MAPPING_START_EVENT) reader_.refuse("expected `key: value` here");
    std::set<std::string> seen;
    while (reader_.next() != YAML_MAPPING_END_EVENT) {
      const std::string key = value([](std::string_view text) { return std::string(text); });
      if (!seen.insert(key).second) reader_.refuse(formatted("'{}' is given twice", key));
      read(key);
    }
  }

  void read_map(const Keys& keys) {
    for_each_key([&](const std::string& key) {
      const auto known = keys.find(key);
      if (known == keys.end()) {
        reader_.refuse(formatted("unknown key '{}'; here go {}", key,
                                 join(std::ranges::to<std::vector>(std::views::keys(keys)), ", ")));
      }
      reader_.next();
      known->second();
    });
  }

  template <class Parse>
  std::invoke_result_t<Parse, std::string_view> value(const Parse& parse) {
    if (reader_.type() != YAML_SCALAR_EVENT) reader_.refuse("expected a single value here");
    if (reader_.is_blank()) reader_.refuse("a value is missing");
    try {
      return parse(reader_.scalar());
    } catch (const Error& error) {
      reader_.refuse(error.what());
    }
  }

  /// A single value is a list of one.
  template <class Parse>
  std::vector<std::string> list(const Parse& parse) {
    if (reader_.is_blank()) return {};
    if (reader_.type() != YAML_SEQUENCE_START_EVENT) return {value(parse)};
    std::vector<std::string> values;
    while (reader_.next() != YAML_SEQUENCE_END_EVENT) values.push_back(value(parse));
    return values;
  }

  params::YamlReader reader_;
  const std::filesystem::path folder_;
  Settings settings_;
};

}  // namespace

Settings load_settings(const std::string& path) {
  const std::string text = read_up_to(path, largest_file, ErrorCode::BadValue);
  if (text.size() > largest_file)
    fail(ErrorCode::LimitExceeded, "{}: larger than the limit of {} bytes", path, largest_file);
  return FileParser(text, path).parse();
}

}  // namespace rozen::bridge
