// Opens a recording: finds its files, and what each of them holds.

#include "bag/contents.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "bag/compression.hpp"
#include "bag/layouts.hpp"
#include "bag/mcap.hpp"
#include "bag/metadata.hpp"
#include "bag/qos_profiles.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/names.hpp"

namespace rozen {
namespace bag {
namespace {

namespace fs = std::filesystem;

/// In the order of their numbers.
std::vector<std::string> files_in(const fs::path& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (const fs::path& path : fs::directory_iterator(folder, failure)) {
    const bool is_packed = path.extension() == ".zstd" || path.extension() == ".zst";
    const fs::path plain = is_packed ? fs::path(path).replace_extension() : path;
    if (plain.extension() != ".mcap" && plain.extension() != ".db3") continue;
    if (path.filename().native().starts_with("._")) continue;  // macOS leaves these.
    // Both are there if the recorder died while it compressed, or someone has unpacked it.
    if (!is_packed || !fs::exists(plain, failure)) paths.push_back(path);
  }
  std::ranges::sort(paths, [](const std::string& one, const std::string& other) {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  });
  return paths;
}

std::optional<Metadata> read_metadata(const fs::path& folder, const Limits& limits,
                                      Damage& damage) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  const fs::path path = folder / metadata_file;
  if (std::error_code ignored; !fs::exists(path, ignored)) return std::nullopt;
  try {
    const File file = File::open(path);
    if (file.size() > most_bytes) fail(ErrorCode::LimitExceeded, "it is over 64 MiB");
    Buffer buffer;
    return parse_metadata(text_of(file.read(0, buffer.resize(file.size()))), limits);
  } catch (const Error& error) {
    damage.add(path.native(), formatted("cannot be read: {}", error.what()));
    return std::nullopt;
  }
}

std::vector<std::string> files_of(const fs::path& folder, const std::optional<Metadata>& metadata) {
  if (!metadata || metadata->files.empty()) return files_in(folder);
  std::vector<std::string> paths;
  for (const Metadata::Part& file : metadata->files) {
    fs::path path = folder / file.name;
    // A backslash follows the folder's name on Windows, and is part of the file's elsewhere.
    if (std::error_code ignored; !fs::exists(path, ignored))
      path = folder / file.name.substr(file.name.rfind('\\') + 1);
    // People unpack the files, and leave the metadata as it is.
    const fs::path plain = fs::path(path).replace_extension();
    if (std::error_code ignored;
        path.extension() == ".zstd" && !fs::exists(path, ignored) && fs::exists(plain, ignored))
      path = plain;
    if (!std::ranges::contains(paths, path.native())) paths.push_back(path);
  }
  return paths;
}

Distro distro_of(const BagReaderOptions& options, std::string_view name, bool is_humble_or_older) {
  if (options.distro) return *options.distro;
  if (const auto named = distro_named(name)) return *named;
  if (is_humble_or_older) return Distro::Humble;
  return distro_named(options.use_environment ? environment("ROS_DISTRO") : "")
      .value_or(Distro::Jazzy);
}

/// Puts the channels of all files together into topics.
class Opener {
 public:
  Opener(const std::string& path, const BagReaderOptions& options) : contents{options.limits} {
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (failure) fail(ErrorCode::NotFound, "cannot read {}: {}", path, failure.message());
    const bool names_metadata = fs::path(path).filename() == metadata_file;
    if (fs::is_directory(status) || names_metadata) {
      open_folder(names_metadata ? fs::absolute(path).parent_path() : fs::path(path));
    } else {
      open_file(path, true);
    }
    Layouts layouts(options, distro_of(options, contents.summary.distro, is_humble_or_older_));
    name_topics(layouts);
    summarise();
  }

  BagReader::Contents contents;

 private:
  struct Found {
    std::size_t part;
    std::int32_t id;
    Channel channel;
    BagTopic topic{};
  };

  void open_folder(const fs::path& folder) {
    metadata_ = read_metadata(folder, contents.limits, contents.damage);
    if (metadata_) {
      constexpr int version_of_humble = 5;
      contents.summary.distro = metadata_->distro;
      contents.summary.custom_data = metadata_->custom_data;
      is_humble_or_older_ = metadata_->version <= version_of_humble;
    }
    const std::vector<std::string> paths = files_of(folder, metadata_);
    if (paths.empty())
      fail(ErrorCode::BadValue, "{} is no recording: it has no .mcap or .db3 file",
           folder.native());
    for (const std::string& path : paths) {
      try {
        open_file(path, paths.size() == 1);
      } catch (const Error& error) {
        if (paths.size() == 1) throw;
        contents.damage.add(path, formatted("is left out: {}", error.what()));
      }
    }
  }

  void open_file(const std::string& path, bool is_alone) {
    Part part{{path}};
    const auto storage = Part::open(part.description, part.kept, contents.limits, contents.damage);
    Survey survey = storage ? storage->survey() : Survey();
    if (!is_alone) part.kept.reset();
    part.blocks = std::move(survey.blocks);
    for (auto& [id, channel] : survey.channels) {
      // Each file of a set repeats the definitions.
      if (channel.definition)
        channel.definition =
            definitions_.try_emplace(*channel.definition, channel.definition).first->second;
      if (channel.hash == no_type_hash) survey.is_humble_or_older = true;
      found_.push_back({contents.parts.size(), id, std::move(channel)});
    }
    if (contents.summary.distro.empty()) contents.summary.distro = survey.distro;
    is_humble_or_older_ = is_humble_or_older_ || survey.is_humble_or_older;
    contents.parts.push_back(std::move(part));
  }

  BagTopic topic_of(const Channel& channel, const std::string& path) {
    BagTopic topic{channel.topic, channel.type, channel.hash, channel.encoding};
    try {
      const auto [known, is_new] = profiles_.try_emplace(channel.qos);
      if (is_new) known->second = parse_profiles(channel.qos, contents.limits);
      topic.offered = known->second;
    } catch (const Error& error) {
      warn("{}: the QoS of {} cannot be read: {}", path, topic.name, error.what());
    }
    // Older files leave to the metadata what newer ones hold themselves.
    for (const BagTopic& listed :
         metadata_ ? std::span(metadata_->topics) : std::span<BagTopic>()) {
      if (listed.name != topic.name || (!topic.type.empty() && listed.type != topic.type)) continue;
      topic.type = listed.type;
      if (topic.offered.empty()) topic.offered = listed.offered;
      if (topic.hash.empty() && !channel.definition) topic.hash = listed.hash;
    }
    topic.type = try_canonical_type_name(topic.type).value_or(topic.type);
    if (!topic.hash.starts_with("RIHS01_")) topic.hash.clear();
    return topic;
  }

  void name_topics(Layouts& layouts) {
    // A definition also serves a channel that has only its hash.
    std::ranges::stable_partition(
        found_, [](const Found& one) { return !one.channel.definition_encoding.empty(); });
    for (Found& one : found_) {
      one.topic = topic_of(one.channel, contents.parts[one.part].description.path);
      layouts.resolve(one.channel, one.topic);
    }
    const auto identity = [](const Found& one) {
      const BagTopic& topic = one.topic;
      return std::tie(topic.name, topic.type, topic.encoding,
                      topic.layout ? topic.layout->hash : topic.hash);
    };
    std::ranges::stable_sort(found_, {}, identity);
    for (std::size_t i = 0; i < found_.size(); ++i) {
      const Found& one = found_[i];
      if (i == 0 || identity(found_[i - 1]) != identity(one)) contents.topics.push_back(one.topic);
      BagTopic& topic = contents.topics.back();
      for (const Qos& qos : one.topic.offered) {
        if (!std::ranges::contains(topic.offered, qos)) topic.offered.push_back(qos);
      }
      topic.count += one.channel.count;
      contents.parts[one.part].topics[one.id] = contents.topics.size() - 1;
    }
  }

  void summarise() {
    BagSummary& summary = contents.summary;
    Block span;
    for (const Part& part : contents.parts) {
      summary.files.push_back(part.description);
      for (const Block& block : part.blocks) {
        span.add(0, block.start);
        span.add(0, block.end);
      }
    }
    for (const BagTopic& topic : contents.topics) summary.count += topic.count;
    if (span.channels != 0) {
      summary.start = Time(Duration(span.start));
      summary.end = Time(Duration(span.end));
    }
    summary.damage = contents.damage.text();
  }

  std::optional<Metadata> metadata_;
  bool is_humble_or_older_ = false;
  std::vector<Found> found_;
  std::map<std::string_view, std::shared_ptr<const std::string>> definitions_;
  std::map<std::string, std::vector<Qos>> profiles_;
};

}  // namespace

std::unique_ptr<Storage> Part::open(BagFile& description, std::shared_ptr<const File>& kept,
                                    const Limits& limits, Damage& damage) {
  constexpr std::string_view sqlite_magic = "SQLite format 3";
  const std::string& path = description.path;
  std::array<std::uint8_t, sqlite_magic.size()> room{};
  if (!kept) {
    File file = File::open(path);
    description.bytes = file.size();
    if (is_zstd(file.read(0, room))) {
      std::string fault;
      file = unpack_file(file, limits, fault);
      if (!fault.empty()) damage.add(path, fault);
    }
    kept = std::make_shared<File>(std::move(file));
  }
  Source source{kept, kept->path() == path ? path : path + " (unpacked)", limits, damage};
  const std::string_view start = text_of(kept->read(0, room));
  if (start.starts_with(mcap::magic)) {
    description.storage = "mcap";
    return open_mcap(std::move(source));
  }
  constexpr std::size_t least_sqlite_page = 512;
  if (start == sqlite_magic && kept->size() >= least_sqlite_page) {
    description.storage = "sqlite3";
    return open_sqlite(std::move(source));
  }
  if (mcap::magic.starts_with(start) || sqlite_magic.starts_with(start)) {
    source.cut_short(kept->size());
    return nullptr;
  }
  fail(ErrorCode::BadValue, "{} is no recording of ROS 2: {}", path,
       start.starts_with("#ROSBAG") ? "it is one of ROS 1"
                                    : "at byte 0 it starts as neither MCAP nor SQLite does");
}

}  // namespace bag

BagReader::BagReader(const std::string& path, const BagReaderOptions& options)
    : contents_(std::make_shared<Contents>(std::move(bag::Opener(path, options).contents))) {}

const std::vector<BagTopic>& BagReader::topics() const { return contents_->topics; }

const BagSummary& BagReader::summary() const { return contents_->summary; }

}  // namespace rozen
