#include <map>

#include "rozen/bag.hpp"
#include "rozen/convert.hpp"
#include "support/report.hpp"

namespace rozen {

const TypePtr& BagTopic::known_layout() const {
  if (!layout) throw Error(ErrorCode::UnknownType, why_no_layout);
  return layout;
}

Payload BagMessage::converted_for(const TypePtr& wanted) const {
  if (topic->type != wanted->name) {
    fail(ErrorCode::TypeMismatch, "{} was recorded as {}, not {}", topic->name, topic->type,
         wanted->name);
  }
  // The program's own definition stands in for one that is missing, unless a hash is against it.
  if (!topic->layout && topic->encoding == "cdr" &&
      (topic->hash.empty() || topic->hash == wanted->hash)) {
    return payload;
  }
  thread_local std::map<std::pair<std::string, const Type*>, Converter> converters;
  const TypePtr& recorded = topic->known_layout();
  return converters.try_emplace({recorded->hash, wanted.get()}, recorded, wanted)
      .first->second.convert(payload);
}

}  // namespace rozen
