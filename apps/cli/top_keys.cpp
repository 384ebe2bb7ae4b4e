#include <algorithm>

#include "support/unicode.hpp"
#include "top_view.hpp"

namespace rozen::cli::top {

using ftxui::Event;

bool View::press(const Event& key) {
  if (key == Event::Escape) {
    filter_.clear();
    if (!std::exchange(is_typing_, false)) node_.clear();
  } else if (is_typing_ &&
             (key.is_character() || key == Event::Backspace || key == Event::Return)) {
    type(key);
  } else if (key == Event::q) {
    return false;
  } else if (key == Event::Character('/')) {
    is_typing_ = true;
    focus_ = Pane::Topics;
  } else if (key == Event::Tab || key == Event::TabReverse) {
    focus_ = static_cast<Pane>((static_cast<int>(focus_) + (key == Event::Tab ? 1 : 2)) % 3);
  } else {
    move(key);
  }
  choose_rows();
  return true;
}

void View::type(const Event& key) {
  if (key.is_character()) filter_ += key.character();
  if (key == Event::Return) is_typing_ = false;
  if (key != Event::Backspace || filter_.empty()) return;
  std::string_view rest = filter_;
  std::size_t last = 0;
  for (; !rest.empty(); take_code_point(rest)) last = filter_.size() - rest.size();
  filter_.resize(last);
}

void View::move(const Event& key) {
  const auto moved = [&](int row, std::ptrdiff_t last, const Window& window) {
    if (key == Event::ArrowUp || key == Event::k) row -= 1;
    if (key == Event::ArrowDown || key == Event::j) row += 1;
    if (key == Event::PageUp) row -= window.height;
    if (key == Event::PageDown) row += window.height;
    // tmux and the Linux console spell these two otherwise than FTXUI expects.
    if (key == Event::Home || key == Event::g || key.input() == "\x1b[1~") row = 0;
    if (key == Event::End || key == Event::G || key.input() == "\x1b[4~")
      row = static_cast<int>(last);
    return std::clamp(row, 0, static_cast<int>(last));
  };
  if (focus_ == Pane::Message) {
    const auto lines = std::ranges::count(snapshot_->preview.yaml, '\n');
    message_window_.first = moved(message_window_.first, lines + 2, message_window_);
  } else if (focus_ == Pane::Nodes) {
    const auto& names = snapshot_->nodes;
    const int row = moved(node_row(), std::ssize(names), node_window_);
    // A step down goes past the nodes that have the same name.
    const auto next = std::ranges::upper_bound(names, node_);
    const bool is_stuck = row > node_row() && names[row - 1] == node_ && next != names.end();
    node_ = row == 0 ? "" : names[row - 1];
    if (is_stuck) node_ = *next;
  } else if (!rows_.empty()) {
    const int row = moved(topic_row(), std::ssize(rows_) - 1, topic_window_);
    if (row != topic_row()) message_window_.first = 0;
    topic_ = rows_[row]->name;
  }
}

void View::choose_rows() {
  rows_.clear();
  for (const Topic& topic : snapshot_->topics) {
    const bool is_of_node =
        node_.empty() || topic.offering.contains(node_) || topic.using_it.contains(node_);
    if (is_of_node && matches(topic, filter_)) rows_.push_back(&topic);
  }
  if (topic_.empty() && !rows_.empty()) topic_ = rows_.front()->name;
}

/// While the chosen topic is not listed, its neighbour stands in for it.
int View::topic_row() const {
  const auto found = std::ranges::lower_bound(rows_, topic_, {}, &Topic::name);
  return static_cast<int>(std::min(found - rows_.begin(), std::ssize(rows_) - 1));
}

/// Row 0 stands for all nodes.
int View::node_row() const {
  const auto& names = snapshot_->nodes;
  const auto found = std::ranges::find(names, node_);
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

void View::Window::show(int row, int rows, int new_height) {
  height = std::max(new_height, 1);
  first = std::clamp(first, row - height + 1, row);
  first = std::clamp(first, 0, std::max(rows - height, 0));
}

}  // namespace rozen::cli::top
