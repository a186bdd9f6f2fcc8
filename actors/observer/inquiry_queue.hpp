#pragma once

#include <deque>
#include <list>
#include <thread>

#include "messages/http.hpp"

namespace oncue {

/// A request that takes too long to answer on an actor's thread.
struct Inquiry {
  /// The work calls it often. It throws once the answer is no longer wanted.
  using Checkpoint = std::function<void()>;
  using Work = std::function<HttpResponse(const Checkpoint&)>;

  std::string caller;
  std::shared_ptr<Exchange> exchange;
  /// Called on the owner's thread when the inquiry's turn comes, so that the work gets a fresh copy of the
  /// state.
  std::function<Work()> prepare;
};

/// Runs inquiries on a few threads of low priority. A caller has one thread at a time, and then goes to the
/// back of the line, so nobody waits behind another's backlog. Only its owner's thread may use it.
class InquiryQueue {
 public:
  static constexpr std::size_t most_waiting_per_caller = 8;

  /// `on_idle` is called on a thread that has ended its work. The owner must then call `advance`.
  InquiryQueue(std::size_t threads, std::function<void()> on_idle)
      : threads_(threads), on_idle_(std::move(on_idle)) {}
  InquiryQueue(const InquiryQueue&) = delete;
  InquiryQueue& operator=(const InquiryQueue&) = delete;
  /// Cancels all, and waits only until the work under way reaches a checkpoint.
  ~InquiryQueue();

  void add(Inquiry inquiry);
  void advance();

 private:
  struct Running {
    std::string caller;
    std::atomic<bool> has_ended = false;
    std::jthread thread;
  };

  void start(Inquiry inquiry);

  std::size_t threads_;
  std::function<void()> on_idle_;
  /// A caller has an entry while it has an inquiry that waits or runs.
  std::map<std::string, std::deque<Inquiry>> waiting_;
  /// The callers that have one waiting and none running.
  std::deque<std::string> line_;
  std::list<Running> running_;
};

/// Runs `answer`, and turns what it throws into a response.
HttpResponse answered(const std::function<HttpResponse()>& answer);

}  // namespace oncue
