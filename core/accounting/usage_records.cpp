#include "core/accounting/usage_records.hpp"

#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::string_view part_mark = "-part-";

using DailyUsage = std::array<Usage, 31>;

constexpr std::array<std::pair<std::string DailyTotals::*, Quantity Usage::*>, 3> daily_measures{
    {{&DailyTotals::used, &Usage::used},
     {&DailyTotals::borrowed, &Usage::borrowed},
     {&DailyTotals::lost, &Usage::lost}}};

DailyUsage read_days(const DailyTotals& totals) {
  DailyUsage days;
  for (const auto& [stored, measure] : daily_measures) {
    std::string_view rest = totals.*stored;
    for (auto& day : days) {
      if (rest.empty()) break;
      const auto word = rest.substr(0, rest.find(' '));
      day.*measure = Quantity::parse_total(word).value_or(Quantity{});
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
  }
  return days;
}

void write_days(const DailyUsage& days, DailyTotals& totals) {
  for (const auto& [stored, measure] : daily_measures) {
    std::vector<std::string> words;
    for (const auto& day : days) words.push_back((day.*measure).text());
    while (!words.empty() && words.back() == "0") words.pop_back();
    totals.*stored = joined(words, " ");
  }
}

void add_days(DailyTotals& totals, Day first, const std::map<Day, Usage>& charges) {
  auto days = read_days(totals);
  for (const auto& [day, charge] : charges) {
    auto& usage = days.at(static_cast<std::size_t>((day - first).count())) += charge;
    // A correction takes back an estimate of what was borrowed.
    usage.used = std::max(usage.used, Quantity{});
    usage.borrowed = std::clamp(usage.borrowed, Quantity{}, usage.used);
  }
  write_days(days, totals);
}

}  // namespace

std::uint32_t usage_part_of(const Consumer& consumer) {
  // An attempt's totals must all be in one record, whichever worker they are for.
  const auto& [namespace_name, local_queue, cluster_queue, user, cluster] = consumer;
  return spread(fmt::format("{}/{}/{}/{}", namespace_name, local_queue, cluster_queue, user), usage_parts);
}

std::string RecordId::text() const { return fmt::format("{}{}{}", format_month(month), part_mark, part); }

std::optional<RecordId> RecordId::named(std::string_view name) {
  const auto mark = name.find(part_mark);
  if (mark == std::string_view::npos) return std::nullopt;
  const auto month = parse_month(name.substr(0, mark));
  const auto part = parse_integer<std::uint32_t>(name.substr(mark + part_mark.size()));
  if (!month || !part || *part >= usage_parts) return std::nullopt;
  const RecordId id{*month, *part};
  return id.text() == name ? std::optional(id) : std::nullopt;
}

std::string attempt_id(const std::string& workload_uid, Time start) {
  return fmt::format("{}@{}", workload_uid, std::chrono::floor<Seconds>(start.time_since_epoch()).count());
}

void visit_totals(const UsageRecordSpec& record, Month month, const Period& days, const ConsumerFilter& wanted,
                  const UsageVisitor& visit) {
  for (const auto& [consumer, all] : record.consumers) {
    if (!wanted(consumer)) continue;
    for (const auto& totals : all) {
      const FlavorResource slot{totals.flavor, totals.resource};
      Day day = month / 1;
      for (const auto& usage : read_days(totals)) {
        if (usage != Usage{} && day >= days.start && day < days.end) visit(consumer, slot, day, usage);
        day += std::chrono::days(1);
      }
    }
  }
}

void add_charges(UsageRecordSpec& record, Month month, const Charges& charges) {
  for (const auto& [consumer, slots] : charges) {
    auto owner = std::ranges::find(record.consumers, consumer, &ConsumerTotals::consumer);
    if (owner == record.consumers.end()) owner = record.consumers.insert(owner, {consumer});
    for (const auto& [slot, days] : slots) {
      auto totals = std::ranges::find(owner->totals, slot, [](const DailyTotals& each) {
        return FlavorResource{each.flavor, each.resource};
      });
      if (totals == owner->totals.end()) totals = owner->totals.insert(totals, {slot.flavor, slot.resource});
      add_days(*totals, month / 1, days);
    }
  }
}

}  // namespace oncue
