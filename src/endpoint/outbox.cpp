#include "endpoint/outbox.hpp"

#include "support/report.hpp"

namespace rozen::endpoint {
namespace {

std::size_t footprint(const Payload& payload) {
  constexpr std::size_t bookkeeping = 128;
  return bookkeeping + payload.size();
}

}  // namespace

Outbox::Outbox(ContextCore& context, const std::string& key,
               std::shared_ptr<transport::Sender> sender, std::size_t queue_bytes)
    : queue_bytes_(queue_bytes) {
  full_watch_ = context.session.watch_tokens(
      wire::queue_full_key(key, "*"), [state = state_](std::string_view token, bool full) {
        const std::lock_guard lock(state->mutex);
        if (full) {
          state->full_subscriptions.emplace(token);
        } else {
          state->full_subscriptions.erase(std::string(token));
        }
        state->must_pause = state->closed || !state->full_subscriptions.empty();
        state->can_send.notify_one();
      });
  thread_ = std::thread([state = state_, sender = std::move(sender), &format = context.format] {
    state->send_all(*sender, format);
  });
}

bool Outbox::wait_for_room(Duration timeout) {
  const auto has_room = [&] { return state_->bytes <= queue_bytes_; };
  if (has_room()) return true;
  std::unique_lock lock(state_->mutex);
  state_->progressed.wait_until(lock, deadline_after(timeout),
                                [&] { return has_room() || state_->closed; });
  return has_room();
}

void Outbox::push(Payload payload, const wire::Attachment& attachment) {
  std::unique_lock lock(state_->mutex);
  state_->bytes += footprint(payload);
  ++state_->unsent;
  state_->letters.push_back({std::move(payload), attachment});
  const bool was_empty = state_->letters.size() == 1;
  lock.unlock();
  if (was_empty) state_->can_send.notify_one();
}

bool Outbox::State::wait_for_turn() {
  std::unique_lock lock(mutex);
  progressed.notify_all();
  can_send.wait(lock, [&] { return closed || full_subscriptions.empty(); });
  return !closed;
}

void Outbox::State::send_all(transport::Sender& sender, const wire::KeyFormat& format) {
  // Often enough that a waiting publisher sees a slow link move, seldom enough to cost nothing.
  constexpr std::size_t bytes_between_reports = std::size_t{256} << 10;
  std::vector<Letter> batch;
  for (;;) {
    {
      std::unique_lock lock(mutex);
      progressed.notify_all();
      can_send.wait(lock, [&] { return closed || !letters.empty(); });
      if (closed) return;
      batch.swap(letters);
    }
    std::size_t unreported = 0;
    for (Letter& letter : batch) {
      if (must_pause || unreported >= bytes_between_reports) {
        if (!wait_for_turn()) return;
        unreported = 0;
      }
      const Payload payload = std::move(letter.payload);
      try {
        wire::AttachmentBuffer buffer;
        sender.put(payload, format.write_attachment(letter.attachment, buffer));
      } catch (const Error& error) {
        log(LogLevel::Error, error.what());
      }
      unreported += footprint(payload);
      bytes -= footprint(payload);
      --unsent;
    }
    batch.clear();
  }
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
