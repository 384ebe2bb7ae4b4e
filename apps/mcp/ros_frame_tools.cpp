#include "inspect/as_json.hpp"
#include "inspect/frame_survey.hpp"
#include "mcp/ros_tools.hpp"
#include "support/report.hpp"

namespace rozen::mcp {
namespace {

Json tree(Call& call, inspect::FrameSurvey& survey) {
  spin_with_progress(call, {}, duration_of(call, "duration"));
  survey.listen(duration_of(call, "duration"));
  survey.require_frames();
  Page page(call);
  const auto listed = [&](const auto& all) {
    Json list = Json::array();
    for (const auto& one : all) {
      if (const std::string json = to_json(one); page.admits(json.size()))
        list.push_back(parse_json(json));
    }
    return list;
  };
  return page.finish(
      {{"findings", listed(survey.findings())}, {"frames", listed(survey.frames())}});
}

Json transform(Call& call, const inspect::FrameSurvey& survey) {
  const auto target = call.get<std::string>("target");
  const auto source = call.get<std::string>("source");
  const auto is_known = [&] { return survey.buffer().can_transform(target, source); };
  if (!is_known() && !spin_with_progress(call, is_known, duration_of(call, "timeout")))
    survey.require_frames();
  const tf::TransformStamped found = survey.buffer().lookup(target, source);
  const auto& [shift, turn] = found.transform;
  const auto [roll, pitch, yaw] = tf::to_rpy(turn);
  const std::optional<Duration> age = survey.age_of(found);
  Json result{{"target", found.header.frame_id},
              {"source", found.child_frame_id},
              {"translation", {{"x", shift.x}, {"y", shift.y}, {"z", shift.z}}},
              {"rotation", {{"x", turn.x}, {"y", turn.y}, {"z", turn.z}, {"w", turn.w}}},
              {"rpy", {{"roll", roll}, {"pitch", pitch}, {"yaw", yaw}}},
              {"static", !age},
              {"age_s", age ? Json(to_seconds(*age)) : Json()}};
  if (const std::string stale = survey.staleness_of(found); !stale.empty()) result["stale"] = stale;
  return result;
}

Result frames(Call& call) {
  if (call.has("target") != call.has("source"))
    fail(ErrorCode::InvalidArgument,
         "give both 'target' and 'source', or neither for the whole tree");
  inspect::FrameSurvey survey(call.inspector(), call.get<std::string>("namespace"));
  return call.has("target") ? transform(call, survey) : tree(call, survey);
}

}  // namespace

void add_frame_tools(Tools& tools) {
  tools.push_back(
      {.name = "ros_frames",
       .title = "Coordinate frames",
       .description =
           "The tf tree, with each link's publishers, rate and age, and its faults. With "
           "`target` and `source`: where `source` is in `target` now, in metres and radians.",
       .arguments =
           {Argument("target", Argument::String, "The frame to measure in, such as map"),
            Argument("source", Argument::String, "The frame to locate, such as base_link"),
            Argument("namespace", Argument::String, "That of tf and tf_static").fallback("/"),
            seconds("duration", "Seconds to listen for the tree", 1),
            seconds("timeout", "Seconds to wait for a transform", 3), Page::offset_argument()},
       .run = frames});
}

}  // namespace rozen::mcp
