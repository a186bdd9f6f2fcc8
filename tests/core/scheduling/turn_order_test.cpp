#include "core/scheduling/queues/turn_order.hpp"

#include <list>

#include "core/common/lookup.hpp"
#include "tests/core/support/property.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

/// A `TurnOrder`, and a list that it must agree with.
class OrderAndList {
 public:
  void step() {
    const int kind = draw(0, 9);
    if (kind < 4) return insert();
    if (kind == 4 && !list_.empty())
      return erase(std::next(list_.begin(), draw(1, static_cast<int>(list_.size())) - 1));
    if (kind < 8) return skip(static_cast<std::size_t>(draw(0, 6)));
    if (kind == 8) return requeue(draw(0, 1) == 0 ? Prospect::Resolvable : Prospect::Unresolvable);
    usage_[std::to_string(draw(0, 2))] = draw(0, 1);
  }

  void check() {
    const auto classes = active();
    RC_ASSERT(order_.head() == (classes.empty() ? nullptr : &classes.front()->pending));
    const auto reach = [](const Rank& rank) { return Reach{{rank.priority + 1.0, 2}}; };
    const PendingWorkload* after = nullptr;
    for (std::size_t number = 0; number < classes.size(); ++number) {
      const auto& each = *classes[number];
      if (each.prospect != Prospect::Resolvable || !layout_.covers(reach(each.pending.rank), each.least))
        continue;
      const auto turn = order_.first_within(layout_, reach, after).value_or(TurnOrder::Turn{});
      RC_ASSERT(turn.pending == &each.pending);
      RC_ASSERT(turn.number == number);
      after = turn.pending;
    }
    RC_ASSERT(!order_.first_within(layout_, reach, after).has_value());
  }

 private:
  struct Listed {
    PendingWorkload pending;
    Prospect prospect;
    LeastRequest least;
    bool active;
  };

  void insert() {
    const auto& added = list_.emplace_back(
        Listed{pending_workload("any", std::to_string(draw(0, 2)), nullptr, {draw(0, 3), {}, ++arrivals_}),
               draw(0, 3) == 0 ? Prospect::Unresolvable : Prospect::Resolvable,
               {{1.0 * draw(0, 5), 1.0 * draw(0, 3)}},
               draw(0, 3) > 0});
    order_.insert(order_.group_of(added.pending, added.prospect, added.least), added.pending, added.least,
                  added.active);
  }

  void erase(std::list<Listed>::iterator at) {
    RC_ASSERT(order_.erase(order_.group_of(at->pending, at->prospect, at->least), at->pending) == at->active);
    list_.erase(at);
  }

  void skip(std::size_t turns) {
    order_.skip(turns);
    const auto classes = active();
    for (std::size_t number = 0; number < std::min(turns, classes.size()); ++number)
      classes[number]->active = false;
  }

  void requeue(Prospect prospect) {
    order_.requeue({prospect});
    for (auto& each : list_) each.active = each.active || each.prospect == prospect;
  }

  std::vector<Listed*> active() {
    std::vector<Listed*> classes;
    for (auto& each : list_) {
      if (each.active) classes.push_back(&each);
    }
    const auto position = [&](const Listed* each) {
      return std::pair(by_usage_ ? usage_of_(each->pending.local_queue) : 0, each->pending.rank);
    };
    std::ranges::sort(
        classes, [&](const Listed* left, const Listed* right) { return position(left) < position(right); });
    return classes;
  }

  QuotaLayout layout_{{{}, {}}, {{1, 2}}};
  std::map<std::string, double> usage_;
  UsageOf usage_of_ = [this](const Key& queue) { return value_of(usage_, queue.name); };
  bool by_usage_ = draw(0, 1) == 0;
  TurnOrder order_{{by_usage_ ? &usage_of_ : nullptr}};
  std::list<Listed> list_;
  std::uint64_t arrivals_ = 0;
};

TEST(TurnOrder, AgreesWithASortedList) {
  EXPECT_TRUE(rc::check([] {
    OrderAndList both;
    for (int step = 0; step < 100; ++step) {
      both.step();
      both.check();
    }
  }));
}

}  // namespace
}  // namespace oncue::test
