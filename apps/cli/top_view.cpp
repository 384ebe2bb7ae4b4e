#include "top_view.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "top_cells.hpp"

namespace rozen::cli::top {

using namespace ftxui;

namespace {

/// From this width the message has a column of its own.
constexpr int wide = 160;

Element safe_text(std::string_view content) { return text(printable(valid_utf8(content))); }

/// Side by side from the left, and cut off at the right rather than squeezed.
Element line_of(Elements parts) { return hbox(std::move(parts)) | xframe; }

Element yaml_line(std::string_view line, int width) {
  const std::size_t colon = line.ends_with(':') ? line.size() - 1 : line.find(": ");
  if (colon >= static_cast<std::size_t>(width - 1) ||
      line.substr(0, colon).find_first_of("'\"") != std::string_view::npos)
    return cell(line, width);
  const int key = static_cast<int>(colon) + 1;
  return hbox(cell(line.substr(0, key), key) | tint(Color::Cyan),
              cell(line.substr(key), width - key));
}

std::string counted(std::size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

Element View::draw(std::shared_ptr<const Snapshot> snapshot, const std::string& notice,
                   Dimensions screen) {
  snapshot_ = std::move(snapshot);
  choose_rows();
  interest_ = {};
  if (screen.dimx < 20 || screen.dimy < 6) return paragraph("Too small; q quits");
  Element panes = body(screen.dimx, screen.dimy - 2);
  return vbox(header(), std::move(panes), footer(notice));
}

Element View::body(int width, int height) {
  if (width < 60 || height < 14) return pane(focus_, width, height);
  const int upper = std::clamp(static_cast<int>(snapshot_->topics.size()) + 3, 6,
                               width < wide ? height * 3 / 5 : height * 3 / 4);
  if (width >= wide) {
    const int side = width * 3 / 10;
    return hbox(vbox(pane(Pane::Topics, width - side, upper),
                     pane(Pane::Nodes, width - side, height - upper)),
                pane(Pane::Message, side, height));
  }
  const int side = width / 3;
  return vbox(pane(Pane::Topics, width, upper),
              hbox(pane(Pane::Nodes, side, height - upper),
                   pane(Pane::Message, width - side, height - upper)));
}

Element View::pane(Pane which, int width, int height) {
  std::string title;
  Element content;
  if (which == Pane::Topics) {
    content = topics(width - 4, height - 2);
    title = formatted("Topics {}/{}", topic_row() + 1, rows_.size());
    if (!node_.empty()) title += " of " + node_;
    if (!filter_.empty()) title += formatted(" with '{}'", filter_);
  } else if (which == Pane::Nodes) {
    content = nodes(width - 4, height - 2);
    title = "Nodes";
  } else {
    content = message(width - 4, height - 2);
    const Topic* topic = selected();
    title =
        topic == nullptr ? "Message" : formatted("{} [{}]", topic->name, join(topic->types, ", "));
  }
  const Element frame = window(line_of({safe_text(" " + title + " ") | bold}), emptyElement()) |
                        (which == focus_ ? tint(Color::Cyan) : Decorator(dim));
  // Laid over the frame, so that it does not take on the frame's style.
  content |= size(WIDTH, EQUAL, width - 4) | size(HEIGHT, EQUAL, height - 2);
  const Element margin = emptyElement() | size(WIDTH, EQUAL, 2) | size(HEIGHT, EQUAL, 1);
  return dbox(frame, vbox(margin, hbox(margin, content | clear_under))) |
         size(WIDTH, EQUAL, width) | size(HEIGHT, EQUAL, height);
}

Element View::topics(int width, int height) {
  const Table table(rows_, width);
  const int count = static_cast<int>(rows_.size());
  topic_window_.show(topic_row(), count, height - 1);
  Elements lines{table.heading()};
  if (rows_.empty())
    lines.push_back(cell(snapshot_->topics.empty() ? "No topics" : "No topic matches", width) |
                    dim);
  const int end = std::min(count, topic_window_.first + topic_window_.height);
  for (int row = topic_window_.first; row < end; ++row) {
    const Topic& topic = *rows_[row];
    lines.push_back(table.row(topic, &topic == selected()));
    if (!topic.offering.empty()) interest_.visible.insert(topic.name);
  }
  return vbox(std::move(lines));
}

Element View::nodes(int width, int height) {
  const auto& names = snapshot_->nodes;
  const int count = static_cast<int>(names.size()) + 1;
  node_window_.show(node_row(), count, height);
  const Topic* topic = selected();
  width = std::min(width, 56);  // So that `pub` and `sub` stay near the names.
  Elements lines;
  for (int row = node_window_.first; row < std::min(count, node_window_.first + height); ++row) {
    const std::string name = row == 0 ? "all" : names[row - 1];
    std::string part;
    if (topic != nullptr && topic->offering.contains(name)) part += " pub";
    if (topic != nullptr && topic->using_it.contains(name)) part += " sub";
    Element line =
        hbox(cell(name, width - static_cast<int>(part.size())), text(part) | tint(Color::Green));
    if (row == node_row()) line |= focus_ == Pane::Nodes ? tint(Color::Cyan) | inverted : bold;
    lines.push_back(std::move(line));
  }
  return vbox(std::move(lines));
}

Element View::message(int width, int height) {
  const Topic* topic = selected();
  if (topic == nullptr) return emptyElement();
  if (topic->offering.empty()) return cell("Nothing publishes it", width) | dim;
  interest_.visible.insert(interest_.selected = topic->name);
  const inspect::Preview::Content& content = snapshot_->preview;
  if (snapshot_->previewed != topic->name || content == inspect::Preview::Content{})
    return cell("Waiting for a message", width) | dim;

  Elements lines;
  if (!content.remark.empty()) {
    lines.push_back(paragraph(printable(valid_utf8(content.remark))) | tint(Color::Yellow) |
                    size(WIDTH, EQUAL, width));
  }
  const auto yaml = split(trim(content.yaml), '\n');
  const int count = static_cast<int>(yaml.size());
  message_window_.show(message_window_.first, count, height);
  const int end = std::min(count, message_window_.first + height);
  for (int row = message_window_.first; row < end; ++row)
    lines.push_back(yaml_line(yaml[row], width));
  return vbox(std::move(lines)) | yframe;
}

Element View::header() const {
  const Element name = text(" rozen top ") | bold | tint(Color::Cyan) | inverted;
  if (!snapshot_->is_connected)
    return line_of({name, text(" Router lost; reconnecting") | bold | tint(Color::Red)});
  double received = 0;
  for (const Topic& topic : snapshot_->topics) {
    if (topic.reading && !topic.reading->is_sampled) received += topic.reading->bytes_per_second;
  }
  return line_of(
      {name, text(" ● connected") | tint(Color::Green),
       text(formatted("   {}   {}   receiving {}", counted(snapshot_->nodes.size(), "node"),
                      counted(snapshot_->topics.size(), "topic"), bandwidth_text(received)))});
}

Element View::footer(const std::string& notice) const {
  if (is_typing_) {
    return line_of({text(" Filter: ") | bold, safe_text(filter_), text(" ") | inverted,
                    text("  Enter keeps it, Esc clears it") | dim});
  }
  if (!notice.empty()) return line_of({safe_text(" " + notice) | tint(Color::Yellow)});
  Elements keys;
  for (const auto& [key, use] : {std::pair{"q", "quit"},
                                 {"↑↓", "move"},
                                 {"Tab", "next pane"},
                                 {"/", "filter"},
                                 {"Esc", "show all"}}) {
    keys.push_back(text(formatted(" {} ", key)) | bold);
    keys.push_back(text(formatted("{}  ", use)) | dim);
  }
  return line_of(std::move(keys));
}

}  // namespace rozen::cli::top
