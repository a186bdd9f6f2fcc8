#pragma once

#include "core/accounting/usage.hpp"

// How totals are laid out in UsageRecords. All of this is a stored format.
namespace oncue {

/// A month's consumers are spread over at most this many records, by a hash. So a record stays small, and no
/// two writers can disagree on where a consumer belongs.
inline constexpr std::uint32_t usage_parts = 128;

/// On a record: its month, so that a reader can leave out the others.
inline constexpr auto month_label = "accounting.oncue/month";

std::uint32_t usage_part_of(const Consumer& consumer);

struct RecordId {
  Month month;
  std::uint32_t part = 0;

  /// The record's name, such as "2026-03-part-17".
  std::string text() const;
  /// Empty for any other name.
  static std::optional<RecordId> named(std::string_view name);
  auto operator<=>(const RecordId&) const = default;
};

/// Names an attempt in `alsoCounted`.
std::string attempt_id(const std::string& workload_uid, Time start);

/// Visits what the record has for the days of `days`.
void visit_totals(const UsageRecordSpec& record, Month month, const Period& days, const ConsumerFilter& wanted,
                  const UsageVisitor& visit);

/// Usage to add to a record, by the day of its month.
using Charges = std::map<Consumer, std::map<FlavorResource, std::map<Day, Usage>>>;
void add_charges(UsageRecordSpec& record, Month month, const Charges& charges);

}  // namespace oncue
