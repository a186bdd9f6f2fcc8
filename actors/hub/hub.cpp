#include "actors/hub/hub.hpp"

#include "actors/support/alarm.hpp"
#include "actors/support/forwarder.hpp"
#include "actors/support/spawn.hpp"
#include "core/common/lookup.hpp"
#include "core/sharding/dispatcher.hpp"

namespace oncue {
namespace {

class Hub {
 public:
  Hub(const HubHandle& self, Environment environment, StoreHandle store, KeeperInbox keeper, const Split& split,
      std::function<void(const std::string&)> on_vacancies)
      : self_(self),
        environment_(std::move(environment)),
        alarm_(self, environment_),
        store_(std::move(store)),
        keeper_(std::move(keeper)),
        split_(split),
        on_vacancies_(std::move(on_vacancies)),
        roster_(split),
        dispatcher_(split, admits_one_at_a_time(environment_.configuration), to_schedulers()) {
    post(keeper_, Recall{self});
  }

  void on(Connect connection) {
    outlets_[connection.node] = std::move(connection.outlet);
    if (!directory_.addresses.empty()) outlets_[connection.node]({.letter = directory_});
  }

  void on(const Disconnect& loss) {
    outlets_.erase(loss.node);
    const auto* offer = lookup(roster_.nodes(), loss.node);
    if (!offer) return;
    environment_.log->warn("node {} has left: {}", offer->name, loss.why);
    roster_.depart(loss.node);
    settle();
  }

  void on(Directory directory) {
    directory_ = std::move(directory);
    for (const auto& [node, outlet] : outlets_) outlet({.letter = directory_});
  }

  void on(Recorded recorded) {
    const bool first = !roster_.last_epoch();
    roster_.continue_after(recorded.epoch);
    recorded_ = recorded.epoch;
    if (first) return settle();
    begin_recorded();
    if (unrecorded_.empty()) show_vacancies();
  }

  void on(const Wake& wake) {
    alarm_.rang(wake);
    if (!unrecorded_.empty()) show_vacancies();
    if (const auto deadline = roster_.next_deadline())
      *deadline <= environment_.now() ? settle() : alarm_.at(*deadline);
  }

  void on(FromNode message) {
    auto& letter = message.parcel.letter;
    if (auto* offer = std::get_if<Offer>(&letter); offer && outlets_.contains(message.node)) {
      if (message.node != home_node) environment_.log->info("node {} has joined", offer->name);
      roster_.arrive(message.node, std::move(*offer));
      return settle();
    }
    auto* line = lookup(lines_, message.parcel.epoch);
    if (line && line->tenure.node == message.node) std::visit([&](auto& each) { take(*line, each); }, letter);
  }

  void on(FromStore message) {
    auto& [epoch, letter, counts] = message.parcel;
    auto* line = lookup(lines_, epoch);
    if (auto* news = std::get_if<Changes>(&letter)) {
      if (epoch == 0) dispatcher_.observe(news->changes);
      if (line) tell_news(*line, std::move(news->changes));
    } else if (line) {
      tell_outcome(*line, std::get<Written>(std::move(letter)));
    }
  }

 private:
  /// A tenure that has begun.
  struct Line {
    Tenure tenure;
    /// Where the store sends what is meant for it.
    Watcher watcher;
    bool caught_up = false;
  };

  void settle() {
    if (!roster_.last_epoch() || !roster_.nodes().contains(home_node)) return;
    const auto [ended, begun] = roster_.settle(environment_.now());
    for (const auto& tenure : ended) end(tenure);
    unrecorded_.insert(unrecorded_.end(), begun.begin(), begun.end());
    post(keeper_, RosterRecord::of(roster_));
    if (const auto deadline = roster_.next_deadline()) alarm_.at(*deadline);
    // A seat that has just been given out counts as vacant only if the store is slow to take its epoch.
    if (unrecorded_.empty()) return show_vacancies();
    alarm_.at(environment_.now() + Seconds(1));
  }

  /// A seat is vacant until its tenure has begun.
  void show_vacancies() {
    std::vector<std::string> seats;
    for (const auto& seat : roster_.seats()) {
      if (!epochs_.contains(seat)) seats.push_back(seat.text());
    }
    const auto vacant = joined(seats, ", ");
    if (on_vacancies_) on_vacancies_(vacant);
    if (std::exchange(vacant_, vacant) == vacant) return;
    vacant.empty() ? environment_.log->info("every role is held")
                   : environment_.log->warn("work waits, because no node holds: {}", vacant);
  }

  void end(const Tenure& tenure) {
    const auto line = lines_.extract(tenure.epoch);
    if (!line) return;
    epochs_.erase(tenure.seat);
    if (const auto* outlet = lookup(outlets_, tenure.node)) (*outlet)({tenure.epoch, Dismiss{}});
    if (tenure.seat.role == Role::Scheduler) dispatcher_.unseat_scheduler(tenure.seat.part);
    if (tenure.seat.role == Role::Workloads) dispatcher_.unseat_writer(tenure.seat.part);
  }

  void begin_recorded() {
    std::erase_if(unrecorded_, [&](const Tenure& tenure) {
      if (!roster_.tenure(tenure.epoch)) return true;
      if (tenure.epoch > recorded_) return false;
      if (tenure.node != home_node) {
        environment_.log->info("node {} holds {} in epoch {}", roster_.nodes().at(tenure.node).name,
                               tenure.seat.text(), tenure.epoch);
      }
      epochs_[tenure.seat] = tenure.epoch;
      send(lines_[tenure.epoch] = {tenure, watcher_for(tenure.epoch)},
           Begin{tenure.seat, environment_.configuration});
      return true;
    });
  }

  Watcher watcher_for(Epoch epoch) const {
    return Forwarder<Watcher>::make(*environment_.system, epoch, [self = self_](Parcel parcel) {
      post(self, FromStore{std::move(parcel)});
    });
  }

  void send(const Line& line, Letter letter) const {
    outlets_.at(line.tenure.node)({line.tenure.epoch, std::move(letter), line.caught_up});
  }

  Line& scheduler(std::uint32_t part) {
    return lines_.at(epochs_.at({Role::Scheduler, part, split_.schedulers}));
  }

  Dispatcher::Outlets to_schedulers() {
    return {[this](auto part, auto changes) { send(scheduler(part), Changes{std::move(changes)}); },
            [this](auto part, const Key& key, const Standing& standing) {
              as_message(key, standing, [&](auto message) { send(scheduler(part), std::move(message)); });
            },
            [this](auto part, auto reassignment) { send(scheduler(part), Reassign{std::move(reassignment)}); },
            [this](auto part) {
              send(scheduler(part), CaughtUp{});
              scheduler(part).caught_up = true;
            }};
  }

  /// A report for a vacant seat is dropped, and its sender repeats it. No decision is made while one is vacant.
  void to_writer(const Key& workload, Letter letter) const {
    const Seat seat{Role::Workloads, part_of(workload, split_.workloads), split_.workloads};
    if (const auto* epoch = lookup(epochs_, seat)) send(lines_.at(*epoch), std::move(letter));
  }

  void to_writer(std::optional<Decision> decision) const {
    if (!decision) return;
    const auto workload = std::visit([](const auto& each) { return each.ticket.key; }, *decision);
    to_writer(workload, std::visit([](auto& each) { return Letter(std::move(each)); }, *decision));
  }

  void tell_news(Line& line, std::vector<Change> changes) {
    const auto& seat = line.tenure.seat;
    if (seat.parts > 1) {
      if (seat.role == Role::Workloads) dispatcher_.note_arrivals(changes);
      for (const auto& change : std::exchange(changes, {})) {
        if (auto heard = as_heard_in(seat, change)) changes.push_back(std::move(*heard));
      }
    }
    if (!changes.empty() || !line.caught_up) send(line, Changes{std::move(changes)});
    line.caught_up = true;
  }

  void tell_outcome(const Line& line, Written written) {
    const auto& seat = line.tenure.seat;
    if (written.current && seat.role == Role::Scheduler) {
      dispatcher_.observe({*written.current});
    } else if (written.current && seat.parts > 1) {
      if (seat.role == Role::Workloads) dispatcher_.note_arrivals({*written.current});
      written.current = as_heard_in(seat, *written.current).value_or(*written.current);
    }
    send(line, std::move(written));
  }

  /// The store's news goes straight to a controller of this process that is to hear all of it.
  static Watcher way_back(const Line& line, const Watcher& own) {
    const auto& [seat, node, epoch, began] = line.tenure;
    return node == home_node && seat.parts == 1 && seat.role != Role::Scheduler ? own : line.watcher;
  }

  /// Schedulers share one subscription, so that they and the dispatcher see queues change in one order.
  void take(const Line& line, Subscribe& subscription) {
    const auto& seat = line.tenure.seat;
    if (seat.role != Role::Scheduler)
      return post(store_, Subscribe{seat.text(), way_back(line, subscription.watcher), subscription.kinds});
    if (!std::exchange(subscribed_, true)) post(store_, Subscribe{"hub", watcher_for(0), subscription.kinds});
  }

  template <class Owned>
  void take(const Line& line, Write<Owned>& write) {
    const auto& seat = line.tenure.seat;
    if (seat.role == Role::Scheduler && !dispatcher_.owns(seat.part, subject_of(write.edit.edit().object)))
      write.edit = write.edit.as_read();
    write.writer = way_back(line, write.writer);
    post(store_, std::move(write));
  }

  void take(const Line& /*line*/, Record& record) { post(store_, std::move(record)); }
  void take(const Line& line, Introduce& /*message*/) { dispatcher_.seat_scheduler(line.tenure.seat.part); }
  void take(const Line& line, CaughtUp& /*message*/) { dispatcher_.writer_caught_up(line.tenure.seat.part); }
  void take(const Line& /*line*/, Enqueue& message) { update(std::move(message.applicant)); }
  void take(const Line& /*line*/, Stall& message) { update(std::move(message.stalled)); }
  void take(const Line& /*line*/, Charge& message) { update(std::move(message.occupant)); }
  void take(const Line& /*line*/, Release& message) { dispatcher_.update(message.workload, {}); }

  template <class Known>
  void update(Known standing) {
    const auto key = standing.ticket.key;
    dispatcher_.update(key, std::move(standing));
  }

  void take(const Line& line, Failure& failure) {
    const auto tenure = line.tenure;
    const auto& culprit = failure.culprit;
    if (culprit && tenure.seat.role == Role::Scheduler && dispatcher_.blame(*culprit)) {
      environment_.log->error(
          "the scheduler leaves out {}, with its tree if it is a queue or a cohort, until that changes",
          culprit->text());
      to_writer(dispatcher_.notice_for(*culprit, failure.what));
    }
    const auto rest = roster_.fail(tenure.epoch, environment_.now());
    environment_.log->warn("{} failed on node {}, and starts again in {} ms: {}", tenure.seat.text(),
                           roster_.nodes().at(tenure.node).name, rest.count(), failure.what);
    settle();
  }

  /// Decisions and reports. What only the hub sends is ignored.
  template <class Message>
  void take(const Line& line, Message& message) {
    if constexpr (requires { message.ticket; }) {
      to_writer(dispatcher_.pass(line.tenure.seat.part, std::move(message)));
    } else if constexpr (requires { message.basis; }) {
      to_writer(message.basis.key, message);
    }
  }

  Handle<FromStore> self_;
  Environment environment_;
  Alarm alarm_;
  StoreHandle store_;
  KeeperInbox keeper_;
  Split split_;
  std::function<void(const std::string&)> on_vacancies_;
  Roster roster_;
  Dispatcher dispatcher_;
  std::map<LinkNumber, Outlet> outlets_;
  std::map<Epoch, Line> lines_;
  std::map<Seat, Epoch> epochs_;
  std::vector<Tenure> unrecorded_;
  Epoch recorded_ = 0;
  bool subscribed_ = false;
  std::string vacant_;
  Directory directory_;
};

}  // namespace

HubHandle start_hub(const Environment& environment, const StoreHandle& store, const KeeperInbox& keeper,
                    const Split& split, const std::function<void(const std::string&)>& on_vacancies) {
  return spawn<Hub, HubHandle>(environment, store, keeper, split, on_vacancies);
}

}  // namespace oncue
