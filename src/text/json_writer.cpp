#include "text/json_writer.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "cdr/numbers.hpp"
#include "cdr/string_reader.hpp"
#include "text/float_format.hpp"
#include "text/json_string.hpp"
#include "text/output.hpp"

namespace rozen::text {
namespace {

template <class T>
char* write_value(char* out, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return write_float(out, value, Syntax::Json);
  } else {
    return write_number(out, value);
  }
}

template <class T>
char* write_with_commas(char* out, const std::uint8_t* numbers, std::size_t count) {
  if constexpr (std::is_same_v<T, std::uint8_t>) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) out = write_number(out, numbers[i]) + 1;
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      out = write_value(out, cdr::load<T>(numbers + i * sizeof(T)));
      *out++ = ',';
    }
  }
  return out;
}

}  // namespace

/// Lays a record out as one run of steps, with those of its small nested messages in line.
class JsonWriter::Compiler {
 public:
  explicit Compiler(const std::vector<Program>& compiled) : compiled_(compiled) {}

  Program compile(const cdr::Record& record) && {
    text_ = "{";
    if (record.members.empty()) add(Action::SkipFiller, nullptr);
    for (const cdr::Member& member : record.members) {
      if (record.index_of(member) != 0) text_ += ',';
      add_key(member.field->name);
      add_value(member);
    }
    text_ += '}';
    add(Action::Nothing, nullptr);
    return std::move(steps_);
  }

 private:
  /// Copying only short programs keeps a type that nests another many times from multiplying.
  static constexpr std::size_t longest_in_line = 24;

  void add_key(std::string_view name) {
    Output output(text_);
    output.flush(write_json_string(output, output.begin(), name));
    text_ += ':';
  }

  void add_value(const cdr::Member& member) {
    if (member.arity != Arity::Single) return add(Action::List, &member);
    if (member.nested == nullptr || compiled_[member.nested->index].size() > longest_in_line)
      return add(Action::Single, &member);
    for (const Step& step : compiled_[member.nested->index]) {
      text_.append(step.text.data(), step.text_size);
      if (step.action != Action::Nothing) add(step.action, step.member);
    }
  }

  void add(Action action, const cdr::Member* member) {
    std::string_view rest = text_;
    do {
      Step& step = steps_.emplace_back();
      step.text_size = static_cast<std::uint8_t>(rest.copy(step.text.data(), step.text.size()));
      rest.remove_prefix(step.text_size);
    } while (!rest.empty());
    text_.clear();
    Step& last = steps_.back();
    last.action = action;
    last.member = member;
    if (member != nullptr) last.kind = member->kind;
  }

  const std::vector<Program>& compiled_;
  Program steps_;
  std::string text_;  // What precedes the next value.
};

class JsonWriter::Run {
 public:
  Run(const std::vector<Program>& programs, cdr::Reader& reader, std::string& out)
      : programs_(programs), reader_(reader), output_(out) {}

  void write() { output_.flush(message(output_.begin(), programs_.back())); }

 private:
  char* message(char* out, const Program& program) {
    for (const Step& step : program) {
      out = output_.make_room(out);
      std::memcpy(out, step.text.data(), step.text.size());
      out += step.text_size;
      if (step.action == Action::Single) {
        out = element(out, step);
      } else if (step.action == Action::List) {
        out = list(out, step);
      } else if (step.action == Action::SkipFiller) {
        reader_.no_fields();
      }
    }
    return out;
  }

  [[gnu::always_inline]] char* element(char* out, const Step& step) {
    switch (step.kind) {
      case Kind::Nested: return message(out, programs_[step.member->nested->index]);
      case Kind::String:
      case Kind::WString: return write_json_string(output_, out, strings_.read(reader_, step.kind));
      default:
        return cdr::with_number_type(
            step.kind, [&]<class T>(T) { return write_value(out, reader_.read<T>()); });
    }
  }

  [[gnu::noinline]] char* list(char* out, const Step& step) {
    const std::size_t count = step.member->read_count(reader_);
    *out++ = '[';
    if (step.member->is_number()) {
      out = cdr::with_number_type(step.kind, [&]<class T>(T) { return numbers<T>(out, count); });
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        out = element(out, step);
        *out++ = ',';
      }
    }
    if (count != 0) --out;  // The last comma.
    *out++ = ']';
    return out;
  }

  template <class T>
  char* numbers(char* out, std::size_t count) {
    constexpr std::size_t usual_text = std::is_floating_point_v<T> ? 20 : 4 * sizeof(T);
    constexpr std::size_t longest_text = sizeof(T) == 1 ? sizeof("false") : number_room;
    constexpr std::size_t batch = (Output::room - number_room) / longest_text;
    output_.expect(count * usual_text);
    while (count != 0) {
      const std::size_t now = std::min(count, batch);
      std::array<std::uint8_t, batch * sizeof(T)> copy;
      const std::uint8_t* source = reader_.take_in_place(now * sizeof(T), sizeof(T));
      if (source == nullptr) {
        reader_.read(copy.data(), now * sizeof(T), sizeof(T));
        source = copy.data();
      }
      out = write_with_commas<T>(output_.make_room(out), source, now);
      count -= now;
    }
    return out;
  }

  const std::vector<Program>& programs_;
  cdr::Reader& reader_;
  cdr::StringReader strings_;
  Output output_;
};

JsonWriter::JsonWriter(const cdr::Plan& plan) {
  programs_.reserve(plan.records().size());
  for (const cdr::Record& record : plan.records())
    programs_.push_back(Compiler(programs_).compile(record));
}

void JsonWriter::append(cdr::Reader& reader, std::string& out) const {
  Run(programs_, reader, out).write();
}

}  // namespace rozen::text
