// `service server` serves /add_two_ints, and `service client` asks it for 2 + 3.

#include "add_two_ints.h"

int main(int argc, char** argv) {
  const bool is_server = argc > 1 && strcmp(argv[1], "server") == 0;
  const program self = start(argc, argv, is_server ? "add_two_ints_server" : "add_two_ints_client",
                             "example_interfaces/srv/AddTwoInts");
  if (is_server) {
    serve_sums(self);
  } else {
    printf("Result of add_two_ints: %lld\n", ask_for_sum(self, 2, 3));
  }
  finish(self);
}
