#pragma once

#include <ftxui/component/event.hpp>
#include <ftxui/dom/elements.hpp>

#include "top_feed.hpp"

namespace rozen::cli::top {

/// What the user has chosen to see, and how it is drawn.
class View {
 public:
  explicit View(std::string filter) : filter_(std::move(filter)) {}

  /// False if the key asks to leave.
  bool press(const ftxui::Event& key);
  /// `notice` takes the place of the keys' help.
  ftxui::Element draw(std::shared_ptr<const Snapshot> snapshot, const std::string& notice,
                      ftxui::Dimensions screen);
  /// As of the last drawing.
  const Interest& interest() const { return interest_; }

 private:
  enum class Pane { Topics, Nodes, Message };

  /// The part of a list that fits its pane.
  struct Window {
    int first = 0;
    int height = 1;
    /// Scrolls as little as it takes to show `row`.
    void show(int row, int rows, int new_height);
  };

  void type(const ftxui::Event& key);
  void move(const ftxui::Event& key);
  /// Lists the topics that pass the filter, and keeps the selection on one of them.
  void choose_rows();
  int topic_row() const;
  int node_row() const;
  const Topic* selected() const { return rows_.empty() ? nullptr : rows_[topic_row()]; }

  ftxui::Element body(int width, int height);
  ftxui::Element pane(Pane which, int width, int height);
  ftxui::Element topics(int width, int height);
  ftxui::Element nodes(int width, int height);
  ftxui::Element message(int width, int height);
  ftxui::Element header() const;
  ftxui::Element footer(const std::string& notice) const;

  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<Snapshot>();
  std::vector<const Topic*> rows_;
  std::string filter_;
  bool is_typing_ = false;
  Pane focus_ = Pane::Topics;
  std::string topic_;
  std::string node_;  // Only its topics are listed; all if it is empty.
  Window topic_window_, node_window_, message_window_;
  Interest interest_;
};

}  // namespace rozen::cli::top
