#include "actors/api_server/strategic_merge.hpp"

#include <algorithm>
#include <set>

#include "core/common/lookup.hpp"
#include "core/schema/conform.hpp"

namespace oncue {
namespace {

constexpr std::string_view order_directive = "$setElementOrder/";
constexpr std::string_view delete_directive = "$deleteFromPrimitiveList/";

void merge_object(Json& target, const Json& patch, const Type* type);

Json identity_of(const Field& list, const Json& item) { return list.is_set ? item : item_key(list, item); }

bool merges_by_item(const Field* field) { return field && (field->is_set || !field->keys.empty()); }

void merge_list(Json& target, const Json& patch, const Field& field) {
  const auto replaces = [](const Json& item) {
    return member(item, "$patch") == "replace" && item.size() == 1;
  };
  if (!target.is_array() || std::any_of(patch.begin(), patch.end(), replaces)) target = Json::array();
  std::map<Json, std::size_t> places;
  for (std::size_t index = 0; index < target.size(); ++index)
    places.emplace(identity_of(field, target[index]), index);
  for (const auto& item : patch) {
    if (replaces(item)) continue;
    if (!field.is_set && !item.is_object()) throw BadInput("each item of " + field.name + " must be an object");
    const auto index = places.emplace(identity_of(field, item), target.size()).first->second;
    if (field.is_set) {
      target[index] = item;
    } else {
      merge_object(target[index], item, field.type);
    }
  }
  target.erase(std::remove(target.begin(), target.end(), nullptr), target.end());
}

/// The items that `order` names take that order, and the others keep their places.
void reorder(Json& list, const Json& order, const Field& field) {
  std::map<Json, std::size_t> ranks;
  for (const auto& item : order) ranks.emplace(identity_of(field, item), ranks.size());
  std::vector<std::size_t> places;
  std::multimap<std::size_t, Json> ranked;
  for (std::size_t index = 0; index < list.size(); ++index) {
    if (const auto* rank = lookup(ranks, identity_of(field, list[index]))) {
      places.push_back(index);
      ranked.emplace(*rank, std::move(list[index]));
    }
  }
  auto place = places.begin();
  for (auto& [rank, item] : ranked) list[*place++] = std::move(item);
}

void obey(Json& target, const std::string& directive, const Json& value, const Type* type) {
  const auto name = directive.substr(directive.find('/') + 1);
  const auto* field = type ? type->field(name) : nullptr;
  if (directive == "$retainKeys") {
    const std::set<Json> retained(value.begin(), value.end());
    for (auto at = target.begin(); at != target.end();)
      at = retained.contains(at.key()) ? std::next(at) : target.erase(at);
  } else if (!member(target, name).is_array()) {
    return;
  } else if (auto& list = target[name]; directive.starts_with(delete_directive)) {
    const std::set<Json> deleted(value.begin(), value.end());
    std::erase_if(list.get_ref<Json::array_t&>(), [&](const Json& item) { return deleted.contains(item); });
  } else if (directive.starts_with(order_directive) && merges_by_item(field)) {
    reorder(list, value, *field);
  }
}

/// Leaves `target` null if the patch deletes it.
void merge_object(Json& target, const Json& patch, const Type* type) {
  const auto& how = text_of(member(patch, "$patch"));
  if (how == "delete") {
    target = nullptr;
    return;
  }
  if (!target.is_object() || how == "replace") target = Json::object();
  for (const auto& [name, value] : patch.items()) {
    if (name.starts_with('$')) continue;
    const auto* field = type ? type->field(name) : nullptr;
    auto& slot = target[name];
    if (value.is_object()) {
      merge_object(slot, value, field && field->shape == Field::Shape::One ? field->type : nullptr);
    } else if (value.is_array() && merges_by_item(field)) {
      merge_list(slot, value, *field);
    } else {
      slot = value;
    }
    if (slot.is_null()) target.erase(name);
  }
  for (const auto& [name, value] : patch.items()) {
    if (name.starts_with('$')) obey(target, name, value, type);
  }
}

}  // namespace

void strategic_merge(Json& target, const Json& patch, const Type& type) {
  if (!patch.is_object()) throw BadInput("the patch must be an object");
  merge_object(target, patch, &type);
}

}  // namespace oncue
