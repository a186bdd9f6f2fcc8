#include "actors/observer/inquiry_queue.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

using Clock = std::chrono::steady_clock;

/// kube-apiserver gives up after a minute.
constexpr Seconds longest_inquiry{50};
constexpr Duration hangup_poll{20};
constexpr int niceness = 10;

struct Cancelled : std::exception {
  explicit Cancelled(HttpResponse why) : response(std::move(why)) {}

  HttpResponse response;
};

HttpResponse shutting_down() { return failure(503, "ServiceUnavailable", "this replica of oncue is stopping"); }

Inquiry::Checkpoint checkpoint_for(Exchange& exchange, std::stop_token stop) {
  return [&exchange, stop = std::move(stop), deadline = Clock::now() + longest_inquiry,
          next_poll = std::make_shared<Clock::time_point>()] {
    if (stop.stop_requested()) throw Cancelled(shutting_down());
    const auto now = Clock::now();
    if (now < *next_poll) return;
    *next_poll = now + hangup_poll;
    if (exchange.is_abandoned() || now > deadline)
      throw Cancelled(failure(504, "Timeout", "the answer took too long, and was given up"));
  };
}

}  // namespace

HttpResponse answered(const std::function<HttpResponse()>& answer) try {
  return answer();
} catch (const Cancelled& cancelled) {
  return cancelled.response;
} catch (const BadInput& error) {
  return failure(400, "BadRequest", error.what());
} catch (const std::exception& error) {
  return failure(500, "InternalError", error.what());
}

InquiryQueue::~InquiryQueue() {
  for (auto& each : running_) each.thread.request_stop();
  for (const auto& [caller, inquiries] : waiting_) {
    for (const auto& inquiry : inquiries) inquiry.exchange->respond(shutting_down());
  }
}

void InquiryQueue::add(Inquiry inquiry) {
  const auto [entry, is_new] = waiting_.try_emplace(inquiry.caller);
  auto& own = entry->second;
  if (is_new) line_.push_back(inquiry.caller);
  std::erase_if(own, [](const Inquiry& each) { return each.exchange->is_abandoned(); });
  if (own.size() < most_waiting_per_caller) {
    own.push_back(std::move(inquiry));
  } else {
    auto refusal = failure(429, "TooManyRequests", "your earlier questions are still being answered");
    refusal.headers["Retry-After"] = "1";
    inquiry.exchange->respond(std::move(refusal));
  }
  advance();
}

void InquiryQueue::advance() {
  running_.remove_if([this](const Running& each) {
    if (!each.has_ended) return false;
    waiting_.at(each.caller).empty() ? (void)waiting_.erase(each.caller) : line_.push_back(each.caller);
    return true;
  });
  for (; running_.size() < threads_ && !line_.empty(); line_.pop_front()) {
    auto& own = waiting_.at(line_.front());
    start(std::move(own.front()));
    own.pop_front();
  }
}

void InquiryQueue::start(Inquiry inquiry) {
  Inquiry::Work work;
  const auto refusal = answered([&] {
    work = inquiry.prepare();
    return HttpResponse{};
  });
  auto& running = running_.emplace_back();
  running.caller = inquiry.caller;
  running.thread = std::jthread([this, &running, refusal, work = std::move(work),
                                 exchange = std::move(inquiry.exchange)](std::stop_token stop) {
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), std::max(niceness, getpriority(PRIO_PROCESS, 0)));
    const auto checkpoint = checkpoint_for(*exchange, std::move(stop));
    exchange->respond(!work ? refusal : answered([&] {
      checkpoint();
      return work(checkpoint);
    }));
    running.has_ended = true;
    on_idle_();
  });
}

}  // namespace oncue
