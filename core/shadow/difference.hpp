#pragma once

#include <array>

#include "core/shadow/choice.hpp"

namespace oncue {

/// One case in which oncue would not do what Kueue does.
struct Difference {
  enum class Kind {
    /// oncue would admit a workload that Kueue keeps pending.
    Admission,
    /// oncue would have admitted this workload, and Kueue gave the quota to `other`.
    Order,
    /// Kueue reserved quota for a workload that oncue would have kept pending.
    Wait,
    Flavor,
    /// The same flavors, but another number of Pods or other amounts.
    Charge,
    Victims,
    Disruption,
    UnsupportedObject,
    UnsupportedSetting,
  };

  Kind kind = Kind::Admission;
  /// A job, such as "Job team/train", another object, or a field of the Configuration.
  std::string subject;
  /// False if timing alone can explain it.
  bool lasting = false;
  Time since;
  /// Empty while it holds.
  std::optional<Time> until;
  Choice oncue;
  Choice kueue;
  /// For `Order`.
  std::string other;
  /// For `Disruption`, and for what is unsupported.
  std::string why;
};

/// The names of the kinds in metrics, in the order of `Difference::Kind`.
inline constexpr std::array difference_kinds{
    "admission",          "order", "wait", "flavor", "charge", "victims", "disruption", "unsupported_object",
    "unsupported_setting"};

inline const char* name_of(Difference::Kind kind) {
  return difference_kinds.at(static_cast<std::size_t>(kind));
}

/// How two choices for one workload differ, if they do. The Nodes of a placement are not compared.
std::optional<Difference::Kind> difference_between(const Choice& oncue, const Choice& kueue);

/// Whether oncue could take the cluster over now, and the counts that this rests on.
struct TakeoverVerdict {
  enum class Answer { Unknown, Safe, Unsafe };

  Answer answer = Answer::Unknown;
  std::size_t disruptions = 0;
  std::size_t unsupported_objects = 0;
  /// Since the start: the decisions of Kueue that oncue would have made too, and the differences.
  std::size_t agreements = 0;
  std::size_t lasting = 0;
  std::size_t passing = 0;
};

std::string describe(const Difference& difference, Time now);
std::string describe(const TakeoverVerdict& verdict);

}  // namespace oncue
