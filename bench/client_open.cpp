// The least that a tool with no connection does: opens a plain zenoh-c client to the router that
// its argument names, and prints the nanoseconds that took.

#include <zenoh.h>

#include <chrono>
#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::string settings =
      R"({mode: "client", scouting: {multicast: {enabled: false}}, connect: {endpoints: [")" +
      std::string(argv[1]) + R"("]}})";
  const auto start = std::chrono::steady_clock::now();
  z_owned_config_t config;
  z_owned_session_t session;
  if (zc_config_from_str(&config, settings.c_str()) != Z_OK ||
      z_open(&session, z_move(config), nullptr) != Z_OK) {
    return 1;
  }
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.0f\n", taken.count());
  std::fflush(stdout);
  z_drop(z_move(session));
}
