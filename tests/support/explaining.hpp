#pragma once

#include "actors/simulation/forecast.hpp"
#include "core/explain/json_output.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {

/// A plane, and what `oncue explain` says of its Jobs.
class Explaining : public PlaneTest {
 public:
  ClusterView view() const {
    ClusterView seen{environment.configuration};
    for (const auto kind : ClusterView::kinds()) {
      for (const auto& [key, stored] : database->table(kind)) seen.observe({stored->object});
    }
    return seen;
  }

  Explanation explanation_of(const std::string& job) const {
    return explain_and_forecast(view(), workload_of(job)->metadata.key(), system.now());
  }

  std::string words_on(const std::string& job, const Viewer& viewer = {}) const {
    const auto seen = view();
    std::string text;
    for (const auto& [heading, lines] : in_words(explanation_of(job), Naming(seen, viewer), system.now()))
      text += fmt::format("{}\n{}\n", heading, fmt::join(lines, "\n"));
    return text;
  }

  Summary summary_on(const std::string& job) const {
    return summary_of(explanation_of(job), Naming(view()), system.now());
  }

  void submit(const std::string& name, const std::string& queue, int cores, const std::string& more = "{}") {
    create("Job", name, cpu_job(queue, cores, more));
    wait(Seconds(1));
  }

  /// The flavor "standard" gets a Topology, and these Nodes of the rack "a".
  void create_rack(const std::vector<std::string>& nodes, int cores) {
    create("Topology", "racks", racks_and_hosts());
    must(client->patch("ResourceFlavor", "standard", placed_flavor()));
    for (const auto& name : nodes) create("Node", name, node_in("a", name, cores));
  }
};

}  // namespace oncue::test
