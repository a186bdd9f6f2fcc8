#include "core/model/metadata.hpp"

#include <algorithm>

namespace oncue {
namespace {

/// The API refuses a longer message. The cut falls between characters.
std::string within_limit(const std::string& message) {
  std::size_t size = 32768;
  if (message.size() <= size) return message;
  while ((static_cast<unsigned char>(message[size]) & 0xC0U) == 0x80U) --size;
  return message.substr(0, size);
}

}  // namespace

const OwnerReference* Metadata::controller() const {
  const auto at = std::ranges::find(owner_references, std::optional(true), &OwnerReference::controller);
  return at == owner_references.end() ? nullptr : &*at;
}

OwnerReference controlled_by(std::string_view api_version, std::string_view kind, const Metadata& owner) {
  return {std::string(api_version), std::string(kind), owner.name, owner.uid, true, true};
}

const Condition* find_condition(const Conditions& conditions, std::string_view type) {
  const auto at = std::ranges::find(conditions, type, &Condition::type);
  return at == conditions.end() ? nullptr : &*at;
}

const Condition* if_true(const Conditions& conditions, std::string_view type) {
  const auto* condition = find_condition(conditions, type);
  return condition && condition->status == "True" ? condition : nullptr;
}

void set_condition(Conditions& conditions, std::string_view type, const ConditionState& state, Time now,
                   std::int64_t generation) {
  Condition next{std::string(type), state.holds ? "True" : "False",
                 state.reason,      within_limit(state.message),
                 as_stored(now),    generation};
  const auto at = std::ranges::find(conditions, type, &Condition::type);
  if (at == conditions.end()) {
    conditions.push_back(std::move(next));
    return;
  }
  if (at->status == next.status) {
    if (at->reason == next.reason && at->message == next.message) return;
    next.last_transition_time = at->last_transition_time;
  }
  *at = std::move(next);
}

void remove_condition(Conditions& conditions, std::string_view type) {
  std::erase_if(conditions, [&](const Condition& condition) { return condition.type == type; });
}

}  // namespace oncue
