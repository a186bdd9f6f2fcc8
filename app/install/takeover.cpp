#include "app/install/takeover.hpp"

#include <fmt/core.h>

#include "app/install/deployment.hpp"
#include "app/install/preflight.hpp"
#include "core/common/lookup.hpp"
#include "core/sharding/assignments_record.hpp"

namespace oncue {
namespace {

/// Long enough for a running Kueue to catch up with an edit of a job.
constexpr Seconds between_checks{10};
constexpr Duration between_polls{500};

std::vector<std::string> as_lines(const std::vector<Unsupported>& objects) {
  std::vector<std::string> lines;
  lines.reserve(objects.size());
  for (const auto& each : objects) lines.push_back(each.subject + ": " + each.why);
  return lines;
}

}  // namespace

Takeover::State Takeover::advance() {
  if (state_ == State::Cleared || Clock::now() < next_step_) return state_;
  Duration pause = found_.file.cluster.leader_election.retry_period;
  try {
    state_ = next_state();
    problem_.clear();
    pause = state_ == State::AwaitingKueue || state_ == State::Checked ? between_polls : between_checks;
  } catch (const BadInput& error) {
    if (std::exchange(problem_, error.what()) != problem_) editor_.log().warn("{}", problem_);
  }
  next_step_ = Clock::now() + pause;
  return state_;
}

void Takeover::reset() {
  state_ = State::Undecided;
  stopped_kueue_ = false;
  suspects_.reset();
}

Takeover::State Takeover::next_state() {
  const auto& kueue = found_.kueue;
  const auto leader = election_.leader();
  if (const auto problem = election_.problem(); !problem.empty())
    throw BadInput("cannot read the lease: " + problem);
  const bool kueue_runs = leader == Election::Leader::Other || (kueue.exists() && kueue.has_replicas());
  vacant_ = leader == Election::Leader::Nobody && !kueue_runs;
  // Nothing may keep the replicas of a running oncue from starting, as in a rolling upgrade.
  if (leader == Election::Leader::Oncue) {
    try {
      list(as_lines(find_unsupported(editor_.client(), configuration_)));
    } catch (const BadInput& error) {
      editor_.log().warn("{}", error.what());
    }
    return State::Cleared;
  }
  // Once Kueue has been stopped, backing out would leave the cluster without either.
  if (stopped_kueue_) return kueue_runs ? State::AwaitingKueue : State::Cleared;
  if (state_ == State::AwaitingKueue && kueue_runs) return state_;
  if (const auto result = check(kueue_runs); result != State::Cleared || !kueue_runs) return result;
  if (!options_.stop_kueue || kueue.deployment().is_null()) {
    editor_.log().info("standing by until Kueue has stopped; {}",
                       options_.stop_kueue ? "it has no Deployment that oncue could scale down"
                                           : "with --take-over, oncue would stop it");
    return State::AwaitingKueue;
  }
  if (!serving_) return State::Checked;
  editor_.log().info("taking over from Kueue");
  kueue.record(found_.adopted);
  kueue.scale(0);
  stopped_kueue_ = true;
  return State::AwaitingKueue;
}

Takeover::State Takeover::check(bool kueue_runs) {
  auto unsupported = find_unsupported(editor_.client(), configuration_);
  // A worker that is out of reach must not keep oncue from restarting.
  if (kueue_runs || !follows_oncue())
    std::ranges::move(find_unreachable_workers(editor_.client(), configuration_),
                      std::back_inserter(unsupported));
  const auto disruptions = lasting_disruptions(kueue_runs);
  if (!disruptions) return State::Undecided;
  auto findings = as_lines(unsupported);
  for (const auto& each : *disruptions) findings.push_back(each.job + " would be stopped: " + each.why);
  list(std::move(findings));
  std::vector<std::string_view> overrides;
  if (!unsupported.empty() && !options_.ignore_unsupported) overrides.emplace_back("--ignore-unsupported");
  if (!disruptions->empty() && !options_.allow_disruption) overrides.emplace_back("--allow-disruption");
  if (overrides.empty()) return State::Cleared;
  advice_ = "oncue does not take over, because of what is listed above; mend that, or give " +
            joined(overrides, " and ");
  return State::Refused;
}

std::optional<std::vector<Disruption>> Takeover::lasting_disruptions(bool kueue_runs) {
  if (!kueue_runs && follows_oncue()) return std::vector<Disruption>{};
  auto found = find_disruptions(editor_.client(), configuration_, editor_.log());
  if (!kueue_runs) {
    std::erase_if(found, std::mem_fn(&Disruption::routine));
    return found;
  }
  const auto earlier = std::exchange(suspects_, std::set<std::string>{});
  for (const auto& each : found) suspects_->insert(each.job);
  if (!earlier && !found.empty()) return std::nullopt;
  std::erase_if(found, [&](const Disruption& each) { return !earlier->contains(each.job); });
  return found;
}

/// Whether oncue was the last to manage the cluster. Then this is a restart, and what it stops is its own
/// unfinished work.
bool Takeover::follows_oncue() const {
  const auto leases = collection_in("/apis/coordination.k8s.io/v1",
                                    found_.file.cluster.leader_election.resource_namespace, "leases");
  const auto installed = parse_time(
      text_of(at_path(editor_.get(webhook_paths.front(), deployment_name), "metadata.creationTimestamp")));
  // Each leader writes this Lease. If the webhooks are newer, jobs may have started while there were none.
  const auto writes = at_path(editor_.get(leases, assignments_lease_name), "metadata.managedFields");
  const auto is_since = [&](const Json& write) {
    return parse_time(text_of(member(write, "time"))) >= installed;
  };
  return installed && std::any_of(writes.begin(), writes.end(), is_since) && found_.kueue.webhooks().empty();
}

void Takeover::list(std::vector<std::string> findings) {
  if (std::exchange(findings_, std::move(findings)) == findings_) return;
  for (const auto& line : findings_) editor_.log().warn("{}", line);
}

}  // namespace oncue
