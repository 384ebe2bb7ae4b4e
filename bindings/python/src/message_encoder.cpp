#include <algorithm>
#include <array>

#include "message_arrays.hpp"
#include "message_values.hpp"
#include "messages.hpp"
#include "rozen/cdr/writer.hpp"
#include "support/report.hpp"
#include "support/unicode.hpp"

namespace rozen::python {
namespace {

/// CDR in one pass. Unlike `cdr::Builder`, it leaves large arrays where they are.
class Output {
 public:
  explicit Output(const Limits& limits) : limits_(limits) {
    std::ranges::copy(cdr::little_endian_header, data_);
  }
  Output(const Output&) = delete;

  /// Room for `size` bytes of numbers that are `width` wide, after zeroed padding.
  std::uint8_t* extend(std::size_t size, std::size_t width) {
    if (used_ + size + most_padding > capacity_) [[unlikely]]
      grow(size);
    std::memset(data_ + used_, 0, most_padding);
    const std::size_t position = used_ + borrowed_size_ - cdr::header_size;
    used_ += cdr::align(position, width) - position + size;
    return data_ + used_ - size;
  }

  template <class T>
  void number(T value) {
    cdr::store(extend(sizeof(T), sizeof(T)), value);
  }

  /// One that is cut here makes the message too large for the limit.
  void length(std::size_t size) { number(static_cast<std::uint32_t>(size)); }

  void borrow(nb::object array, std::size_t width) {
    extend(0, width);
    const Bytes bytes = bytes_of(array);
    borrowed_size_ += bytes.size();
    borrowed_.push_back({used_, bytes, std::move(array)});
  }

  Payload finish() {
    if (used_ + borrowed_size_ > limits_.message_bytes) cdr::throw_message_too_large(limits_);
    if (borrowed_.empty()) return {Bytes(data_, used_)};
    slices_.reserve(2 * borrowed_.size() + 1);
    std::size_t done = 0;
    for (const Borrowed& one : borrowed_) {
      if (one.offset != done) slices_.emplace_back(data_ + done, data_ + one.offset);
      slices_.push_back(one.bytes);
      done = one.offset;
    }
    if (used_ != done) slices_.emplace_back(data_ + done, data_ + used_);
    return {std::span<const Bytes>(slices_)};
  }

 private:
  static constexpr std::size_t most_padding = 8;

  struct Borrowed {
    std::size_t offset;  ///< In the buffer.
    Bytes bytes;
    nb::object array;
  };

  void grow(std::size_t size) {
    if (used_ + size > limits_.message_bytes) cdr::throw_message_too_large(limits_);
    capacity_ = std::max(4 * capacity_, used_ + size + small_.size());
    auto larger = std::make_unique_for_overwrite<std::uint8_t[]>(capacity_);
    std::memcpy(larger.get(), data_, used_);
    large_ = std::move(larger);
    data_ = large_.get();
  }

  const Limits& limits_;
  std::array<std::uint8_t, 896> small_;
  std::unique_ptr<std::uint8_t[]> large_;
  std::uint8_t* data_ = small_.data();
  std::size_t capacity_ = small_.size();
  std::size_t used_ = cdr::header_size;
  std::size_t borrowed_size_ = 0;
  std::vector<Borrowed> borrowed_;
  std::vector<Bytes> slices_;
};

void write_message(Output& out, const MessageClass& expected, nb::handle value,
                   const cdr::Place& place);

void write_string(Output& out, const Slot& slot, nb::handle value, const cdr::Place& place) {
  const std::string_view text = text_of(*slot.field, value, place);
  if (slot.kind == Kind::WString) {
    const std::u16string units = to_utf16(text);
    out.length(units.size());
    for (const char16_t unit : units) out.number(std::uint32_t{unit});
  } else {
    // Python ends the text with a zero too.
    out.length(text.size() + 1);
    cdr::copy_short(out.extend(text.size() + 1, 1), text.data(), text.size() + 1);
  }
}

[[gnu::always_inline]] inline void write_element(Output& out, const Slot& slot, nb::handle value,
                                                 const cdr::Place& place) {
  if (slot.nested_class != nullptr) return write_message(out, *slot.nested_class, value, place);
  if (slot.is_string()) return write_string(out, slot, value, place);
  cdr::with_number_type(slot.kind,
                        [&]<class T>(T) { out.number(number_of<T>(*slot.field, value, place)); });
}

void write_array(Output& out, const Slot& slot, nb::handle value, const cdr::Place& place) {
  nb::object array = checked_array(slot, value, place);
  const Bytes bytes = bytes_of(array);
  if (slot.is_sequence()) out.length(bytes.size() / slot.width);
  if (slot.kind == Kind::Bool) {
    for (const std::uint8_t byte : bytes) out.number(byte != 0);
  } else if (bytes.size() >= cdr::bulk_bytes) {
    out.borrow(std::move(array), slot.width);
  } else if (!bytes.empty()) {
    std::memcpy(out.extend(bytes.size(), slot.width), bytes.data(), bytes.size());
  }
}

void write_list(Output& out, const Slot& slot, nb::handle value, const cdr::Place& place) {
  const nb::object list = list_of(slot, value, place);
  const std::size_t size = nb::len(list);
  if (slot.is_sequence()) out.length(size);
  for (std::size_t i = 0; i < size; ++i)
    write_element(out, slot, element_of(list, i), place.element(i));
}

void write_message(Output& out, const MessageClass& expected, nb::handle value,
                   const cdr::Place& place) {
  const nb::object message = Py_TYPE(value.ptr()) == expected.python_type
                                 ? nb::borrow(value)
                                 : checked_message(expected, value, place);
  if (expected.slots.empty()) out.number(std::uint8_t{0});
  PyObject* const* next = values_of(message);
  for (const Slot& slot : expected.slots) {
    // Converting a value can run Python code, which might replace it.
    const nb::object held = nb::borrow(*next++);
    const cdr::Place field = place.field(slot.field->name);
    if (slot.arity == Arity::Single) {
      write_element(out, slot, held, field);
    } else if (slot.is_number()) {
      write_array(out, slot, held, field);
    } else {
      write_list(out, slot, held, field);
    }
  }
}

}  // namespace

struct Encoded::Storage : Output {
  using Output::Output;
};

Encoded::Encoded(nb::handle message_class, nb::handle message) {
  const MessageClass& expected = message_class_of(message_class);
  if (!has_layout(message, expected)) refuse_message(expected, message, {});
  storage_ = std::make_unique<Storage>(expected.plan.limits());
  write_message(*storage_, expected, message, expected.place());
  payload_ = storage_->finish();
}

Encoded::~Encoded() = default;

}  // namespace rozen::python
