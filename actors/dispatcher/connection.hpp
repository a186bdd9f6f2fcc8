#pragma once

#include <deque>

#include "actors/dispatcher/dispatcher.hpp"
#include "core/multicluster/dispatch_index.hpp"

namespace oncue {

/// One link to a worker, with the writes and the questions that wait for it. Only so many of each are sent at a
/// time, so that a slow worker has no backlog of requests that are no longer wanted.
class Connection {
 public:
  struct Request {
    JobKey job;
    WorkerEdit edit;
    /// The `ConfirmTerm` that it waits for.
    std::uint64_t serial = 0;
    /// Why its outcome is being read, if so.
    std::optional<std::string> doubt;
  };

  /// Throws BadInput if the kubeconfig is refused. `number` marks the link's messages to `dispatcher`.
  Connection(const Environment& environment, const Handle<FromWorker, LinkLost, Estimated>& dispatcher,
             Epoch number, std::string cluster, const ConnectWorker& connect, const std::string& kubeconfig,
             DispatchIndex& index);

  Epoch number() const { return number_; }
  bool is_listed() const { return is_listed_; }

  void enqueue(Request request);
  void ask(Ref<Workload> copy);
  /// Sends what it may of the writes up to that serial. Like the others, it returns the jobs to reconcile.
  DispatchIndex::Jobs send(std::uint64_t confirmed);
  DispatchIndex::Jobs take(const Changes& news);
  DispatchIndex::Jobs take(const Written& written);
  void take_answer();

 private:
  void transmit(Request request);
  void ask_more();

  const Environment& environment_;
  Handle<Estimated> dispatcher_;
  Epoch number_;
  std::string cluster_;
  DispatchIndex& index_;
  WorkerLink link_;
  Watcher watcher_;
  bool is_listed_ = false;
  /// The creations of Workloads, and all other writes, which go first.
  std::deque<Request> offers_;
  std::deque<Request> others_;
  std::map<std::uint64_t, Request> in_flight_;
  std::uint64_t last_token_ = 0;
  std::deque<Ref<Workload>> questions_;
  int open_questions_ = 0;
};

}  // namespace oncue
