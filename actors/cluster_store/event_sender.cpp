#include "actors/cluster_store/event_sender.hpp"

#include "actors/cluster_store/requests.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_events_in_flight = 8;
/// With the backoff, about a minute.
constexpr int most_event_failures = 20;

/// The Event is stored, perhaps by an earlier try, or its namespace is going and nobody needs it.
bool is_settled(const HttpResponse& response) {
  if (response.code != 403) return response.code / 100 == 2 || response.code == 404 || response.code == 409;
  const auto status = Json::parse(response.body, nullptr, false);
  return std::ranges::any_of(at_path(status, "details.causes"), [](const Json& cause) {
    return member(cause, "reason") == "NamespaceTerminating";
  });
}

}  // namespace

void EventSender::add(Record record) {
  waiting_.push(std::move(record));
  send_more();
}

void EventSender::take(const EventAnswered& answer) {
  const auto& [serial, response] = answer;
  const bool may_pass = response.code == no_answer || response.code == 429 || response.code >= 500;
  if (const int failures = ++in_flight_.at(serial).failures; may_pass && failures < most_event_failures) {
    return client_.after(backoff(Duration(100), Seconds(4), failures),
                         [&client = client_, call = call_for(serial)] { client.send(call); });
  }
  if (!is_settled(response)) waiting_.note_drop(problem_in(response));
  in_flight_.erase(serial);
  send_more();
}

void EventSender::send_more() {
  while (!waiting_.empty() && in_flight_.size() < most_events_in_flight) {
    const auto [time, record] = waiting_.pop();
    ++serial_;
    in_flight_[serial_] = {event_request(record, time, serial_)};
    client_.send(call_for(serial_));
  }
}

ApiCall EventSender::call_for(std::uint64_t serial) const {
  const auto answer = [self = self_, serial](HttpResponse response) {
    post(self, EventAnswered{serial, std::move(response)});
  };
  return {in_flight_.at(serial).request, answer, waiting_.is_crowded() ? Urgency::Normal : Urgency::Least};
}

}  // namespace oncue
