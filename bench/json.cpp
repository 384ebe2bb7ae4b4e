// Times CDR to JSON for a type that is known only at run time, from the folder `interfaces`.

#include <string>

#include "operation.hpp"
#include "rozen/registry.hpp"
#include "rozen/text.hpp"

int main(int argc, char** argv) {
  return bench::run_operation(argc, argv, [](const auto& arguments, const bench::Buffer& bytes) {
    const rozen::Registry registry({.folders = {arguments.text("interfaces")}});
    const rozen::TextCodec codec(registry.get(arguments.text("type")));
    std::string json;
    bench::print_time(arguments, [&] {
      json.clear();
      codec.append_json(bytes, json);
    });
    return json;
  });
}
