#include "actors/api_server/subscribers.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

void Subscribers::add(const Subscribe& subscription) {
  Changes state;
  for (const auto kind : subscription.kinds) {
    for (const auto& [key, stored] : database_.table(kind)) state.changes.push_back({stored->object});
  }
  subscribers_[subscription.name] = {subscription};
  post(subscription.watcher, std::move(state));
}

void Subscribers::publish(const std::vector<Revision>& revisions, Time now) {
  for (auto& [name, subscriber] : subscribers_) publish(subscriber, revisions, now);
}

void Subscribers::publish(Subscriber& subscriber, const std::vector<Revision>& revisions, Time now) {
  Changes news;
  auto& delays = subscriber.delays;
  std::erase_if(delays, [&](const auto& entry) {
    if (entry.second.until > now) return false;
    for (const auto& [key, change] : entry.second.latest) news.changes.push_back(change);
    return true;
  });
  for (const auto& [before, after, deleted] : revisions) {
    const std::string_view kind = after->kind->name;
    if (!contains(subscriber.subscription.kinds, kind)) continue;
    if (dice_.chance(faults_.delayed_watch))
      delays.try_emplace(kind, Delay{now + Duration(1 + dice_.below(1000))});
    if (dice_.chance(faults_.broken_watch))
      delays.try_emplace(kind, Delay{now + Duration(1 + dice_.below(30'000))});
    if (auto* delay = lookup(delays, kind)) {
      delay->latest[after->metadata().key()] = {after->object, deleted};
    } else {
      news.changes.push_back({after->object, deleted});
    }
  }
  if (!news.changes.empty()) post(subscriber.subscription.watcher, std::move(news));
}

void Subscribers::answer(const Watcher& writer, const Object& object, Written written) {
  if (written.outcome != Outcome::Unknown) {
    const auto stored = database_.find(subject_of(object));
    written.current = stored ? Change{stored->object} : Change{object, true};
  }
  post(writer, std::move(written));
}

std::optional<Time> Subscribers::next_release() const {
  std::optional<Time> next;
  for (const auto& [name, subscriber] : subscribers_) {
    for (const auto& [kind, delay] : subscriber.delays) no_later_than(next, delay.until);
  }
  return next;
}

}  // namespace oncue
