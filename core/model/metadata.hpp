#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/common/time.hpp"

// The types in core/model match the API field for field: `node_labels` here is `nodeLabels` there.
namespace oncue {

/// A value that never changes, and so can be shared between actors.
template <class T>
using Ref = std::shared_ptr<const T>;

template <class T>
Ref<T> share(T value) {
  return std::make_shared<const T>(std::move(value));
}

using Labels = std::map<std::string, std::string>;

/// A resourceVersion. A later write has a greater one.
enum class Version : std::uint64_t {};

/// Names an object of a known kind. The namespace of a cluster-wide object is empty.
struct Key {
  std::string namespace_;
  std::string name;

  std::string text() const { return namespace_.empty() ? name : namespace_ + "/" + name; }
  auto operator<=>(const Key&) const = default;
};

struct OwnerReference {
  std::string api_version;
  std::string kind;
  std::string name;
  std::string uid;
  std::optional<bool> controller;
  std::optional<bool> block_owner_deletion;

  bool operator==(const OwnerReference&) const = default;
};

struct Metadata {
  std::string name;
  std::string namespace_;
  std::string uid;
  Version resource_version{};
  std::int64_t generation = 0;
  Time creation_timestamp;
  std::optional<Time> deletion_timestamp;
  Labels labels;
  Labels annotations;
  std::vector<std::string> finalizers;
  std::vector<OwnerReference> owner_references;
  std::optional<std::int64_t> deletion_grace_period_seconds;

  Key key() const { return {namespace_, name}; }
  /// The owner that manages this object, or null.
  const OwnerReference* controller() const;
};

/// An owner reference that names `owner` as the controller.
OwnerReference controlled_by(std::string_view api_version, std::string_view kind, const Metadata& owner);

struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;
  Time last_transition_time;
  std::optional<std::int64_t> observed_generation;

  bool operator==(const Condition&) const = default;
};

using Conditions = std::vector<Condition>;

const Condition* find_condition(const Conditions& conditions, std::string_view type);
/// The condition if its status is True, else null.
const Condition* if_true(const Conditions& conditions, std::string_view type);
inline bool holds(const Conditions& conditions, std::string_view type) {
  return if_true(conditions, type) != nullptr;
}

/// A condition without its type, time and generation.
struct ConditionState {
  bool holds = false;
  std::string reason;
  std::string message;

  bool operator==(const ConditionState&) const = default;
};

/// Leaves a condition that already says `state` untouched. `lastTransitionTime` changes only with the status.
void set_condition(Conditions& conditions, std::string_view type, const ConditionState& state, Time now,
                   std::int64_t generation);
void remove_condition(Conditions& conditions, std::string_view type);

}  // namespace oncue
