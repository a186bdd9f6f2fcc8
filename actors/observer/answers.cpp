#include "actors/observer/answers.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/json_output.hpp"
#include "core/explain/listings_json.hpp"
#include "core/explain/supposed_jobs.hpp"
#include "core/explain/unqueued.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_jobs_supposed = 1000;

HttpResponse enveloped(const Question& question, Json answer) {
  answer.update(question.envelope);
  answer["time"] = format_time(question.now);
  return {.body = to_text(answer)};
}

/// `details.group` tells a client that this comes from oncue, and not from an API server that lacks the API.
HttpResponse refusal(int code, const char* reason, const std::string& message) {
  auto response = failure(code, reason, message);
  auto status = parse_stored(response.body);
  status["details"] = {{"group", oncue_visibility().group}};
  response.body = to_text(status);
  return response;
}

ClusterView cancellable(const Question& question, const Inquiry::Checkpoint& checkpoint) {
  auto view = *question.view;
  view.checkpoint = checkpoint;
  return view;
}

bool is_queue_name(const ClusterView& view, const Viewer& viewer, const std::string& name) {
  const auto is_local = [&](const auto& entry) {
    return entry.first.name == name && viewer.sees(entry.first.namespace_);
  };
  const auto is_in_tree = [&](const OverviewRow& row) {
    return row.subject.key.name == name && viewer.uses(row.subject, view.catalog);
  };
  return std::ranges::any_of(view.catalog.local_queues, is_local) ||
         std::ranges::any_of(overview_of(view.catalog), is_in_tree);
}

void require_namespace(const Question& question) {
  if (question.namespace_name.empty()) throw BadInput("name a namespace");
}

}  // namespace

Inquiry::Work explanation_of(Question question, const std::string& name, const History& history,
                             const Explainer& explainer) {
  require_namespace(question);
  const Key key{question.namespace_name, name};
  const auto kind = question.target.query.contains("kind") ? question.target.parameter("kind") : "Workload";
  const bool is_shown = question.viewer.sees(key.namespace_);
  auto target = is_shown ? find_target(*question.view, kind, key) : std::nullopt;
  auto job = is_shown && means_kind(kind, Job::kind) ? value_of(question.view->jobs, key) : nullptr;
  auto past = target ? history.of(*question.view->workloads.at(target->workload).workload)
                     : std::vector<HistoryEntry>{};
  return [=, &explainer, question = std::move(question)](const Inquiry::Checkpoint& checkpoint) {
    if (const auto unqueued = is_shown && !target ? why_unqueued(*question.view, kind, key) : std::nullopt)
      return enveloped(question, as_json(*unqueued));
    if (!target && !job)
      return refusal(404, "NotFound", fmt::format("{:.100} {:.400} leads to no Workload", kind, key.text()));
    auto view = cancellable(question, checkpoint);
    Key workload;
    try {
      workload = target ? target->workload : add_job(job, view);
    } catch (const BadInput& error) {
      return refusal(422, "Invalid", error.what());
    }
    auto explanation = explainer.explain(view, workload, question.now);
    explanation.target = target;
    for (const auto& entry : explanation.eviction ? past : std::vector<HistoryEntry>{})
      explanation.eviction->learn_time(entry.notice.reason, entry.time);
    const Naming naming(view, question.viewer);
    auto answer = as_json(explanation, naming, question.now);
    answer["history"] = as_json(past, naming);
    return enveloped(question, std::move(answer));
  };
}

Inquiry::Work explanations_of(Question question, std::string body, const Explainer& explainer) {
  require_namespace(question);
  return [&explainer, question = std::move(question),
          body = std::move(body)](const Inquiry::Checkpoint& checkpoint) {
    const auto jobs = member(parse_json(body), "items");
    if (!jobs.is_array()) throw BadInput("the body must have a list of jobs as its `items`");
    if (jobs.size() > most_jobs_supposed)
      throw BadInput(fmt::format("ask about at most {} jobs at once", most_jobs_supposed));
    for (const auto& job : jobs) {
      if (const auto home = key_in(job).namespace_; !home.empty() && !question.viewer.sees(home))
        return failure(403, "Forbidden", fmt::format("a job is in namespace {:.100}; ask there", home));
    }
    auto view = cancellable(question, checkpoint);
    auto problems = Json::array();
    const auto keys = explainer.suppose(jobs, question.namespace_name, view, question.now, problems);
    const Naming naming(view, question.viewer);
    const auto explained = [&](const Key& key) {
      auto explanation = explainer.explain(view, key, question.now);
      explanation.is_supposed = true;
      return as_json(explanation, naming, question.now);
    };
    return enveloped(question, {{"items", each_of(keys, explained)}, {"problems", problems}});
  };
}

Inquiry::Work job_summary(Question question, const Explainer& explainer) {
  const auto& target = question.target;
  const JobQuery query{.namespace_name = question.namespace_name,
                       .queue = target.parameter("queue"),
                       .user = target.parameter("user"),
                       .search = target.parameter("search"),
                       .phases = parse_phases(target.parameter("state")),
                       .is_for_strays = target.flag("strays"),
                       .order = parse_order(target.parameter("sort")),
                       .descends = target.flag("descending")};
  const bool forecasts = target.flag("start");
  const auto limit = target.number("limit");
  const auto wanted_offset = target.number("offset").value_or(0);
  return [=, &explainer, question = std::move(question)](const Inquiry::Checkpoint& checkpoint) {
    auto rows = list_jobs(*question.view, question.viewer, query);
    const auto total = rows.size();
    // A page past the end, as after jobs have finished, is the last page.
    const auto size = std::min<std::size_t>(limit.value_or(total), total);
    const auto offset = total == 0 ? 0 : std::min<std::size_t>(wanted_offset, (total - 1) / size * size);
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(offset));
    rows.resize(std::min(size, rows.size()));
    const bool is_whole =
        !forecasts || explainer.forecast_starts(cancellable(question, checkpoint), rows, question.now);
    return enveloped(question, {{"total", total},
                                {"offset", offset},
                                {"knowsQueue", total > 0 || query.queue.empty() ||
                                                   is_queue_name(*question.view, question.viewer, query.queue)},
                                {"forecastCutShort", !is_whole},
                                {"items", as_json(rows, Naming(*question.view, question.viewer))}});
  };
}

Inquiry::Work queue_summary(Question question) {
  if (!question.namespace_name.empty() && question.viewer.sees(question.namespace_name))
    question.viewer.namespaces = {question.namespace_name};
  return [question = std::move(question)](const Inquiry::Checkpoint&) {
    return enveloped(question, queues_summary(*question.view, question.viewer));
  };
}

Inquiry::Work rack_summary(Question question) {
  return [question = std::move(question)](const Inquiry::Checkpoint&) {
    const Naming naming(*question.view, question.viewer);
    return enveloped(question, {{"items", as_json(racks_of(naming.view, naming.viewer), naming)}});
  };
}

Inquiry::Work promise_summary(Question question) {
  return [question = std::move(question)](const Inquiry::Checkpoint&) {
    const Naming naming(*question.view, question.viewer);
    return enveloped(question, {{"items", as_json(timeline_of(naming.view, naming.viewer), naming)}});
  };
}

}  // namespace oncue
