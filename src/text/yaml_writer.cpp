#include "text/yaml_writer.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "cdr/numbers.hpp"
#include "cdr/string_reader.hpp"
#include "text/float_format.hpp"
#include "text/yaml_string.hpp"

namespace rozen::text {

class YamlWriter::Run {
 public:
  Run(const YamlWriter& writer, cdr::Reader& reader, std::string& out, const YamlOptions& options)
      : keys_(writer.keys_),
        reader_(reader),
        out_(out),
        longest_(options.truncate_length != 0 ? options.truncate_length
                                              : std::numeric_limits<std::size_t>::max()) {}

  /// Like each function here, starts where the line has got to and does not end its last one.
  void message(const cdr::Record& record, std::size_t indent) {
    if (record.members.empty()) {
      reader_.no_fields();
      out_ += "{}";
    }
    for (std::size_t i = 0; i < record.members.size(); ++i) {
      if (i != 0) new_line(indent);
      out_ += keys_[record.index][i];
      value(record.members[i], indent);
    }
  }

 private:
  static constexpr std::size_t indent_step = 2;

  void new_line(std::size_t indent) {
    out_ += '\n';
    out_.append(indent, ' ');
  }

  void value(const cdr::Member& member, std::size_t indent) {
    if (member.arity != Arity::Single) return list(member, indent);
    if (member.nested != nullptr && !member.nested->members.empty()) {
      new_line(indent + indent_step);
    } else {
      out_ += ' ';
    }
    element(member, indent + indent_step);
  }

  void list(const cdr::Member& member, std::size_t indent) {
    const std::size_t count = member.read_count(reader_);
    if (count == 0) out_ += " []";
    const std::size_t shown = std::min(count, longest_);
    for (std::size_t i = 0; i < shown; ++i) {
      new_line(indent);
      out_ += "- ";
      element(member, indent + indent_step);
    }
    if (shown == count) return;
    member.skip_elements(reader_, count - shown);
    new_line(indent);
    out_ += "- '...'";
  }

  void element(const cdr::Member& member, std::size_t indent) {
    if (member.nested != nullptr) return message(*member.nested, indent);
    if (member.is_string())
      return append_yaml_string(out_, shortened(strings_.read(reader_, member.kind)), indent);
    std::array<char, number_room> text;
    char* const end = cdr::with_number_type(member.kind, [&]<class T>(T) {
      if constexpr (std::is_floating_point_v<T>) {
        return write_float(text.data(), reader_.read<T>(), Syntax::Yaml);
      } else {
        return write_number(text.data(), reader_.read<T>());
      }
    });
    out_.append(text.data(), static_cast<std::size_t>(end - text.data()));
  }

  std::string_view shortened(std::string_view text) {
    if (text.size() <= longest_) return text;
    std::string_view rest = text;
    for (std::size_t i = 0; i < longest_ && !rest.empty(); ++i) take_code_point(rest);
    if (rest.empty()) return text;
    return shortened_.assign(text.substr(0, text.size() - rest.size())).append("...");
  }

  const std::vector<std::vector<std::string>>& keys_;
  cdr::Reader& reader_;
  std::string& out_;
  std::size_t longest_;
  cdr::StringReader strings_;
  std::string shortened_;
};

YamlWriter::YamlWriter(const cdr::Plan& plan) : root_(plan.root()) {
  for (const cdr::Record& record : plan.records()) {
    std::vector<std::string>& keys = keys_.emplace_back();
    for (const Field& field : record.type->fields) {
      append_yaml_string(keys.emplace_back(), field.name, 0);
      keys.back() += ':';
    }
  }
}

void YamlWriter::append(cdr::Reader& reader, std::string& out, const YamlOptions& options) const {
  Run(*this, reader, out, options).message(root_, 0);
  out += '\n';
}

}  // namespace rozen::text
