#pragma once

#include "rozen/topic.hpp"
#include "transport/session.hpp"
#include "wire/key_format.hpp"

namespace rozen::endpoint {

/// Its sequence number is 0 if it has no attachment that can be read.
inline Sample sample_of(transport::Incoming&& incoming, const wire::KeyFormat& format) {
  const std::size_t size = incoming.payload.size();
  Sample sample{.payload = std::move(incoming.payload), .size = size};
  sample.info.receive_time = std::chrono::system_clock::now();
  if (const auto attachment = format.read_attachment(incoming.attachment.value_or(Bytes()))) {
    sample.info.publisher = attachment->gid;
    sample.info.sequence = attachment->sequence;
    sample.info.source_time = attachment->source_time;
  }
  return sample;
}

}  // namespace rozen::endpoint
