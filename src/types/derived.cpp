#include "types/declaration.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

class Deriver {
 public:
  Deriver(std::string_view origin, Declarations& declarations)
      : origin_(origin), declarations_(declarations) {}

  void service(const std::string& name) {
    add(name + "_Event",
        {nested("info", "service_msgs/msg/ServiceEventInfo"),
         at_most_one("request", name + "_Request"), at_most_one("response", name + "_Response")});
    add(name,
        {nested("request_message", name + "_Request"),
         nested("response_message", name + "_Response"), nested("event_message", name + "_Event")});
  }

  void action(const std::string& name) {
    const DeclaredField goal_id = nested("goal_id", "unique_identifier_msgs/msg/UUID");
    const DeclaredField goal = nested("goal", name + "_Goal");
    const DeclaredField result = nested("result", name + "_Result");
    const DeclaredField feedback = nested("feedback", name + "_Feedback");
    add(name + "_SendGoal_Request", {goal_id, goal});
    add(name + "_SendGoal_Response", {{.field = {.name = "accepted", .kind = Kind::Bool}},
                                      nested("stamp", "builtin_interfaces/msg/Time")});
    service(name + "_SendGoal");
    add(name + "_GetResult_Request", {goal_id});
    add(name + "_GetResult_Response", {{.field = {.name = "status", .kind = Kind::Int8}}, result});
    service(name + "_GetResult");
    add(name + "_FeedbackMessage", {goal_id, feedback});
    add(name, {goal, result, feedback, nested("send_goal_service", name + "_SendGoal"),
               nested("get_result_service", name + "_GetResult"),
               nested("feedback_message", name + "_FeedbackMessage")});
  }

 private:
  DeclaredField nested(std::string name, std::string type) const {
    return {{.name = std::move(name), .kind = Kind::Nested}, std::move(type), origin_, true};
  }

  DeclaredField at_most_one(std::string name, std::string type) const {
    DeclaredField declared = nested(std::move(name), std::move(type));
    declared.field.arity = Arity::BoundedSequence;
    declared.field.capacity = 1;
    return declared;
  }

  void add(std::string name, std::vector<DeclaredField> fields) {
    declarations_.push_back({.name = std::move(name), .fields = std::move(fields)});
  }

  std::string origin_;
  Declarations& declarations_;
};

}  // namespace

std::vector<std::string_view> part_suffixes(std::string_view category) {
  if (category == "srv") return {"_Request", "_Response"};
  if (category == "action") return {"_Goal", "_Result", "_Feedback"};
  return {""};
}

void derive_types(std::string_view interface, std::string_view origin, Declarations& declarations) {
  const std::string_view category = parts_of(interface).category;
  Deriver deriver(origin, declarations);
  if (category == "srv") deriver.service(std::string(interface));
  if (category == "action") deriver.action(std::string(interface));
}

}  // namespace rozen
