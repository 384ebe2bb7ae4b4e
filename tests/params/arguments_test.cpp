#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "errors.hpp"
#include "params/printing.hpp"
#include "rozen/options.hpp"

namespace rozen {
namespace {

using Words = std::vector<const char*>;
using Strings = std::vector<std::string>;

Options parse(const Words& words) {
  return Options::from_args(static_cast<int>(words.size()), words.data());
}

TEST(Arguments, AreReadAmongTheProgramsOwn) {
  const Words words{"program",    "--mine",  "--connect",      "a",          "--domain=0x10",
                    "--ros-args", "-r",      "a:=b",           "--",         "--distro",
                    "humble",     "c:=/d",   "--interfaces=b", "x:=1",       "--",
                    "--ros-args", "--remap", "e:=f",           "--ros-args", "-e",
                    "/safe/room"};
  const Options options = parse(words);
  EXPECT_EQ(options.connect, Strings{"a"});
  EXPECT_EQ(options.domain, 16U);
  EXPECT_EQ(options.distro, Distro::Humble);
  EXPECT_EQ(options.interfaces, Strings{"b"});
  EXPECT_EQ(options.arguments.remaps,
            (std::vector<RemapRule>{{"a", "b"}, {"c", "/d"}, {"e", "f"}}));
  EXPECT_EQ(options.arguments.enclave, "/safe/room");
  EXPECT_EQ(remaining_arguments(static_cast<int>(words.size()), words.data()),
            (Strings{"program", "--mine", "x:=1", "--"}));
}

TEST(Arguments, SetParameters) {
  const auto given =
      RosArguments::parse({"-p", "a.b:=1", "--param", "cam:url:=http://x:=y", "-p", "a.b:=[1.5]"})
          .parameters;
  EXPECT_EQ(values_for("/cam", given),
            (std::vector<Parameter>{{"a.b", std::vector{1.5}}, {"url", "http://x:=y"}}));
  EXPECT_EQ(values_for("/other", given).size(), 1);
}

TEST(Arguments, SetUpLogs) {
  const auto arguments = RosArguments::parse(
      {"--log-level", "WARN", "--log-level", "a.b:=Debug", "--log-level", "c:=fatal", "--log-level",
       "c:=unset", "--disable-rosout-logs", "--disable-stdout-logs", "--enable-stdout-logs",
       "--disable-external-lib-logs", "--log-file-name", "x", "--log-config-file", "y"});
  EXPECT_EQ(arguments.log_level, LogLevel::Warn);
  EXPECT_EQ(arguments.logger_levels, (std::map<std::string, LogLevel>{{"a.b", LogLevel::Debug}}));
  EXPECT_EQ(arguments.rosout_logs, false);
  EXPECT_EQ(arguments.stdout_logs, true);
}

TEST(Arguments, ThatAreWrongAreNamed) {
  const std::vector<std::pair<Words, Strings>> cases{
      {{"--connect"}, {"--connect", "needs a value"}},
      {{"--ros-args", "--frob"}, {"--frob", "unknown"}},
      {{"--ros-args", "--connect", "a"}, {"--connect", "with --"}},
      {{"--ros-args", "a:=b"}, {"a:=b", "-r"}},
      {{"--ros-args", "-r"}, {"-r", "needs a value"}},
      {{"--ros-args", "--params-file"}, {"--params-file", "needs a value"}},
      {{"--ros-args", "-r", "a=b"}, {"a=b", "FROM:=TO"}},
      {{"--ros-args", "-p", "a:="}, {"a:=", "missing"}},
      {{"--ros-args", "-p", ":=1"}, {"name"}},
      {{"--ros-args", "-p", "a:=[1, x]"}, {"a:=[1, x]", "one type"}},
      {{"--ros-args", "-e", "room"}, {"room", "'/'"}},
      {{"--ros-args", "--log-level", "loud"}, {"loud", "debug"}},
  };
  for (const auto& [words, parts] : cases) {
    EXPECT_TRUE(fails(ErrorCode::InvalidArgument, parts, [&all = words] { parse(all); }));
  }
}

TEST(Arguments, TakeOtherLimitsForAFile) {
  const std::string path = testing::TempDir() + "limits_" + std::to_string(getpid()) + ".yaml";
  std::ofstream(path) << "/**: {ros__parameters: {gain: 1}}";
  const Words words{"--ros-args", "--params-file", path.c_str()};
  EXPECT_EQ(parse(words).arguments.parameters.size(), 1U);
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {path},
                    [&] { Options::from_args(3, words.data(), {.bytes = 10}); }));
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace rozen
