// `action server` serves /fibonacci, and `action client` sends it a goal.

#include "fibonacci.h"

int main(int argc, char** argv) {
  const bool is_server = argc > 1 && strcmp(argv[1], "server") == 0;
  const program self =
      start(argc, argv, is_server ? "fibonacci_action_server" : "fibonacci_action_client",
            "example_interfaces/action/Fibonacci");
  is_server ? serve_fibonacci(self) : ask_for_sequence(self, 10);
}
