#pragma once

#include <deque>
#include <list>

#include <boost/core/demangle.hpp>
#include <gmock/gmock.h>

#include "actors/runtime/owned.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/support/spawn.hpp"
#include "messages/store.hpp"
#include "testing/objects.hpp"

namespace oncue::test {

/// A fixture for testing one actor alone. Probes play its neighbours, messages are delivered one at a time on
/// the test's thread, and time passes only in `wait`. After each line of a test the actor has nothing left to
/// do.
class Dialogue : public testing::Test {
 public:
  VirtualSystem system;
  /// Set its configuration before the actor under test is started.
  Environment environment = system.environment({}, std::make_shared<spdlog::logger>("silent"));

  /// Lets a new actor start up, and ends it with the test.
  template <class Interface>
  Interface started(Interface actor) {
    owned_.push_back(std::make_shared<Owned<Interface>>(actor));
    system.run_until_idle();
    return actor;
  }

  template <class Interface, class Message>
  void tell(const Interface& actor, Message message) {
    post(actor, std::move(message));
    system.run_until_idle();
  }

  void wait(Duration span) { system.run_for(span); }

 private:
  std::list<std::shared_ptr<void>> owned_;
};

template <class Interface>
class Probe;

/// A mock of an actor, which keeps the messages that it is sent for the test to take.
template <class... Messages>
class Probe<caf::typed_actor<caf::typed_mpi<caf::detail::type_list<Messages>, caf::output_tuple<void>>...>> {
 public:
  explicit Probe(Dialogue& dialogue)
      : handle(dialogue.started(spawn<Keeper, Handle<Messages...>>(dialogue.environment, inbox_))) {}

  /// Takes the oldest message. If it is of another type, or there is none, the test fails and ends.
  template <OneOf<Messages...> Message>
  Message next() {
    if (inbox_->empty() || !std::holds_alternative<Message>(inbox_->front())) {
      throw std::runtime_error("expected " + name_of<Message>() + ", but the probe has: " + unread());
    }
    auto message = std::get<Message>(std::move(inbox_->front()));
    inbox_->pop_front();
    return message;
  }

  /// Takes all the messages of one type, wherever they are in the inbox.
  template <OneOf<Messages...> Message>
  std::vector<Message> all() {
    std::vector<Message> taken;
    for (const auto& each : *inbox_) {
      if (const auto* message = std::get_if<Message>(&each)) taken.push_back(*message);
    }
    std::erase_if(*inbox_, [](const auto& each) { return std::holds_alternative<Message>(each); });
    return taken;
  }

  /// The types of the messages not yet taken: "nothing", or such as "Enqueue CaughtUp".
  std::string unread() const {
    std::string names;
    for (const auto& each : *inbox_)
      std::visit([&]<class Message>(const Message&) { names += " " + name_of<Message>(); }, each);
    return names.empty() ? "nothing" : names.substr(1);
  }

 private:
  using Inbox = std::deque<std::variant<Messages...>>;

  struct Keeper {
    Keeper(const Handle<Messages...>& /*self*/, const Environment& /*environment*/, std::shared_ptr<Inbox> kept)
        : inbox(std::move(kept)) {}
    void on(typename Inbox::value_type message) { inbox->push_back(std::move(message)); }
    std::shared_ptr<Inbox> inbox;
  };

  template <class Message>
  static std::string name_of() {
    const auto name = boost::core::demangle(typeid(Message).name());
    const auto plain = name.substr(0, name.find('<'));
    return plain.substr(plain.rfind(':') + 1);
  }

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();

 public:
  const Handle<Messages...> handle;
};

/// A write that an actor has sent, and that the test has yet to answer.
template <class T>
struct Pending {
  T object;
  Verb verb = Verb::Read;
  std::uint64_t token = 0;
};

/// A mock of the store. It holds no objects: the test says what exists, and how each write ends.
template <class Owned>
class StoreProbe : public Probe<Store<Owned>> {
 public:
  explicit StoreProbe(Dialogue& dialogue) : Probe<Store<Owned>>(dialogue), dialogue_(dialogue) {}

  /// Sends the actor these objects, each at a new resourceVersion. The first call is its initial list.
  template <class... Ts>
  void show(Ts... objects) {
    dialogue_.tell(watcher(), Changes{{Change{share(stamped(std::move(objects)))}...}});
  }

  template <class T>
  void show_deleted(T object) {
    dialogue_.tell(watcher(), Changes{{Change{share(std::move(object)), true}}});
  }

  template <class T>
  Pending<T> next_write(Verb verb) {
    this->template all<Record>();
    const auto write = this->template next<Write<Owned>>();
    const auto& edit = write.edit.edit();
    if (edit.verb != verb || kind_of(edit.object) != T::kind)
      throw std::runtime_error("another write came, to a " + std::string(kind_of(edit.object)));
    return {*std::get<Ref<T>>(edit.applied_to(edit.object)), verb, write.token};
  }

  /// Returns the object as it is then stored.
  template <class T>
  T accept(Pending<T> write) {
    if (write.verb == Verb::Create) write.object.metadata.uid = "uid-" + write.object.metadata.name;
    auto stored = stamped(std::move(write.object));
    dialogue_.tell(watcher(),
                   Written{write.token, Outcome::Done, Change{share(stored), write.verb == Verb::Delete}});
    return stored;
  }

  template <class T>
  T accept_next(Verb verb) {
    return accept(next_write<T>(verb));
  }

  /// Answers that someone else has written `current` meanwhile. Returns that as it is stored.
  template <class T>
  T conflict(const Pending<T>& write, T current) {
    current = stamped(std::move(current));
    dialogue_.tell(watcher(), Written{write.token, Outcome::Conflict, Change{share(current)}});
    return current;
  }

  /// Answers that the write is invalid or forbidden, and has left `current` as it is.
  template <class T>
  void refuse(const Pending<T>& write, T current, std::string why) {
    dialogue_.tell(watcher(),
                   Written{write.token, Outcome::Refused,
                           Change{share(std::move(current)), write.verb == Verb::Create}, std::move(why)});
  }

  bool has_no_write() {
    this->template all<Record>();
    return this->unread() == "nothing";
  }

 private:
  template <class T>
  T stamped(T object) {
    object.metadata.resource_version = Version{++last_version_};
    return object;
  }

  const Watcher& watcher() {
    if (!watcher_) watcher_ = this->template next<Subscribe>().watcher;
    return watcher_;
  }

  Dialogue& dialogue_;
  Watcher watcher_;
  std::uint64_t last_version_ = 0;
};

}  // namespace oncue::test
