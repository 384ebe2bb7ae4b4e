#include "top_cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ftxui/screen/string.hpp>
#include <numeric>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::cli::top {
namespace {

using namespace ftxui;

/// Three digits, such as `9.99 kB/s` or `120 Hz`.
std::string scaled(double value, std::string_view unit) {
  constexpr std::array prefixes{"", "k", "M", "G"};
  std::size_t step = 0;
  for (; value >= 999.5 && step + 1 < prefixes.size(); ++step) value /= 1000;
  const int decimals = value == 0 || value >= 99.95 ? 0 : 1 + static_cast<int>(value < 9.995);
  return formatted("{:.{}f} {}{}", value, decimals, prefixes.at(step), unit);
}

/// From 0 up. A steady topic is level at half the height, where a rise shows as well as a fall.
std::string sparkline(const std::deque<double>& rates, int width) {
  constexpr std::array bars{"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
  const auto count = std::min<std::ptrdiff_t>(std::max(width, 0), std::ssize(rates));
  const std::ranges::subrange shown(rates.end() - count, rates.end());
  std::string line;
  if (shown.empty()) return line;
  const double mean = std::accumulate(shown.begin(), shown.end(), 0.0) / static_cast<double>(count);
  const double highest = std::max(std::ranges::max(shown), mean * 7 / 4);
  for (const double rate : shown)
    line += bars.at(rate <= 0 ? 0 : std::max(1L, std::lround(rate / highest * 7)));
  return line;
}

Element figure(const std::string& content, int width) {
  return text(content) | align_right | size(WIDTH, EQUAL, width);
}

/// With a gap before it.
Element word(std::string_view content, int width) {
  return width == 0 ? emptyElement() : hbox(text("  "), cell(content, width - 2));
}

}  // namespace

Decorator tint(Color colour) {
  static const bool is_plain = !environment("NO_COLOR").empty();
  return is_plain ? Decorator(nothing) : color(colour);
}

Element cell(std::string_view content, int width) {
  width = std::max(width, 1);
  auto glyphs = Utf8ToGlyphs(printable(valid_utf8(content.substr(0, 4096))));
  if (std::ssize(glyphs) > width) {
    // An empty glyph is the second half of a wide one.
    glyphs.resize(width - (glyphs[width - 1].empty() ? 2 : 1));
    glyphs.emplace_back("…");
  }
  return text(join(glyphs, "")) | size(WIDTH, EQUAL, width);
}

std::string bandwidth_text(double bytes_per_second) { return scaled(bytes_per_second, "B/s"); }

Table::Table(const std::vector<const Topic*>& topics, int width) {
  int longest_name = 12;
  int longest_type = 4;
  for (const Topic* topic : topics) {
    longest_name = std::max(longest_name, static_cast<int>(topic->name.size()));
    longest_type = std::max(longest_type, static_cast<int>(join(topic->types, ", ").size()));
  }
  // In the order of their worth, each column takes up to `most` if `least` is left.
  const auto take = [&](int least, int most) {
    const int taken = width < least ? 0 : std::min(most, width);
    width -= taken;
    return taken;
  };
  name_ = take(1, std::min(longest_name, 18));
  rate_ = take(10, 10);
  bandwidth_ = take(11, 11);
  lost_ = take(6, 6);
  history_ = take(10, 12);
  name_ += take(1, std::min(longest_name, 48) - name_);
  ends_ = take(8, 8);
  type_ = take(std::min(longest_type + 2, 20), std::min(longest_type + 2, 42));
  name_ += take(1, longest_name - name_);
  if (history_ != 0) history_ += take(1, 50);
  name_ += width;
}

Element Table::heading() const {
  return hbox(cell("TOPIC", name_), word("TYPE", type_), figure("PUB SUB", ends_),
              figure("RATE", rate_), figure("BANDWIDTH", bandwidth_), figure("LOST", lost_),
              word("HISTORY", history_)) |
         bold;
}

Element Table::row(const Topic& topic, bool is_selected) const {
  const auto style = [&](Decorator decorator) {
    return is_selected ? nothing : std::move(decorator);
  };
  const inspect::Reading reading = topic.reading.value_or(inspect::Reading{});
  const auto measured = [&](const std::string& content, int width) {
    return figure(topic.reading ? content : "-", width) |
           style(reading.rate == 0 || reading.is_sampled ? dim : nothing);
  };
  const std::string mark = reading.is_sampled ? "~" : "";
  const std::string lost = reading.lost < 100000 ? std::to_string(reading.lost)
                                                 : scaled(static_cast<double>(reading.lost), "");
  Element history =
      word(sparkline(topic.rates, history_ - 2), history_) | style(tint(Color::Green));
  if (reading.is_sampled) history = word("sampled", history_) | style(dim);
  if (topic.offering.empty())
    history =
        word(history_ < 14 ? "no sender" : "no publisher", history_) | style(tint(Color::Yellow));
  const Decorator alarm = style(tint(Color::Red) | bold);
  return hbox(cell(topic.name, name_) | (topic.types.size() > 1 ? alarm : nothing),
              word(join(topic.types, ", "), type_) | style(dim),
              figure(formatted("{} {:3}", topic.offering.size(), topic.using_it.size()), ends_),
              measured(mark + scaled(reading.rate, "Hz"), rate_),
              measured(mark + bandwidth_text(reading.bytes_per_second), bandwidth_),
              reading.lost == 0 ? measured(lost, lost_) : figure(lost, lost_) | alarm, history) |
         (is_selected ? tint(Color::Cyan) | inverted : nothing);
}

}  // namespace rozen::cli::top
