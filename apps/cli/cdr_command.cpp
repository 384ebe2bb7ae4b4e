#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "commands.hpp"
#include "endpoint/settings.hpp"
#include "output.hpp"
#include "rozen/text.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string type;
  std::string value;
};

std::string read_stdin(std::size_t limit) {
  std::string input;
  std::array<char, 1 << 16> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), stdin)) {
    if (input.size() + size > limit) {
      fail(ErrorCode::LimitExceeded, "stdin is over the message limit of {} bytes", limit);
    }
    input.append(block.data(), size);
  }
  if (std::ferror(stdin) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot read stdin");
  return input;
}

TextCodec codec_for(const Arguments& arguments, const Options& options) {
  return TextCodec(Registry(endpoint::registry_options_of(options)).get(arguments.type),
                   options.limits);
}

Exit decode(const Arguments& arguments, const Common& common) {
  const TextCodec codec = codec_for(arguments, common.options);
  const std::string input = read_stdin(common.options.limits.message_bytes);
  print(codec.to_json(Bytes(reinterpret_cast<const std::uint8_t*>(input.data()), input.size())) +
        "\n");
  return Exit::Done;
}

Exit encode(const Arguments& arguments, const Common& common) {
  const TextCodec codec = codec_for(arguments, common.options);
  const auto payload = codec.encode(
      arguments.value == "-" ? read_stdin(common.options.limits.message_bytes) : arguments.value);
  if (common.json) {
    print_line(json_string(to_hex(payload)));
  } else if (isatty(STDOUT_FILENO) != 0) {
    print_line(to_hex(payload));
  } else {
    print({reinterpret_cast<const char*>(payload.data()), payload.size()});
  }
  return Exit::Done;
}

}  // namespace

void declare_cdr(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  Command cdr = root.verb("cdr", "Turn payloads into JSON and back, with no network");
  cdr.verb("decode", "Read a payload on stdin, and print it as JSON")
      .required("type", &arguments->type, "Such as std_msgs/msg/String")
      .example("rozen cdr decode sensor_msgs/msg/Imu < payload.bin")
      .runs([arguments](const Common& common) { return decode(*arguments, common); });
  cdr.verb("encode", "Write a payload to stdout; in hex to a terminal, or with --json")
      .required("type", &arguments->type, "Such as std_msgs/msg/String")
      .required("value", &arguments->value, "YAML or JSON; - reads it from stdin")
      .example("rozen cdr encode std_msgs/msg/String '{data: hello}' > payload.bin")
      .runs([arguments](const Common& common) { return encode(*arguments, common); });
}

}  // namespace rozen::cli
