#include "bag/database.hpp"

#include <dlfcn.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>

#include "support/report.hpp"

namespace rozen::bag {
namespace {

// Loaded on first use: with the ICU that it may bring, it would double every program's start.
void* symbol(const char* name) {
  static void* const library = dlopen("libsqlite3.so.0", RTLD_NOW);
  void* const found = library == nullptr ? nullptr : dlsym(library, name);
  if (found == nullptr)
    fail(ErrorCode::Transport, "reading a .db3 file needs libsqlite3.so.0, which cannot be loaded");
  return found;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared.
#define ROZEN_SQLITE(name) \
  decltype(&sqlite3_##name) name = reinterpret_cast<decltype(name)>(symbol("sqlite3_" #name))

// NOLINTEND(bugprone-macro-parentheses)

struct Library {
  ROZEN_SQLITE(bind_int64);
  ROZEN_SQLITE(close);
  ROZEN_SQLITE(column_blob);
  ROZEN_SQLITE(column_bytes);
  ROZEN_SQLITE(column_int64);
  ROZEN_SQLITE(db_config);
  ROZEN_SQLITE(errmsg);
  ROZEN_SQLITE(finalize);
  ROZEN_SQLITE(open_v2);
  ROZEN_SQLITE(prepare_v2);
  ROZEN_SQLITE(reset);
  ROZEN_SQLITE(step);
  ROZEN_SQLITE(vfs_find);
  ROZEN_SQLITE(vfs_register);
};

const Library& sqlite() {
  static const Library library;
  return library;
}

}  // namespace

/// The file as SQLite sees it. On its own, SQLite refuses all of one that is cut short, cannot open
/// one that has no name, leaves files beside a recording, and asks the system for each page.
struct Database::Pages {
  explicit Pages(std::shared_ptr<const File> opened) : file(std::move(opened)) {
    file->read(0, header);
    const auto number_at = [&](std::size_t offset) {
      std::uint32_t big_endian = 0;
      std::memcpy(&big_endian, &header.at(offset), sizeof(big_endian));
      return std::uint64_t{std::byteswap(big_endian)};
    };
    const std::uint64_t page_size = number_at(16) >> 16;
    claimed_size = std::max(file->size(), (page_size == 1 ? 65536 : page_size) * number_at(28));
  }

  int read(std::span<std::uint8_t> page, std::uint64_t offset) noexcept try {
    const std::uint64_t step = offset - std::exchange(last_offset, offset);
    if (offset < window_offset || offset + page.size() > window_offset + window.size()) {
      // Rows, and the parts of a large one, mostly follow each other.
      constexpr std::size_t ahead = std::size_t{128} << 10;
      const std::size_t size = step <= 4 * page.size() ? std::max(ahead, page.size()) : page.size();
      window = {};
      window = file->read(window_offset = offset, buffer.resize(size));
      // A short read would be filled with zeros, and those taken for a message.
      if (window.size() < page.size()) return SQLITE_IOERR_READ;
    }
    std::memcpy(page.data(), &window[offset - window_offset], page.size());
    // A recorder may have added pages since, and SQLite would refuse all for that.
    if (offset == 0) std::memcpy(page.data(), header.data(), std::min(page.size(), header.size()));
    return SQLITE_OK;
  } catch (const std::exception&) {
    return SQLITE_IOERR_READ;
  }

  const std::shared_ptr<const File> file;
  std::array<std::uint8_t, 100> header{};
  std::uint64_t claimed_size;
  std::uint64_t last_offset = 0;
  Buffer buffer;
  Bytes window;
  std::uint64_t window_offset = 0;
};

namespace {

struct OpenFile : sqlite3_file {
  Database::Pages* pages;
};

Database::Pages& pages_of(sqlite3_file* file) { return *static_cast<OpenFile*>(file)->pages; }

constexpr sqlite3_io_methods methods = [] {
  sqlite3_io_methods made{};
  made.iVersion = 1;
  made.xClose = [](sqlite3_file*) { return SQLITE_OK; };
  made.xRead = [](sqlite3_file* file, void* page, int size, sqlite3_int64 offset) {
    return pages_of(file).read({static_cast<std::uint8_t*>(page), static_cast<std::size_t>(size)},
                               static_cast<std::uint64_t>(offset));
  };
  made.xFileSize = [](sqlite3_file* file, sqlite3_int64* size) {
    *size = static_cast<sqlite3_int64>(pages_of(file).claimed_size);
    return SQLITE_OK;
  };
  made.xLock = made.xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; };
  made.xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; };
  // The second lets a large message pass the cache by.
  made.xDeviceCharacteristics = [](sqlite3_file*) {
    return SQLITE_IOCAP_IMMUTABLE | SQLITE_IOCAP_SUBPAGE_READ;
  };
  return made;
}();

/// What the thread is about to open.
thread_local Database::Pages* opening = nullptr;

const char* file_system() {
  static sqlite3_vfs own = [] {
    sqlite3_vfs made = *sqlite().vfs_find(nullptr);
    made.zName = "rozen";
    made.xOpen = [](sqlite3_vfs*, const char*, sqlite3_file* file, int flags, int*) {
      if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
      *static_cast<OpenFile*>(file) = {{&methods}, opening};
      return SQLITE_OK;
    };
    return made;
  }();
  [[maybe_unused]] static const int registered = sqlite().vfs_register(&own, 0);
  return own.zName;
}

}  // namespace

Database::Database(std::shared_ptr<const File> file)
    : pages_(std::make_unique<Pages>(std::move(file))), connection_(nullptr, sqlite().close) {
  // A recorder that died may have left its last messages in a log, which takes SQLite's own files.
  std::error_code absent;
  const std::string path = std::filesystem::canonical(pages_->file->path(), absent);
  const bool has_log = !absent && std::filesystem::file_size(path + "-wal", absent) != 0 && !absent;
  // A log with no index has no writer. Indexing it in memory needs no right to write in its folder.
  const bool lacks_index = has_log && !std::filesystem::exists(path + "-shm", absent);
  const char* const log_system = lacks_index ? "unix-none" : nullptr;
  opening = pages_.get();
  const int result = sqlite().open_v2(
      has_log ? path.c_str() : "/recording", std::out_ptr(connection_),
      SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, has_log ? log_system : file_system());
  if (result != SQLITE_OK) throw_failure();
  // A view is a program, which need not end.
  sqlite().db_config(connection_.get(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite().db_config(connection_.get(), SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite().db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  if (lacks_index) Query(*this, "PRAGMA locking_mode = EXCLUSIVE").next();
}

Database::~Database() = default;

bool Database::is_cut_short() const { return pages_->file->size() < pages_->claimed_size; }

std::uint64_t Database::last_offset() const { return pages_->last_offset; }

void Database::throw_failure() const {
  fail(ErrorCode::BadPayload, "SQLite: {}", sqlite().errmsg(connection_.get()));
}

Database::Query::Query(const Database& database, const std::string& sql) : database_(database) {
  if (sqlite().prepare_v2(database.connection_.get(), sql.c_str(), -1, &statement_, nullptr) != 0)
    database.throw_failure();
}

Database::Query::~Query() { sqlite().finalize(statement_); }

void Database::Query::restart(std::int64_t first, std::int64_t second) {
  sqlite().reset(statement_);
  sqlite().bind_int64(statement_, 1, first);
  sqlite().bind_int64(statement_, 2, second);
}

bool Database::Query::next() {
  const int result = sqlite().step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.throw_failure();
  return result == SQLITE_ROW;
}

std::int64_t Database::Query::number(int column) const {
  return sqlite().column_int64(statement_, column);
}

Bytes Database::Query::bytes(int column) const {
  const void* const data = sqlite().column_blob(statement_, column);
  return {static_cast<const std::uint8_t*>(data),
          static_cast<std::size_t>(sqlite().column_bytes(statement_, column))};
}

}  // namespace rozen::bag
