#pragma once

#include "actors/support/event_queue.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// The API server's response to the creation of an Event, which the `ApiClient` posts back to the store.
struct EventAnswered {
  std::uint64_t serial = 0;
  HttpResponse response;
};

}  // namespace oncue

ONCUE_MESSAGE(EventAnswered)

namespace oncue {

/// Writes Events to a cluster, a few at a time, and sends each again while the API server does not answer. An
/// Event tells of what has happened, so it is written even if this replica no longer leads.
class EventSender {
 public:
  EventSender(Handle<EventAnswered> self, const Environment& environment, ApiTransport& client)
      : self_(std::move(self)), client_(client), waiting_(environment) {}

  void add(Record record);
  void take(const EventAnswered& answer);
  std::size_t left() const { return waiting_.size() + in_flight_.size(); }
  void log_drops() { waiting_.log_drops(); }

 private:
  void send_more();
  ApiCall call_for(std::uint64_t serial) const;

  struct Flight {
    HttpRequest request;
    int failures = 0;
  };

  Handle<EventAnswered> self_;
  ApiTransport& client_;
  EventQueue waiting_;
  std::map<std::uint64_t, Flight> in_flight_;
  std::uint64_t serial_ = 0;
};

}  // namespace oncue
