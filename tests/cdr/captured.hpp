#pragma once

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cdr/fixtures.hpp"
#include "vectors.hpp"

namespace rozen::test {

/// A message that a real ROS node published.
struct Captured {
  std::string type;
  std::string label;
  Buffer payload;  ///< As it arrived: junk in the padding, and perhaps after the end.
  Buffer clean;    ///< With neither.
  nlohmann::ordered_json values;  ///< With non-finite numbers as rozen spells them.
};

inline void respell_non_finite(nlohmann::ordered_json& value) {
  if (value == "nan") value = "NaN";
  if (value == "inf") value = "Infinity";
  if (value == "-inf") value = "-Infinity";
  if (!value.is_structured()) return;
  for (auto& child : value) respell_non_finite(child);
}

/// The numbers and strings in `value`, in order, as text that tells 1 from 1.0.
inline std::string leaves_of(const nlohmann::ordered_json& value) {
  if (!value.is_structured()) return value.dump() + "\n";
  std::string text;
  for (const auto& child : value) text += leaves_of(child);
  return text;
}

/// The same text for those literals.
inline std::string as_json(const std::vector<Literal>& leaves) {
  std::string text;
  for (const Literal& leaf : leaves) {
    auto value = std::visit([](const auto& held) { return nlohmann::ordered_json(held); }, leaf);
    if (const auto* real = std::get_if<double>(&leaf); real != nullptr && !std::isfinite(*real))
      value = std::isnan(*real) ? "NaN" : *real > 0 ? "Infinity" : "-Infinity";
    text += leaves_of(value);
  }
  return text;
}

inline std::vector<Captured> captured_messages() {
  std::vector<Captured> all;
  for (const char* name : {"messages.jsonl", "shm_messages.jsonl"}) {
    for (const auto& record : records_of(name)) {
      Captured& message = all.emplace_back();
      message.type = record["type"];
      message.label = message.type + ", " + record["case"].get<std::string>();
      message.clean = message.payload = from_hex(record["payload"].get<std::string>());
      message.clean.resize(record.value("cdr_length", message.payload.size()));
      for (const auto& run : record["padding"])
        std::fill_n(message.clean.begin() + run[0].get<int>(), run[1].get<int>(), 0);
      message.values = record["values"];
      respell_non_finite(message.values);
    }
  }
  return all;
}

}  // namespace rozen::test
