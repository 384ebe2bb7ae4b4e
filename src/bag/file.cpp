#include "bag/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::bag {

std::span<std::uint8_t> Buffer::resize(std::size_t wanted) {
  if (wanted > capacity) {
    // The next chunk is often a little larger.
    const std::size_t generous = wanted + wanted / 16;
    data = std::make_unique_for_overwrite<std::uint8_t[]>(generous);
    capacity = generous;
  }
  return {data.get(), wanted};
}

File::File(std::string path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw_errno(flags == (O_RDONLY | O_NONBLOCK) ? "open" : "write");
}

File File::open(const std::string& path) {
  // Opening a pipe would otherwise wait for its writer.
  File file(path, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (fstat(file.descriptor_, &status) != 0) file.throw_errno("open");
  if (!S_ISREG(status.st_mode)) fail(ErrorCode::BadValue, "{} is not a plain file", path);
  file.size_ = static_cast<std::uint64_t>(status.st_size);
  return file;
}

File File::create(const std::string& path) { return {path, O_WRONLY | O_CREAT | O_EXCL}; }

File File::temporary() {
  // /tmp is often memory.
  const std::string chosen = environment("TMPDIR");
  return {chosen.empty() ? "/var/tmp" : chosen, O_RDWR | O_TMPFILE};
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  std::swap(size_, other.size_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Bytes File::read(std::uint64_t offset, std::span<std::uint8_t> room) const {
  std::size_t done = 0;
  while (done < room.size() && offset + done < size_) {
    const ssize_t count = pread(descriptor_, room.data() + done, room.size() - done,
                                static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_errno("read");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return room.first(done);
}

void File::append(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_errno("write");
    size_ += static_cast<std::size_t>(count);
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void File::sync() {
  if (fdatasync(descriptor_) != 0) throw_errno("write");
}

void File::throw_errno(const char* what) const {
  const std::string reason = std::generic_category().message(errno);
  fail(ErrorCode::Transport, "cannot {} {}: {}", what, path_, reason);
}

}  // namespace rozen::bag
