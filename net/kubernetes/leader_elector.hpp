#pragma once

#include <atomic>

#include "core/model/cluster_settings.hpp"
#include "core/schema/json.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Leader election on a Lease, by client-go's rules, so that it also excludes a running Kueue. Its functions
/// block.
///
/// It never compares clocks across machines: a Lease has expired once this process has seen it unchanged for
/// `leaseDurationSeconds`.
class LeaderElector {
 public:
  LeaderElector(ApiClient& client, LeaderElection settings, std::string identity)
      : client_(client), settings_(std::move(settings)), identity_(std::move(identity)) {}

  /// False if the lease cannot be read. `try_to_lead` reads it too.
  bool read();
  bool exists_as_read() const { return lease_.is_object(); }
  std::string holder_as_read() const { return text_of(at_path(lease_, "spec.holderIdentity")); }
  /// Whether the lease has no holder or has expired.
  bool is_free_as_read() const;
  /// Acquires or renews the lease if it can. True while this process leads.
  bool try_to_lead();
  /// Returns a function that says, on any thread, whether the current term as leader still lasts. Once false it
  /// stays false, even if the lease is won again.
  std::function<bool()> term() const;
  /// Ends the term, and lets another take the lease at once.
  void resign();
  /// Why the last try failed, unless another holds the lease.
  const std::string& problem() const { return problem_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Deadline = std::atomic<Clock::time_point>;

  bool write(Json spec);

  ApiClient& client_;
  LeaderElection settings_;
  std::string identity_;
  /// The Lease as last read. Null if there is none.
  Json lease_;
  Clock::time_point seen_at_;
  /// When the term ends unless it is renewed. Null while not leading.
  std::shared_ptr<Deadline> deadline_;
  std::string problem_;
};

}  // namespace oncue
