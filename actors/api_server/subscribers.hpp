#pragma once

#include "actors/api_server/database.hpp"
#include "actors/api_server/faults.hpp"
#include "messages/store.hpp"

namespace oncue {

/// The controllers' watches on the embedded API server. It keeps the guarantees of messages/store.hpp, even
/// under injected faults.
class Subscribers {
 public:
  Subscribers(const Database& database, const Faults& faults, Dice& dice)
      : database_(database), faults_(faults), dice_(dice) {}

  // The database must have nothing uncommitted.
  void add(const Subscribe& subscription);
  void publish(const std::vector<Revision>& revisions, Time now);
  /// Adds the object's present state to the answer, and sends it.
  void answer(const Watcher& writer, const Object& object, Written written);

  /// When the next changes that an injected fault has delayed are due.
  std::optional<Time> next_release() const;

 private:
  struct Delay {
    Time until;
    std::map<Key, Change> latest;
  };

  struct Subscriber {
    Subscribe subscription;
    std::map<std::string_view, Delay> delays;
  };

  void publish(Subscriber& subscriber, const std::vector<Revision>& revisions, Time now);

  const Database& database_;
  const Faults& faults_;
  Dice& dice_;
  std::map<std::string, Subscriber> subscribers_;
};

}  // namespace oncue
