// Times Fast-CDR on rozen's structs, with the calls that ROS's generated type support makes: a pass
// for the size, then an operator for each field and each container of numbers or strings. ROS
// compiles each message type's functions apart, so none is inlined into another here.

#include <fastcdr/Cdr.h>
#include <fastcdr/FastBuffer.h>
#include <fastcdr/config.h>

#include <stdexcept>
#include <type_traits>

#include "program.hpp"

namespace {

using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;
using rozen::GeneratedMessage;

template <class T>
concept Container = requires { typename T::value_type; } && !std::is_same_v<T, std::string>;
template <class T>
concept Sequence = Container<T> && requires(T elements) { elements.resize(0); };
template <class T>
concept OfMessages = Container<T> && GeneratedMessage<typename T::value_type>;

struct Size {
  std::size_t bytes = 0;

  void add(std::size_t width, std::size_t size) { bytes += Cdr::alignment(bytes, width) + size; }

  template <class T>
  void operator()(const T& value, const rozen::Bounds& /*bounds*/ = {}) {
    if constexpr (GeneratedMessage<T>) {
      bytes = after(value, bytes);
    } else if constexpr (std::is_arithmetic_v<T>) {
      add(sizeof(T), sizeof(T));
    } else if constexpr (!Container<T>) {
      add(4, 4 + value.size() + 1);
    } else {
      using Element = typename T::value_type;
      if constexpr (Sequence<T>) add(4, 4);
      if constexpr (std::is_arithmetic_v<Element>) {
        add(sizeof(Element), value.size() * sizeof(Element));
      } else {
        for (const Element& element : value) (*this)(element);
      }
    }
  }

  template <class T>
  [[gnu::noinline]] static std::size_t after(const T& message, std::size_t start) {
    Size size{start};
    rozen::Message<T>::fields(message, size);
    return size.bytes;
  }
};

struct Write {
  Cdr& cdr;

  template <class T>
  void operator()(const T& value, const rozen::Bounds& bounds = {}) {
    if constexpr (Sequence<T>) {
      if (bounds.elements != 0 && value.size() > bounds.elements)
        throw std::length_error(bounds.field);
    }
    if constexpr (GeneratedMessage<T>) {
      fields(value, cdr);
    } else if constexpr (OfMessages<T>) {
      if constexpr (Sequence<T>) cdr << static_cast<std::uint32_t>(value.size());
      for (const auto& element : value) fields(element, cdr);
    } else {
      cdr << value;
    }
  }

  template <class T>
  [[gnu::noinline]] static void fields(const T& message, Cdr& stream) {
    Write write{stream};
    rozen::Message<T>::fields(message, write);
  }
};

struct Read {
  Cdr& cdr;

  template <class T>
  void operator()(T& value, const rozen::Bounds& /*bounds*/ = {}) {
    if constexpr (GeneratedMessage<T>) {
      fields(value, cdr);
    } else if constexpr (OfMessages<T>) {
      if constexpr (Sequence<T>) value.resize(read<std::uint32_t>());
      for (auto& element : value) fields(element, cdr);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = read<std::uint8_t>() != 0;
    } else {
      cdr >> value;
    }
  }

  template <class T>
  T read() {
    T value{};
    cdr >> value;
    return value;
  }

  template <class T>
  [[gnu::noinline]] static void fields(T& message, Cdr& stream) {
    Read read{stream};
    rozen::Message<T>::fields(message, read);
  }
};

/// Classic CDR over `bytes`, set up as rmw_zenoh does.
struct Stream {
  FastBuffer buffer;
  Cdr cdr;

  explicit Stream(const bench::Buffer& bytes)
      : buffer(reinterpret_cast<char*>(const_cast<std::uint8_t*>(bytes.data())), bytes.size()),
#if FASTCDR_VERSION_MAJOR == 1
        cdr(buffer, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR) {
  }
  std::size_t length() const { return cdr.getSerializedDataLength(); }
#else
        cdr(buffer, Cdr::DEFAULT_ENDIAN, eprosima::fastcdr::CdrVersion::XCDRv1) {
    cdr.set_encoding_flag(eprosima::fastcdr::EncodingAlgorithmFlag::PLAIN_CDR);
  }
  std::size_t length() const { return cdr.get_serialized_data_length(); }
#endif
};

struct FastCdr {
  static void encode(const auto& message, bench::Buffer& bytes) {
    constexpr std::size_t header_size = 4;
    bytes.resize(header_size + Size::after(message, 0));
    Stream stream(bytes);
    stream.cdr.serialize_encapsulation();
    Write::fields(message, stream.cdr);
    bytes.resize(stream.length());
  }

  static void decode(const bench::Buffer& bytes, auto& message) {
    Stream stream(bytes);
    stream.cdr.read_encapsulation();
    Read::fields(message, stream.cdr);
  }
};

}  // namespace

int main(int argc, char** argv) { return bench::run_codec<FastCdr>(argc, argv); }
