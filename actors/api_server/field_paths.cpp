#include "actors/api_server/field_paths.hpp"

#include <array>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/schema/conform.hpp"

namespace oncue {
namespace {

constexpr std::array managed_metadata{"labels", "annotations", "finalizers", "ownerReferences", "generateName"};

std::string item_step(const Field& list, const Json& item) {
  return list.is_set ? "v:" + to_text(item) : "k:" + to_text(item_key(list, item));
}

class Flattener {
 public:
  FieldValues values;

  void visit(const std::string& name, const Json& value, const Type* parent) {
    const auto* field = parent ? parent->field(name) : nullptr;
    if (value.is_null()) return;
    path_.push_back("f:" + name);
    if (value.is_object()) {
      if (value.empty()) mark();
      const bool is_metadata = path_.size() == 1 && name == "metadata";
      for (auto at = value.begin(); at != value.end(); ++at) {
        if (is_metadata && !contains(managed_metadata, at.key())) continue;
        visit(at.key(), *at, field && field->shape == Field::Shape::One ? field->type : nullptr);
      }
    } else if (value.is_array() && field && (field->is_set || !field->keys.empty())) {
      for (const auto& item : value) visit_item(*field, item);
    } else {
      values[path_] = &value;
    }
    path_.pop_back();
  }

 private:
  void visit_item(const Field& list, const Json& item) {
    path_.push_back(item_step(list, item));
    if (item.is_object()) {
      mark();
      for (auto at = item.begin(); at != item.end(); ++at) visit(at.key(), *at, list.type);
    } else {
      values[path_] = &item;
    }
    path_.pop_back();
  }

  void mark() {
    static const Json present = true;
    path_.emplace_back(".");
    values[path_] = &present;
    path_.pop_back();
  }

  FieldPath path_;
};

bool remove_below(Json& value, const Field* field, const Type* type, const Json& unwanted, bool is_item);

/// If `object` is an item of `list`, its merge keys are never removed.
void remove_members(Json& object, const Field* list, const Type* type, const Json& unwanted) {
  for (const auto& [step, below] : unwanted.items()) {
    const auto at = step == "." ? object.end() : object.find(step.substr(2));
    if (at == object.end() || (list && contains(list->keys, at.key()))) continue;
    const auto* inner = type ? type->field(at.key()) : nullptr;
    const auto* members = inner && inner->shape != Field::Shape::Map ? inner->type : nullptr;
    if (remove_below(*at, inner, members, below, false)) object.erase(at);
  }
}

/// True if `value` itself must be removed. `field` describes `value`, and `type` its members. `unwanted` is a
/// FieldsV1 tree from `print_fields`.
bool remove_below(Json& value, const Field* field, const Type* type, const Json& unwanted, bool is_item) {
  if (unwanted.empty() || (unwanted.contains(".") && (is_item || value.empty()))) return true;
  if (value.empty()) return false;
  if (value.is_object()) {
    remove_members(value, is_item ? field : nullptr, type, unwanted);
  } else if (value.is_array() && field) {
    for (auto& item : std::exchange(value, Json::array())) {
      const auto below = unwanted.find(item_step(*field, item));
      if (below == unwanted.end() || !remove_below(item, field, type, *below, true))
        value.push_back(std::move(item));
    }
  }
  return value.empty();
}

void parse_below(const Json& tree, FieldPath& path, FieldPaths& paths) {
  if (tree.empty() && !path.empty()) paths.insert(path);
  for (const auto& [step, below] : tree.items()) {
    path.push_back(step);
    parse_below(below, path, paths);
    path.pop_back();
  }
}

}  // namespace

FieldValues fields_of(const Json& document, const Type& type, bool status) {
  Flattener flattener;
  for (auto at = document.begin(); at != document.end(); ++at) {
    if (at.key() != "apiVersion" && at.key() != "kind" && (at.key() == "status") == status)
      flattener.visit(at.key(), *at, &type);
  }
  return std::move(flattener.values);
}

void remove_fields(Json& document, const Type& type, const FieldPaths& paths) {
  remove_below(document, nullptr, &type, print_fields(paths), false);
}

FieldPaths parse_fields(const Json& tree) {
  FieldPath path;
  FieldPaths paths;
  parse_below(tree, path, paths);
  return paths;
}

Json print_fields(const FieldPaths& paths) {
  auto tree = Json::object();
  for (const auto& path : paths) {
    auto* node = &tree;
    for (const auto& step : path) node = &*node->emplace(step, Json::object()).first;
  }
  return tree;
}

std::string describe(const FieldPath& path) {
  std::string text;
  for (const auto& step : path) {
    if (step != ".") text += step.starts_with("f:") ? "." + step.substr(2) : "[" + step.substr(2) + "]";
  }
  return text;
}

}  // namespace oncue
