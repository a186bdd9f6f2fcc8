#pragma once

#include <atomic>

#include "core/model/cluster_settings.hpp"
#include "core/schema/json.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Competes for a Lease by the rules of Kubernetes' own clients, and so also with Kueue. It blocks on its
/// calls.
///
/// No clocks are compared: a lease has run out once it has been seen unchanged for its whole duration.
class LeaderElector {
 public:
  LeaderElector(ApiClient& client, LeaderElection settings, std::string identity)
      : client_(client), settings_(std::move(settings)), identity_(std::move(identity)) {}

  /// Who holds the lease now. Empty if nobody does, or it cannot be read.
  std::string holder();
  /// Whether nobody holds it, or it has run out.
  bool is_free() { return read() && is_free_as_read(); }
  /// Takes the lease or renews it, if it can. True while a term lasts.
  bool try_to_lead();
  /// Says, on any thread, whether the present term still lasts. Once false it stays so.
  std::function<bool()> term() const;
  /// Ends the term, and lets another take the lease at once.
  void resign();
  /// Why the last try failed, unless another holds the lease.
  const std::string& problem() const { return problem_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Deadline = std::atomic<Clock::time_point>;

  bool read();
  bool is_free_as_read() const;
  bool write(Json spec);

  ApiClient& client_;
  LeaderElection settings_;
  std::string identity_;
  /// Null if there is none.
  Json lease_;
  Clock::time_point seen_at_;
  /// Null between terms.
  std::shared_ptr<Deadline> deadline_;
  std::string problem_;
};

}  // namespace oncue
