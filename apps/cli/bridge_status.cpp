#include "bridge_status.hpp"

#include <array>

#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "top_cells.hpp"

namespace rozen::cli {
namespace {

using bridge::RouteStatus;
using bridge::State;

using Row = std::array<std::string, 10>;

bool is_of_interest(const RouteStatus& route) {
  const bridge::Counters& counters = *route.counters;
  return (route.providers != 0 && route.consumers != 0) || route.state == State::Refused ||
         counters.messages != 0 || counters.dropped != 0 || counters.refused != 0;
}

std::string note_on(const RouteStatus& route) {
  std::vector<std::string> notes;
  if (!route.reason.empty()) notes.push_back(route.reason);
  if (!route.dropped_fields.empty()) notes.push_back("without " + join(route.dropped_fields, ", "));
  if (!route.added_fields.empty())
    notes.push_back("defaults for " + join(route.added_fields, ", "));
  return join(notes, "; ");
}

}  // namespace

void BridgeStatusView::measure(const bridge::Status& status) {
  const SteadyTime now = SteadyClock::now();
  const double seconds = to_seconds(now - std::exchange(measured_, now));
  auto earlier = std::exchange(readings_, {});
  for (const RouteStatus& route : status.routes) {
    const Reading& before = earlier[route.counters];
    Reading& reading =
        readings_[route.counters] = {route.counters->messages, route.counters->bytes};
    reading.rate = static_cast<double>(reading.messages - before.messages) / seconds;
    reading.bandwidth = static_cast<double>(reading.bytes - before.bytes) / seconds;
  }
}

std::string BridgeStatusView::to_json(const bridge::Status& status) {
  measure(status);
  std::vector<std::string> routes;
  for (const RouteStatus& route : status.routes) {
    const Reading& reading = readings_.at(route.counters);
    const bridge::Counters& counters = *route.counters;
    routes.push_back(formatted(
        R"({{"kind":"{}","from":"{}","name":{},"modern_name":{},"type":{},"hash":{},"state":"{}",)"
        R"("reason":{},"layout":"{}","dropped_fields":{},"added_fields":{},"providers":{},)"
        R"("consumers":{},"messages":{},"bytes":{},"rate":{:.3f},"bandwidth":{:.0f},"limited":{},)"
        R"("dropped":{},"refused":{}}})",
        route.is_service ? "service" : "topic", to_string(route.from),
        json_string(route.name.humble), json_string(route.name.modern), json_string(route.type),
        json_string(route.hash), to_string(route.state), json_string(route.reason), route.layout,
        json_array(route.dropped_fields), json_array(route.added_fields), route.providers,
        route.consumers, reading.messages, reading.bytes, reading.rate, reading.bandwidth,
        counters.limited.load(), counters.dropped.load(), counters.refused.load()));
  }
  return formatted(R"({{"connected":{{"humble":{},"modern":{}}},"routes":[{}]}})",
                   status.connected.humble, status.connected.modern, join(routes, ","));
}

std::string BridgeStatusView::to_text(const bridge::Status& status) {
  measure(status);
  std::vector<std::pair<Row, std::string>> rows{
      {{"NAME", "FROM", "STATE", "LAYOUT", "MESSAGES", "HZ", "BANDWIDTH", "LIMITED", "DROPPED",
        "REFUSED"},
       ""}};
  for (const RouteStatus& route : status.routes) {
    if (!is_of_interest(route)) continue;
    const Reading& reading = readings_.at(route.counters);
    const bridge::Counters& counters = *route.counters;
    rows.emplace_back(
        Row{printable(route.name.humble), std::string(to_string(route.from)),
            std::string(to_string(route.state)), route.layout.empty() ? "-" : route.layout,
            std::to_string(reading.messages), formatted("{:.1f}", reading.rate),
            top::bandwidth_text(reading.bandwidth), std::to_string(counters.limited),
            std::to_string(counters.dropped), std::to_string(counters.refused)},
        printable(note_on(route)));
  }
  std::array<std::size_t, Row().size()> widths{};
  for (const auto& [row, note] : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }

  std::string text = "\n";
  for (const auto& [row, note] : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      text += formatted("{:{}}  ", row[i], widths[i]);
    text += row.back() + (note.empty() ? "" : "\n    " + note) + "\n";
  }
  text += formatted("Routes with only one end: {}", status.routes.size() + 1 - rows.size());
  for (const bridge::Side side : bridge::sides) {
    if (!status.connected[side]) text += formatted("\nNo router on the {} side", to_string(side));
  }
  return text;
}

}  // namespace rozen::cli
