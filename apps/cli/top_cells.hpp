#pragma once

#include <ftxui/dom/elements.hpp>

#include "top_feed.hpp"

namespace rozen::cli::top {

/// A colour, unless `NO_COLOR` is set.
ftxui::Decorator tint(ftxui::Color colour);
/// Text from the network, on one line of just that width.
ftxui::Element cell(std::string_view text, int width);
std::string bandwidth_text(double bytes_per_second);

/// The table of topics, with as many columns as fit.
class Table {
 public:
  Table(const std::vector<const Topic*>& topics, int width);

  ftxui::Element heading() const;
  ftxui::Element row(const Topic& topic, bool is_selected) const;

 private:
  // Widths; 0 for a column that is left out.
  int name_ = 0;
  int type_ = 0;
  int ends_ = 0;
  int rate_ = 0;
  int bandwidth_ = 0;
  int lost_ = 0;
  int history_ = 0;
};

}  // namespace rozen::cli::top
