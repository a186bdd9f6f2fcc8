#pragma once

#include "actors/observer/inquiry_queue.hpp"
#include "core/explain/explanation.hpp"
#include "core/explain/job_list.hpp"
#include "core/schema/json.hpp"
#include "core/schema/request_target.hpp"

// The answers that take long, for the visibility API and the dashboard alike. Each function returns the work
// for another thread, which has a copy of the observer's view. They throw BadInput.
namespace oncue {

/// What needs the simulator or the reader of manifests, which the observer does not link.
struct Explainer {
  std::function<Explanation(const ClusterView&, const Key&, Time)> explain;
  std::function<bool(const ClusterView&, std::vector<JobRow>&, Time)> forecast_starts;
  /// Adds a list of jobs that are not submitted to the view, with the namespace as their default, and returns
  /// their Workloads' keys. It adds each problem to the last argument, with the `index` of its job.
  std::function<std::vector<Key>(const Json& jobs, const std::string&, ClusterView&, Time, Json& problems)>
      suppose;
};

struct Question {
  RequestTarget target;
  Viewer viewer;
  /// From the path, or else from the parameter `namespace`.
  std::string namespace_name;
  /// The fields that each answer begins with.
  Json envelope = Json::object();
  Ref<ClusterView> view;
  Time now;
};

/// Of the object with that name, and the kind in the parameter `kind`.
Inquiry::Work explanation_of(Question question, const std::string& name, const History& history,
                             const Explainer& explainer);
/// Of the jobs in the body's `items`.
Inquiry::Work explanations_of(Question question, std::string body, const Explainer& explainer);
/// With the parameter `start`, it forecasts when those that wait will start.
Inquiry::Work job_summary(Question question, const Explainer& explainer);
Inquiry::Work queue_summary(Question question);
Inquiry::Work rack_summary(Question question);
Inquiry::Work promise_summary(Question question);

}  // namespace oncue
