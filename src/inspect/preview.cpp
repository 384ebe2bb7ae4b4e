#include "inspect/preview.hpp"

#include <mutex>

#include "inspect/tap.hpp"

namespace rozen::inspect {

using namespace std::chrono_literals;

struct Preview::Job {
  Job(std::shared_ptr<Link> link, std::string name)
      : inspector(std::move(link)), topic(std::move(name)) {}

  void run() {
    // So that scrolling past a topic costs nothing.
    inspector.spin_for(100ms);
    while (!inspector.is_interrupted()) {
      try {
        listen();
      } catch (const std::exception& error) {
        const std::lock_guard lock(mutex);
        content.remark = error.what();
      }
      inspector.spin_for(2s);
    }
  }

  void listen() {
    std::optional<std::pair<Payload, TextCodec>> newest;
    const Tap tap(inspector, topic, {}, [&](const Sample& sample, const TextCodec* codec) {
      newest.emplace(sample.payload.owned(), *codec);
    });
    while (!inspector.is_interrupted()) {
      inspector.spin_for(200ms);
      if (newest) show(newest->first, newest->second);
      newest.reset();
    }
  }

  void show(const Payload& payload, const TextCodec& codec) {
    try {
      std::string yaml = codec.to_yaml(payload, {.truncate_length = 128});
      const std::lock_guard lock(mutex);
      content = {std::move(yaml)};
    } catch (const Error& error) {
      const std::lock_guard lock(mutex);
      content.remark = std::string("the latest message is corrupt: ") + error.what();
    }
  }

  Inspector inspector;
  const std::string topic;
  std::mutex mutex;
  Content content;
};

Preview::~Preview() {
  if (job_) job_->inspector.interrupt();
  errands_.wait(500ms);
}

void Preview::follow(const std::string& topic) {
  if (job_ && job_->topic == topic) return;
  if (job_) job_->inspector.interrupt();
  job_ = topic.empty() ? nullptr : std::make_shared<Job>(link_, topic);
  if (job_) errands_.run([job = job_] { job->run(); });
}

Preview::Content Preview::latest() const {
  if (!job_) return {};
  const std::lock_guard lock(job_->mutex);
  return job_->content;
}

}  // namespace rozen::inspect
