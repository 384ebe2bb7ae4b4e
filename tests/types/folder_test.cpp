#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "types/fixtures.hpp"

namespace rozen {
namespace {

using Names = std::vector<std::string>;
using Folders = WithFiles;

std::string manifest(const std::string& name) {
  return "<?xml version=\"1.0\"?>\n<!-- <name>old</name> -->\n<package format=\"3\">\n  <name> " +
         name + " </name>\n</package>";
}

std::string first_field(const TypePtr& type) { return type ? type->fields.at(0).name : "no type"; }

TEST_F(Folders, ReadsASourceWorkspace) {
  write({{"src/repo/folder-name/package.xml", manifest("pkg")},
         {"src/repo/folder-name/msg/A.msg", "B b\nbare/C c\nstd_msgs/Header header"},
         {"src/repo/folder-name/routing/msg/B.msg", "int8 x"},
         {"src/repo/folder-name/msg/._A.msg", "junk"},
         {"src/bare/msg/C.msg", ""},
         {"src/ignored/COLCON_IGNORE", ""},
         {"src/ignored/hidden/msg/D.msg", ""},
         {"build/COLCON_IGNORE", ""},
         {"build/pkg/msg/A.msg", "int8 stale"}});
  std::filesystem::create_directory_symlink(path(), path("src/loop"));
  std::filesystem::create_directory_symlink("..", path("src/bare/msg/up"));
  mkfifo(path("src/bare/msg/Pipe.msg").c_str(), 0600);
  const Registry registry = registry_of({""});
  EXPECT_EQ(registry.names("pkg"), (Names{"pkg/msg/A", "pkg/msg/B"}));
  EXPECT_EQ(registry.names("bare"), Names{"bare/msg/C"});
  EXPECT_EQ(registry.names("hidden"), Names{});
  EXPECT_EQ(first_field(registry.get("pkg/A")), "b");
  EXPECT_EQ(warnings, Names{});
}

TEST_F(Folders, TakesTheLeastDeepCopyThatIsNotIgnored) {
  write({{"a/package.xml", manifest("pkg")},
         {"a/AMENT_IGNORE", ""},
         {"a/msg/A.msg", "int8 ignored"},
         {"b/other/package.xml", "<!--" + std::string(2033, ' ') + "--><name>pkg</name>"},
         {"b/other/msg/A.msg", "int8 wanted"},
         {"c/pkg/package.xml", manifest("renamed")},
         {"c/pkg/msg/A.msg", "int8 renamed"},
         {"d/deep/pkg/msg/A.msg", "int8 deeper"}});
  std::filesystem::create_directory_symlink(path("b/other"), path("c/link"));
  mkfifo(path("d/package.xml").c_str(), 0600);
  EXPECT_EQ(first_field(registry_of({""}).get("pkg/A")), "wanted");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"b/other comes before", "d/deep/pkg"}));
}

TEST_F(Folders, ALookupDoesNotListEveryPackage) {
  write({{"pkg/package.xml", manifest("pkg")},
         {"pkg/msg/A.msg", "std_msgs/Header header"},
         {"unrelated/package.xml", manifest("unrelated")}});
  const int events = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(events, path("unrelated").c_str(), IN_OPEN), 0);
  registry_of({""}).get("pkg/A");
  std::string opened(4096, '\0');
  // The one event is for package.xml, whose name is padded to 16 bytes.
  EXPECT_EQ(read(events, opened.data(), opened.size()), sizeof(inotify_event) + 16);
  close(events);
}

TEST_F(Folders, HumbleRefusesWchar) {
  write({{"pkg/msg/A.msg", "W nested"},
         {"pkg/msg/W.idl", "module pkg { module msg { struct W {\nwchar letter; }; }; };"}});
  const Registry humble = registry_of({""}, Distro::Humble);
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"W.idl:2: 'letter'", "Humble"},
                    [&] { humble.get("pkg/A"); }));
  const Registry jazzy = registry_of({""});
  EXPECT_EQ(jazzy.find("pkg/A", no_type_hash), nullptr);
  EXPECT_EQ(warnings.size(), 1);
  EXPECT_NE(humble.find("pkg/A", jazzy.get("pkg/A")->hash), nullptr);
}

TEST_F(Folders, ReadsAPackageOrItsMsgFolder) {
  write({{"pkg/msg/A.msg", "int8 x"}});
  for (const char* folder : {"pkg", "pkg/", "pkg/.", "pkg/msg", "pkg/msg/.."}) {
    EXPECT_EQ(registry_of({folder}).names("pkg"), Names{"pkg/msg/A"}) << folder;
  }
}

TEST_F(Folders, ReadsInstallPrefixes) {
  write(
      {{"install/COLCON_IGNORE", ""},
       {"install/pkg/share/ament_index/resource_index/packages/pkg", ""},
       {"install/pkg/share/pkg/msg/A.idl", "not read"},
       {"install/pkg/share/pkg/msg/A.msg", "int8 x"},
       {"install/pkg/share/pkg/msg/B.idl", "module pkg { module msg { struct B { long y; }; }; };"},
       {"install/pkg/share/pkg/srv/S.srv", "--- # reply\n"},
       {"install/pkg/share/pkg/srv/S_Request.msg", ""}});
  for (const char* folder :
       {"install", "install/pkg", "install/pkg/share", "install/pkg/share/pkg"}) {
    EXPECT_EQ(registry_of({folder}).names("pkg"),
              (Names{"pkg/msg/A", "pkg/msg/B", "pkg/srv/S", "pkg/srv/S_Event", "pkg/srv/S_Request",
                     "pkg/srv/S_Response"}));
  }
  EXPECT_EQ(warnings, Names{});
}

TEST_F(Folders, ABrokenFileIsOneWarningAndOnlyWhenItIsRead) {
  write({{"pkg/msg/Good.msg", "int8 x"},
         {"pkg/msg/Bad.msg", "int8 x\nint8 y 300"},
         {"pkg/msg/UsesBad.msg", "Bad bad"},
         {"pkg/msg/Wide.msg", std::string("\xFF\xFEi\0", 4)},
         {"pkg/srv/Late.srv", "int8 x\n---\nint8 x\nint8 x"},
         {"pkg/srv/Whole.srv", "int8 x"}});
  std::filesystem::create_symlink("nowhere", path("pkg/msg/Dangling.msg"));
  const Registry registry = registry_of({""});
  EXPECT_EQ(first_field(registry.get("pkg/Good")), "x");
  EXPECT_EQ(warnings, Names{});
  EXPECT_TRUE(
      fails(ErrorCode::BadDefinition, {"Bad.msg:2: "}, [&] { registry.get("pkg/UsesBad"); }));

  EXPECT_EQ(registry.names("pkg"), Names{"pkg/msg/Good"});
  EXPECT_EQ(registry.find("pkg/Bad", "RIHS01_0"), nullptr);
  ASSERT_EQ(warnings.size(), 5);
  EXPECT_TRUE(mentions(warnings[0], {path("pkg/msg/Bad.msg:2: "), "'y'", "300"}));
  EXPECT_TRUE(mentions(warnings[1], {"Dangling.msg", "No such file"}));
  EXPECT_TRUE(mentions(warnings[2], {"Wide.msg", "UTF-8"}));
  EXPECT_TRUE(mentions(warnings[3], {"Late.srv:4: ", "twice"}));
  EXPECT_TRUE(mentions(warnings[4], {"Whole.srv", "'---'"}));
}

TEST_F(Folders, SaysWhyAFolderGivesNothing) {
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {"absent", "not a folder"},
                    [&] { registry_of({"absent"}); }));
  write({{"flat/A.msg", ""},
         {"ws/pkg-main/msg/A.msg", ""},
         {"ws/pkg/msg/A copy.msg", ""},
         {"ws/pkg/msg/B.MSG", ""}});
  registry_of({"flat", "ws"}).names();
  ASSERT_EQ(warnings.size(), 4);
  EXPECT_TRUE(mentions(warnings[0], {"flat holds no package"}));
  EXPECT_TRUE(mentions(warnings[1], {"'pkg-main'", "package.xml"}));
  EXPECT_TRUE(mentions(warnings[2], {"A copy.msg"}));
  EXPECT_TRUE(mentions(warnings[3], {"B.MSG", ".msg"}));
}

TEST_F(Folders, RefusesALargeFile) {
  write({{"pkg/msg/A.msg", "int8 eleven"}});
  const auto get = [&](std::size_t limit) {
    return Registry({.folders = {path()}, .limits = {.definition_bytes = limit}}).get("pkg/A");
  };
  EXPECT_EQ(first_field(get(11)), "eleven");
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"A.msg", "10 bytes"}, [&] { get(10); }));
}

TEST_F(Folders, TheFirstWinsAndEveryLayoutIsFoundByItsHash) {
  write({{"one/pkg/msg/A.msg", "int8 one"},
         {"two/old/pkg/msg/A.msg", "dep/D old"},
         {"two/old/dep/msg/D.msg", "int8 old"},
         {"two/new/pkg/msg/A.msg", "dep/D renewed"},
         {"two/new/dep/msg/D.msg", "int8 renewed"},
         {"one/top/msg/Top.msg", "dep/D dep\nlifecycle_msgs/TransitionEvent event"},
         {"one/std_msgs/msg/String.msg", "int8 mine"}});
  const Registry all = registry_of({"one", "two"});
  EXPECT_EQ(first_field(all.get("pkg/A")), "one");
  EXPECT_EQ(first_field(all.get("std_msgs/String")), "mine");
  EXPECT_EQ(
      first_field(all.find("std_msgs/String", standard_registry().get("std_msgs/String")->hash)),
      "data");
  for (const char* folder : {"two/old", "two/new"}) {
    for (const TypePtr& type : {registry_of({folder}).get("pkg/A"),
                                registry_of({"one", folder}, Distro::Lyrical).get("top/Top")}) {
      const TypePtr found = all.find(type->name, type->hash);
      ASSERT_NE(found, nullptr) << folder << " " << type->name;
      EXPECT_EQ(found->hash, type->hash);
    }
  }
  EXPECT_EQ(all.find("pkg/A", parse("")->hash), nullptr);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"two packages dep", "two/new/dep", "two/old/dep"}));
}

TEST_F(Folders, AddedLayoutsAreFoundOnlyByHash) {
  Registry registry = registry_of({});
  const TypePtr type = parse("In a\n" + rule + "MSG: pkg/In\nint8 x");
  Registry(registry).add(type);
  EXPECT_EQ(registry.find("pkg/T", type->hash), type);
  EXPECT_EQ(registry.find("pkg/In", type->fields[0].nested->hash), type->fields[0].nested);
  EXPECT_EQ(registry.find("pkg/In", type->hash), nullptr);
  EXPECT_EQ(registry.find("pkg/T", no_type_hash), nullptr);
}

TEST_F(Folders, NamesFromTheNetworkReachNoOtherFile) {
  write({{"ws/pkg/msg/A.msg", ""}, {"outside/msg/A.msg", ""}});
  const Registry registry = registry_of({"ws"});
  for (const std::string& name :
       Names{"../outside/msg/A", "pkg/msg/../../../outside/msg/A", "../msg/A", "",
             path("outside/msg/A"), std::string("pkg/msg/A\0", 10),
             "pkg/msg/" + std::string(1 << 20, 'A')}) {
    EXPECT_EQ(registry.find(name, no_type_hash), nullptr);
  }
  EXPECT_NE(registry.find("pkg::msg::dds_::A_", no_type_hash), nullptr);
}

TEST_F(Folders, ThreadsShareOneType) {
  write({{"pkg/msg/A.msg", "visualization_msgs/MarkerArray markers"}});
  const Registry registry = registry_of({""});
  std::array<TypePtr, 4> types;
  {
    std::vector<std::jthread> threads;
    threads.reserve(types.size());
    for (TypePtr& type : types) threads.emplace_back([&] { type = registry.get("pkg/A"); });
  }
  for (const TypePtr& type : types) EXPECT_EQ(type, registry.get("pkg/A"));
}

/// An underlay whose Range and custom type show where they were read, and an overlay on it.
class Sourced : public WithFiles {
 protected:
  void source(const std::string& version, const char* ros_distro) {
    write({{"under/share/ament_index/marker", ""},
           {"under/share/sensor_msgs/msg/Range.msg", "int8 sourced"},
           {"over/share/pkg/msg/A.msg", "sensor_msgs/Range range"}});
    if (!version.empty()) {
      write({{"under/share/builtin_interfaces/package.xml",
              "<package><version>" + version + "</version></package>"}});
    }
    setenv("AMENT_PREFIX_PATH", (path("over") + "::" + path("gone") + ":" + path("under")).c_str(),
           1);
    setenv("ROS_DISTRO", ros_distro, 1);
  }
};

TEST_F(Sourced, ItsOwnDistroReadsItFirst) {
  source("2.0.4", "jazzy");
  EXPECT_EQ(first_field(registry_of({}).get("sensor_msgs/Range")), "sourced");
  EXPECT_EQ(warnings, Names{});
}

TEST_F(Sourced, AnotherDistroTakesOnlyWhatItLacks) {
  source("2.0.4", "jazzy");
  const Registry lyrical = registry_of({}, Distro::Lyrical);
  EXPECT_EQ(first_field(lyrical.get("pkg/A")->fields[0].nested), "header");
  const TypePtr sourced = registry_of({}).get("pkg/A");
  EXPECT_NE(lyrical.find("pkg/A", sourced->hash), nullptr);
  EXPECT_NE(registry_of({}, Distro::Humble).find("pkg/A", sourced->hash), nullptr);
}

TEST_F(Sourced, HumbleNeverReadsAnotherDistro) {
  // In the last, ROS_DISTRO only chooses rozen's distro.
  for (const auto& [version, ros_distro] :
       {std::pair{"", "jazzy"}, {"", ""}, {"1.6.0", "iron"}, {"2.0.4", "humble"}}) {
    source(version, ros_distro);
    for (const Distro distro : {Distro::Humble, Distro::Jazzy}) {
      EXPECT_EQ(first_field(registry_of({}, distro).find("sensor_msgs/Range", no_type_hash)),
                "header");
      EXPECT_EQ(registry_of({}, distro).find("pkg/A", no_type_hash), nullptr);
    }
    EXPECT_TRUE(fails(ErrorCode::UnknownType, {"not known to be Humble's", "--interfaces"},
                      [&] { registry_of({}, Distro::Humble).get("pkg/A"); }));
  }
}

TEST_F(Sourced, HumbleReadsHumble) {
  for (const auto& [version, ros_distro] : {std::pair{"", "humble"}, {"1.2.3", "jazzy"}}) {
    source(version, ros_distro);
    EXPECT_EQ(first_field(registry_of({}).find("sensor_msgs/Range", no_type_hash)), "sourced");
    EXPECT_EQ(first_field(registry_of({}, Distro::Humble).get("pkg/A")), "range");
  }
}

TEST_F(Sourced, HumbleReadsGivenFoldersUnlessTheyAreAnotherDistrosInstallation) {
  source("2.0.4", "jazzy");
  const TypePtr type = registry_of({"over", "under"}).find("pkg/A", no_type_hash);
  EXPECT_EQ(type->fields[0].nested->fields.back().name, "range");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], {"under is not read for Humble", "jazzy"}));
}

TEST_F(Sourced, HumbleReadsNoPackageOfAnotherDistroWhateverFolderLeadsToIt) {
  source("2.0.4", "jazzy");
  write({{"isolated/builtin_interfaces/share/builtin_interfaces/package.xml",
          "<package><version>2.0.4</version></package>"},
         {"isolated/sensor_msgs/share/sensor_msgs/msg/Range.msg", "int8 sourced"}});
  for (const char* folder : {"under/share", "under/share/sensor_msgs", "isolated", ""}) {
    warnings.clear();
    const Registry registry = registry_of({folder});
    EXPECT_EQ(first_field(registry.find("sensor_msgs/Range", no_type_hash)), "header") << folder;
    EXPECT_TRUE(mentions(warnings.at(0), {"sensor_msgs is not read for Humble", "jazzy"}));
    EXPECT_EQ(first_field(registry.get("sensor_msgs/Range")), "sourced");
  }
}

TEST_F(Sourced, RozensOwnPathComesFirstAndOptionsReplaceBoth) {
  source("2.0.4", "jazzy");
  write({{"mine/sensor_msgs/msg/Range.msg", "int8 mine"}, {"other/x/msg/X.msg", ""}});
  setenv("ROZEN_INTERFACE_PATH", path("mine").c_str(), 1);
  EXPECT_EQ(first_field(registry_of({}).get("pkg/A")->fields[0].nested), "mine");
  EXPECT_EQ(first_field(registry_of({"other"}).get("sensor_msgs/Range")), "header");
  EXPECT_EQ(first_field(standard_registry().get("sensor_msgs/Range")), "header");
}

}  // namespace
}  // namespace rozen
