#include "values.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "wire/qos.hpp"

namespace rozen::python {
namespace {

template <class Value>
using Names = std::initializer_list<std::pair<std::string_view, Value>>;

const Names<Reliability> reliabilities{{"reliable", Reliability::Reliable},
                                       {"best_effort", Reliability::BestEffort},
                                       {"best_available", Reliability::BestAvailable}};
const Names<Durability> durabilities{{"volatile", Durability::Volatile},
                                     {"transient_local", Durability::TransientLocal},
                                     {"best_available", Durability::BestAvailable}};
const Names<Liveliness> livelinesses{{"automatic", Liveliness::Automatic},
                                     {"manual_by_topic", Liveliness::ManualByTopic},
                                     {"best_available", Liveliness::BestAvailable}};

template <class Value>
Value named(const Names<Value>& names, std::string_view what, std::string_view wanted) {
  std::string choices;
  for (const auto& [name, value] : names) {
    if (name == wanted) return value;
    choices += formatted("{}'{}'", choices.empty() ? "" : ", ", name);
  }
  fail(ErrorCode::InvalidArgument, "{} must be one of {}, not '{}'", what, choices, wanted);
}

template <class Value>
std::string_view name_in(const Names<Value>& names, Value value) {
  return std::ranges::find(names, value, &Names<Value>::value_type::second)->first;
}

}  // namespace

nb::object to_python(const Qos& qos) {
  const auto seconds = [](Duration time) {
    return wire::is_finite(time) ? Seconds(to_seconds(time)) : std::nullopt;
  };
  return record("Qos", qos.history == History::KeepAll ? std::nullopt : std::optional(qos.depth),
                name_in(reliabilities, qos.reliability), name_in(durabilities, qos.durability),
                seconds(qos.deadline), seconds(qos.lifespan), name_in(livelinesses, qos.liveliness),
                seconds(qos.lease));
}

nb::list texts(const std::vector<std::string>& all) {
  nb::list list;
  for (const std::string& one : all) list.append(text(one));
  return list;
}

nb::bytes bytes_of(const std::array<std::uint8_t, 16>& id) {
  return nb::bytes(id.data(), id.size());
}
std::int64_t nanoseconds_of(Time time) { return time.time_since_epoch().count(); }
Time time_of(std::int64_t nanoseconds) { return Time(Duration(nanoseconds)); }

Qos qos_of(nb::handle qos) {
  const auto word = [&](const auto& names, const char* field) {
    return named(names, field, nb::cast<std::string>(qos.attr(field)));
  };
  const auto time = [&](const char* field) {
    return duration_of(nb::cast<Seconds>(qos.attr(field)));
  };
  const auto depth = nb::cast<std::optional<std::size_t>>(qos.attr("depth"));
  return {depth ? History::KeepLast : History::KeepAll,
          depth.value_or(0),
          word(reliabilities, "reliability"),
          word(durabilities, "durability"),
          time("deadline"),
          time("lifespan"),
          word(livelinesses, "liveliness"),
          time("lease")};
}

BufferGroup buffer_group_of(std::string_view name) {
  return named<BufferGroup>(
      {{"auto", BufferGroup::Auto}, {"cpu", BufferGroup::Cpu}, {"off", BufferGroup::Off}},
      "buffer_group", name);
}

nb::object to_python(const Entity& entity) {
  constexpr std::array kinds{"node", "publisher", "subscription", "service", "client"};
  return record("Entity", kinds.at(static_cast<std::size_t>(entity.kind)), text(entity.node()),
                text(entity.name), text(entity.type), text(entity.hash), to_python(entity.qos),
                bytes_of(entity.gid));
}

nb::object to_python(const MessageInfo& info) {
  return record("MessageInfo", bytes_of(info.publisher), info.sequence,
                nanoseconds_of(info.source_time), nanoseconds_of(info.receive_time));
}

nb::object to_python(const SubscriptionStatistics& statistics) {
  return record("Statistics", statistics.received, statistics.dropped, statistics.lost,
                statistics.expired, statistics.malformed);
}

EventCallback event_callback(nb::handle callback) {
  if (callback.is_none()) return {};
  return [callback = Kept(callback)](const Event& event) {
    constexpr std::array kinds{"matched",      "incompatible_type", "incompatible_qos",
                               "message_lost", "deadline_missed",   "liveliness"};
    const Locked locked;
    callback.run(record("Event", kinds.at(static_cast<std::size_t>(event.kind)), event.count,
                        event.change, text(event.detail)));
  };
}

nb::object message_of(nb::handle message_class, const Payload& payload) {
  if (!message_class.is_none()) return decode(message_class, payload);
  nb::object bytes =
      nb::steal(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(payload.size())));
  if (!bytes.is_valid()) throw nb::python_error();
  payload.copy_to(reinterpret_cast<std::uint8_t*>(PyBytes_AS_STRING(bytes.ptr())));
  return bytes;
}

}  // namespace rozen::python
