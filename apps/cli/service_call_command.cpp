#include <memory>

#include "inspect/python_text.hpp"
#include "inspect/text_client.hpp"
#include "output.hpp"
#include "service_request.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments : Request {
  std::optional<double> rate;
};

Exit call(Arguments& arguments, const Common& common) {
  if (arguments.rate.value_or(1) < 1e-6) fail(ErrorCode::InvalidArgument, "--rate must be above 0");
  arguments.complete(common.options.limits);
  inspect::Inspector inspector(common.options);
  const Interrupt interrupt(inspector);
  arguments.await_server(inspector);
  inspect::TextClient client(inspector, arguments.name, arguments.type,
                             ClientOptions().discovery_timeout);
  const auto as_python = [&](const TextCodec& codec, const Payload& payload) {
    return inspect::to_python(DynamicMessage(codec.type(), payload, inspector.limits())) + '\n';
  };

  do {
    const SteadyTime next = deadline_after(duration_of(1 / arguments.rate.value_or(1)));
    // Each time, so that `now` is.
    const Payload request = client.request.encode(arguments.values);
    if (!common.json)
      try_print_line("requester: making request: " + as_python(client.request, request));
    const auto response = client.call(request, duration_of(arguments.timeout.value_or(30)));
    if (!response && arguments.rate) break;
    if (!response) {
      fail(ErrorCode::Closed, "interrupted before {} answered: it may still carry the request out",
           client.name);
    }
    print_line(common.json ? client.response.to_json(*response)
                           : "response:\n" + as_python(client.response, *response));
    if (arguments.rate) inspector.spin_for(std::max(next - SteadyClock::now(), Duration::zero()));
  } while (arguments.rate && !interrupt.happened());
  return Exit::Done;
}

}  // namespace

void declare_service_call(Command& service) {
  auto arguments = std::make_shared<Arguments>();
  Command command = service.verb("call", "Call a service");
  arguments->declare(command, inspect::NameKind::Service);
  command.argument("-r,--rate", &arguments->rate, "Repeat the call this many times a second")
      .argument("--timeout", &arguments->timeout,
                "Seconds to wait for a server [10 with a type, else 0], and for its reply [30]")
      .example("rozen service call /set_charging '{data: true}'")
      .runs([arguments](const Common& common) { return call(*arguments, common); });
}

}  // namespace rozen::cli
