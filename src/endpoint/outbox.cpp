#include "endpoint/outbox.hpp"

#include <utility>

#include "support/report.hpp"

namespace rozen::endpoint {
namespace {

constexpr std::size_t bookkeeping_bytes = 64;
// Often enough that a waiting publisher sees a slow link move, seldom enough to cost nothing.
constexpr std::size_t bytes_between_reports = std::size_t{64} << 10;

}  // namespace

Outbox::Outbox(ContextCore& context, const std::optional<std::string>& key,
               std::shared_ptr<transport::Sender> sender, std::size_t queue_bytes)
    : queue_bytes_(queue_bytes) {
  const auto on_fullness = [state = state_](std::string_view token, bool full) {
    const std::lock_guard lock(state->mutex);
    if (full) {
      state->full_subscriptions.emplace(token);
    } else {
      state->full_subscriptions.erase(std::string(token));
    }
    state->must_pause = state->closed || !state->full_subscriptions.empty();
    state->can_send.notify_one();
  };
  if (key) full_watch_ = context.session.watch_tokens(wire::queue_full_key(*key, "*"), on_fullness);
  thread_ = std::thread([state = state_, sender = std::move(sender), &format = context.format] {
    state->send_all(*sender, format);
  });
}

std::size_t Outbox::unsent() const {
  const std::lock_guard lock(state_->mutex);
  return state_->unsent;
}

bool Outbox::wait_for_room(Duration timeout) {
  const auto has_room = [&] { return state_->bytes <= queue_bytes_; };
  if (has_room()) return true;
  std::unique_lock lock(state_->mutex);
  state_->progressed.wait_until(lock, deadline_after(timeout),
                                [&] { return has_room() || state_->closed; });
  return has_room();
}

void Outbox::push(const Payload& payload, const wire::Attachment& attachment) {
  std::unique_lock lock(state_->mutex);
  Batch& batch = state_->waiting;
  if (copies(payload.size())) {
    for (const Bytes slice : payload.slices())
      batch.small.insert(batch.small.end(), slice.begin(), slice.end());
  } else {
    batch.large.push_back(payload);
  }
  batch.letters.push_back({attachment, payload.size()});
  state_->bytes += bookkeeping_bytes + payload.size();
  ++state_->unsent;
  const bool was_empty = batch.letters.size() == 1;
  lock.unlock();
  if (was_empty) state_->can_send.notify_one();
}

void Outbox::State::send_all(transport::Sender& sender, const wire::KeyFormat& format) {
  Batch batch;
  do {
    batch.letters.clear();
    batch.small.clear();
    batch.large.clear();
    std::unique_lock lock(mutex);
    can_send.wait(lock, [&] { return closed || !waiting.letters.empty(); });
    std::swap(batch, waiting);
  } while (report_and_wait(0, 0) && send(batch, sender, format));
}

bool Outbox::State::send(Batch& batch, transport::Sender& sender, const wire::KeyFormat& format) {
  Bytes small = batch.small;
  auto large = batch.large.begin();
  std::size_t sent_letters = 0;
  std::size_t sent_bytes = 0;
  for (const Letter& letter : batch.letters) {
    const Payload payload =
        copies(letter.size) ? Payload(small.first(letter.size)) : std::move(*large++);
    if (copies(letter.size)) small = small.subspan(letter.size);
    try {
      wire::AttachmentBuffer buffer;
      sender.put(payload, format.write_attachment(letter.attachment, buffer));
    } catch (const Error& error) {
      log(LogLevel::Error, error.what());
    }
    ++sent_letters;
    sent_bytes += bookkeeping_bytes + letter.size;
    const bool is_due =
        must_pause || sent_bytes >= bytes_between_reports || &letter == &batch.letters.back();
    if (is_due && !report_and_wait(std::exchange(sent_letters, 0), std::exchange(sent_bytes, 0)))
      return false;
  }
  return true;
}

/// Waits while a subscription is full. False once the outbox has closed.
bool Outbox::State::report_and_wait(std::size_t sent_letters, std::size_t sent_bytes) {
  std::unique_lock lock(mutex);
  unsent -= sent_letters;
  bytes -= sent_bytes;
  progressed.notify_all();
  can_send.wait(lock, [&] { return closed || full_subscriptions.empty(); });
  return !closed;
}

std::size_t Outbox::close(Duration patience) {
  if (!thread_.joinable()) return 0;
  std::unique_lock lock(state_->mutex);
  for (std::size_t before = 0; state_->unsent != 0 && state_->unsent != before;) {
    before = state_->unsent;
    state_->progressed.wait_until(lock, deadline_after(patience),
                                  [&] { return state_->unsent == 0; });
  }
  const std::size_t unsent = state_->unsent;
  state_->closed = state_->must_pause = true;
  state_->can_send.notify_one();
  state_->progressed.notify_all();
  lock.unlock();
  full_watch_.reset();
  if (unsent == 0) {
    thread_.join();
  } else {
    thread_.detach();
  }
  return unsent;
}

}  // namespace rozen::endpoint
