#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bag/file.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace rozen::bag {

/// An SQLite file, which is only ever read. What SQLite refuses throws `BadPayload`.
class Database {
 public:
  /// Throws `Transport` if SQLite's library cannot be loaded.
  explicit Database(std::shared_ptr<const File> file);
  Database(const Database&) = delete;
  ~Database();

  /// Whether the file is shorter than its header says.
  bool is_cut_short() const;
  /// Of the page that was read last, which is where a query failed.
  std::uint64_t last_offset() const;

  class Query {
   public:
    Query(const Database& database, const std::string& sql);
    Query(const Query&) = delete;
    ~Query();

    /// Starts again, with these two for `?1` and `?2`.
    void restart(std::int64_t first, std::int64_t second);
    /// Moves to the next row; false after the last.
    bool next();
    std::int64_t number(int column) const;
    /// Valid until the next row.
    Bytes bytes(int column) const;
    std::string text(int column) const { return std::string(text_of(bytes(column))); }

   private:
    const Database& database_;
    sqlite3_stmt* statement_ = nullptr;
  };

  struct Pages;

 private:
  [[noreturn]] void throw_failure() const;

  const std::unique_ptr<Pages> pages_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace rozen::bag
