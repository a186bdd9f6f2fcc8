#include "core/accounting/usage_report.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/model/guard_rails.hpp"
#include "core/model/prices.hpp"

namespace oncue {
namespace {

constexpr std::array<std::string_view, 8> dimension_names{"queue",  "namespace", "localQueue", "user",
                                                          "flavor", "cluster",   "day",        "month"};

std::string key_of(Dimension dimension, const Consumer& consumer, const FlavorResource& slot, Day day) {
  switch (dimension) {
    case Dimension::Queue: return consumer.cluster_queue;
    case Dimension::Namespace: return consumer.namespace_;
    case Dimension::LocalQueue: return Key{consumer.namespace_, consumer.local_queue}.text();
    case Dimension::User: return consumer.user;
    case Dimension::Flavor: return slot.flavor;
    case Dimension::Cluster: return consumer.cluster;
    case Dimension::Day: return format_day(day);
    case Dimension::Month: break;
  }
  return format_month(month_of(day));
}

Period day_or_month(const char* name, const std::string& text) {
  if (const auto day = parse_day(text)) return period_of(*day);
  if (const auto month = parse_month(text)) return period_of(*month);
  throw BadInput(
      fmt::format("{} is \"{:.40}\"; write a day such as 2030-01-31, or a month such as 2030-01", name, text));
}

std::map<FlavorResource, double> prices_in(const Objects<ResourceFlavor>& flavors) {
  std::map<FlavorResource, double> prices;
  for (const auto& [key, flavor] : flavors) {
    const auto own = parse_prices(value_of(flavor->metadata.annotations, names::prices_annotation));
    for (const auto& [resource, price] : own.value_or(Prices{})) prices[{key.name, resource}] = price;
  }
  return prices;
}

}  // namespace

std::string_view name_of(Dimension dimension) {
  return dimension_names.at(static_cast<std::size_t>(dimension));
}

std::vector<Dimension> parse_dimensions(std::string_view text) {
  std::vector<Dimension> dimensions;
  for (auto name : comma_separated(text)) {
    std::erase(name, '-');
    // Every row is for one resource anyway.
    if (boost::iequals(name, "resource")) continue;
    if (boost::iequals(name, ClusterQueue::kind)) name = "queue";
    const auto* at =
        std::ranges::find_if(dimension_names, [&](auto each) { return boost::iequals(each, name); });
    if (at == dimension_names.end())
      throw BadInput(fmt::format("usage cannot be split by \"{:.40}\"; choose from {}", name,
                                 joined(dimension_names, ", ")));
    if (const auto dimension = static_cast<Dimension>(at - dimension_names.begin());
        !contains(dimensions, dimension))
      dimensions.push_back(dimension);
  }
  return dimensions;
}

Period UsageQuery::days_between(const std::string& from, const std::string& to, Time now) {
  const auto end = to.empty() ? period_of(day_of(now)).end : day_or_month("to", to).end;
  const auto start =
      from.empty() ? period_of(month_of(end - Seconds(1))).start : day_or_month("from", from).start;
  if (end <= start)
    throw BadInput(
        fmt::format("from, {}, is after {}; give an earlier day", from, to.empty() ? "today" : "to, " + to));
  return {start, end};
}

UsageReport report_usage(const UsageLedger& ledger, UsageQuery query, const Objects<ResourceFlavor>& flavors,
                         Time now, const ConsumerFilter& is_shown) {
  // By keys and resource, and then by flavor.
  std::map<std::pair<std::vector<std::string>, std::string>, std::map<std::string, Usage>> sums;
  const auto wanted = [&](const Consumer& each) {
    return (query.namespace_name.empty() || each.namespace_ == query.namespace_name) &&
           (!is_shown || is_shown(each));
  };
  bool saw_worker = false;
  ledger.visit(query.days, now, wanted,
               [&](const Consumer& consumer, const FlavorResource& slot, Day day, const Usage& usage) {
                 std::vector<std::string> keys;
                 keys.reserve(query.by.size());
                 for (const auto dimension : query.by) keys.push_back(key_of(dimension, consumer, slot, day));
                 saw_worker = saw_worker || !consumer.cluster.empty();
                 sums[{std::move(keys), slot.resource}][slot.flavor] += usage;
               });
  if (saw_worker && std::exchange(query.shows_workers, false)) {
    query.by.push_back(Dimension::Cluster);
    return report_usage(ledger, std::move(query), flavors, now, is_shown);
  }
  const auto prices = prices_in(flavors);
  UsageReport report{std::move(query)};
  for (const auto& [heading, by_flavor] : sums) {
    UsageRow row{heading.first, heading.second};
    for (const auto& [flavor, usage] : by_flavor) {
      row.usage += usage;
      if (const auto* price = lookup(prices, FlavorResource{flavor, row.resource})) {
        row.cost = row.cost.value_or(0) + *price * usage.used.approximate() / 3600;
      } else if (std::ranges::any_of(prices,
                                     [&](const auto& each) { return each.first.resource == row.resource; })) {
        report.unpriced.insert({flavor, row.resource});
      }
    }
    row.usage.borrowed = std::clamp(row.usage.borrowed, Quantity{}, std::max(row.usage.used, Quantity{}));
    if (row.usage.used > Quantity{}) report.rows.push_back(std::move(row));
  }
  return report;
}

}  // namespace oncue
