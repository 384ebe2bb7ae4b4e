// Merges the blocks of all files by time. A block is in memory from its first message to its last.

#include <algorithm>
#include <atomic>

#include "bag/compression.hpp"
#include "bag/contents.hpp"
#include "bag/selection.hpp"
#include "support/report.hpp"

namespace rozen {

using namespace bag;

class BagMessages::Cursor {
 public:
  Cursor(std::shared_ptr<const BagReader::Contents> contents, const BagFilter& filter)
      : contents_(std::move(contents)),
        start_(filter.start.time_since_epoch().count()),
        end_(filter.end.time_since_epoch().count()),
        stops_at_damage_(filter.stops_at_damage),
        damage_(contents_->damage),
        files_(contents_->parts.size()) {
    const std::vector<BagTopic>& topics = contents_->topics;
    const Selection selection({.topics = filter.topics, .all = filter.topics.empty()});
    selection.require_topics(topics);
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Part& part = contents_->parts[i];
      std::uint64_t wanted = filter.topics.empty() ? ~std::uint64_t{0} : 0;
      for (const auto& [channel, index] : part.topics) {
        const bool is_wanted = selection.has(topics[index].name, topics[index].type);
        files_[i].topics[channel] = is_wanted ? &topics[index] : nullptr;
        if (is_wanted) wanted |= Block::bit_of(channel);
      }
      for (const Block& block : part.blocks) {
        if ((block.channels & wanted) == 0 || block.end < start_ || block.start >= end_) continue;
        waiting_.push_back({.due = block.start, .file = i, .block = &block});
        ++files_[i].unfinished;
      }
    }
    std::ranges::make_heap(waiting_, is_later);
  }

  const BagMessage* next() {
    message_.payload = {};
    while (current_.has_next() || take_earliest()) {
      if (stops_at_damage_ && damage_.count() > contents_->damage.count())
        throw DamagedBag(damage_.text());
      Loaded& loaded = *current_.loaded;
      const Pending& pending = loaded.messages[loaded.next];
      current_.due = pending.time;
      if (!waiting_.empty() && is_later(current_, waiting_.front())) {
        put_back();
        continue;
      }
      ++loaded.next;
      ++current_.given;
      message_.topic = pending.topic;
      message_.time = Time(Duration(pending.time));
      message_.source_time = Time(Duration(pending.source_time));
      // The first file has nothing earlier, even if its recording once had.
      message_.is_repeat = pending.is_repeat && current_.file != 0;
      message_.payload = Payload(pending.payload, loaded.buffer);
      if (!is_zstd(pending.payload) || unpack_payload()) return &message_;
    }
    if (!damage_.empty()) throw DamagedBag(std::exchange(damage_, {}).text());
    return nullptr;
  }

 private:
  struct Pending : Entry {
    const BagTopic* topic;
  };

  struct Loaded {
    std::size_t bytes() const { return buffer->capacity + messages.capacity() * sizeof(Pending); }

    std::shared_ptr<Buffer> buffer;
    std::vector<Pending> messages{};
    std::size_t next = 0;
    /// The time of the block's first message that is not among these.
    std::optional<Nanoseconds> rest{};
  };

  /// A block, and how far it has been read.
  struct Run {
    bool has_next() const { return loaded && loaded->next < loaded->messages.size(); }

    Nanoseconds due = 0;
    std::size_t file = 0;
    const Block* block = nullptr;
    std::size_t given = 0;
    bool has_started = false;
    std::unique_ptr<Loaded> loaded{};
  };

  struct OpenFile {
    std::unique_ptr<Storage> storage;
    /// By channel; null if it is not wanted.
    std::map<std::int32_t, const BagTopic*> topics;
    std::size_t unfinished = 0;
  };

  /// Messages of one time keep the order in which they are stored.
  static bool is_later(const Run& one, const Run& other) {
    return std::tie(one.due, one.file, one.block) > std::tie(other.due, other.file, other.block);
  }

  void put_back() {
    waiting_.push_back(std::exchange(current_, {}));
    std::ranges::push_heap(waiting_, is_later);
  }

  /// False if no message is left.
  bool take_earliest() {
    while (!current_.has_next()) {
      if (current_.loaded) unload();
      if (waiting_.empty()) return false;
      std::ranges::pop_heap(waiting_, is_later);
      current_ = std::move(waiting_.back());
      waiting_.pop_back();
      if (!current_.loaded) load();
    }
    return true;
  }

  void unload() {
    const std::unique_ptr<Loaded> done = std::move(current_.loaded);
    held_bytes_ -= done->bytes();
    recycle(*done);
    if (done->rest) {
      current_.due = *done->rest;
      return put_back();
    }
    --started_;
    if (OpenFile& file = files_[current_.file]; --file.unfinished == 0) file.storage.reset();
  }

  // Fresh memory would cost more than reading into it does.
  void recycle(Loaded& done) {
    constexpr std::size_t most_spares = 3;
    if (spare_buffers_.size() == most_spares) spare_buffers_.erase(spare_buffers_.begin());
    spare_buffers_.push_back(std::move(done.buffer));
    spare_messages_ = std::move(done.messages);
    spare_messages_.clear();
  }

  std::shared_ptr<Buffer> unused_buffer() {
    const auto unused = std::ranges::find(spare_buffers_, 1, &std::shared_ptr<Buffer>::use_count);
    if (unused == spare_buffers_.end()) return std::make_shared<Buffer>();
    // Another thread may have been the last to read it.
    std::atomic_thread_fence(std::memory_order_acquire);
    auto buffer = std::move(*unused);
    spare_buffers_.erase(unused);
    return buffer;
  }

  void read_entries(Buffer& buffer) {
    const Part& part = contents_->parts[current_.file];
    OpenFile& file = files_[current_.file];
    entries_.clear();
    try {
      if (!file.storage) {
        BagFile description = part.description;
        auto kept = part.kept;
        file.storage = Part::open(description, kept, contents_->limits, damage_);
      }
      if (file.storage) file.storage->load(*current_.block, buffer, entries_);
    } catch (const Error& error) {
      damage_.add(part.description.path, formatted("is left out: {}", error.what()));
    }
  }

  void load() {
    if (!std::exchange(current_.has_started, true)) ++started_;
    current_.loaded = std::make_unique<Loaded>(unused_buffer(), std::move(spare_messages_));
    Loaded& loaded = *current_.loaded;
    read_entries(*loaded.buffer);

    const auto& topics = files_[current_.file].topics;
    for (const Entry& entry : entries_) {
      const auto topic = topics.find(entry.channel);
      if (topic == topics.end()) {
        damage_.add(contents_->parts[current_.file].description.path,
                    formatted("has messages of a topic {} that it does not name", entry.channel));
      } else if (topic->second != nullptr && entry.time >= start_ && entry.time < end_) {
        loaded.messages.push_back({entry, topic->second});
      }
    }
    if (!std::ranges::is_sorted(loaded.messages, {}, &Pending::time))
      std::ranges::stable_sort(loaded.messages, {}, &Pending::time);
    loaded.next = std::min(current_.given, loaded.messages.size());
    if (started_ > 2 && held_bytes_ + loaded.bytes() > most_held_bytes) keep_only_a_share();
    held_bytes_ += loaded.bytes();
  }

  /// Where very many blocks overlap, each keeps its next few messages and is read again later.
  void keep_only_a_share() {
    Loaded& loaded = *current_.loaded;
    Loaded share{std::make_shared<Buffer>()};
    std::size_t bytes = 0;
    for (const Pending& pending : std::span(loaded.messages).subspan(loaded.next)) {
      const std::size_t with_it =
          bytes + pending.payload.size() + share.messages.size() * sizeof(Pending);
      const bool is_due = share.messages.empty() && pending.time <= current_.due;
      if (!is_due && with_it > most_held_bytes / started_) {
        share.rest = pending.time;
        break;
      }
      bytes += pending.payload.size();
      share.messages.push_back(pending);
    }
    std::span<std::uint8_t> room = share.buffer->resize(bytes);
    for (Pending& pending : share.messages) {
      std::ranges::copy(pending.payload, room.begin());
      pending.payload = room.first(pending.payload.size());
      room = room.subspan(pending.payload.size());
    }
    recycle(loaded);
    loaded = std::move(share);
  }

  /// No CDR starts as zstd does, so a file tells by itself whether its messages are compressed.
  bool unpack_payload() try {
    if (message_.topic->encoding != "cdr") return true;
    if (!zstd_) zstd_ = Unpacker::of("zstd");
    message_.payload = unpack_message(*zstd_, message_.payload.slices()[0], contents_->limits);
    return true;
  } catch (const Error& error) {
    const BagFile& file = contents_->parts[current_.file].description;
    damage_.add(file.path, formatted("is corrupt after {} {}, in the message on {} at {} ns: {}",
                                     file.storage == "mcap" ? "byte" : "row", current_.block->first,
                                     message_.topic->name, current_.due, error.what()));
    return false;
  }

  static constexpr std::size_t most_held_bytes = std::size_t{32} << 20;

  const std::shared_ptr<const BagReader::Contents> contents_;
  const Nanoseconds start_;
  const Nanoseconds end_;
  const bool stops_at_damage_;
  Damage damage_;
  std::vector<OpenFile> files_;

  Run current_;
  std::vector<Run> waiting_;  // A heap.
  std::size_t started_ = 0;   // And not finished.
  std::size_t held_bytes_ = 0;
  BagMessage message_;

  std::vector<Entry> entries_;
  std::vector<std::shared_ptr<Buffer>> spare_buffers_;
  std::vector<Pending> spare_messages_;
  std::unique_ptr<Unpacker> zstd_;
};

BagMessages::BagMessages(std::unique_ptr<Cursor> cursor) : cursor_(std::move(cursor)) {}
BagMessages::BagMessages(BagMessages&&) noexcept = default;
BagMessages& BagMessages::operator=(BagMessages&&) noexcept = default;
BagMessages::~BagMessages() = default;

const BagMessage* BagMessages::next() { return cursor_ ? cursor_->next() : nullptr; }

BagMessages BagReader::messages(const BagFilter& filter) const {
  return BagMessages(std::make_unique<BagMessages::Cursor>(contents_, filter));
}

}  // namespace rozen
