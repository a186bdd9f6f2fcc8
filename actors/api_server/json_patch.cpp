#include "actors/api_server/json_patch.hpp"

#include <numeric>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

/// The library aborts the process when asked to add a value below a string or a number, so that is refused
/// here.
void apply_one(Json& document, const Json& operation) {
  const auto& verb = member(operation, "op");
  const auto& path = member(operation, "path");
  if (const auto& from = member(operation, "from"); verb == "move" && from.is_string()) {
    auto value = document.at(Json::json_pointer(text_of(from)));
    apply_one(document, {{"op", "remove"}, {"path", from}});
    return apply_one(document, {{"op", "add"}, {"path", path}, {"value", std::move(value)}});
  }
  if ((verb == "add" || verb == "copy") && !text_of(path).empty()) {
    const auto parent = Json::json_pointer(text_of(path)).parent_pointer();
    if (const auto& holder = document.at(parent); holder.is_primitive() && !holder.is_null())
      throw Json::out_of_range::create(404, "'" + parent.to_string() + "' is neither an object nor a list",
                                       nullptr);
  }
  document.patch_inplace(Json::array({operation}));
}

/// A list whose items stay where they are until `close`. Meanwhile operations only reorder their indexes.
class OpenList {
 public:
  OpenList(Json& list, const std::string& path) : list_(list), prefix_(path + "/"), order_(list.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  /// False, with nothing changed, if the operation is about something else or fails.
  bool apply(const Json& operation) try {
    const auto path = text_of(member(operation, "path"));
    if (!path.starts_with(prefix_) || operation.contains("from")) return false;
    const auto end = std::min(path.find('/', prefix_.size()), path.size());
    const auto step = path.substr(prefix_.size(), end - prefix_.size());
    const auto index =
        step == "-" ? order_.size() : parse_integer<std::size_t>(step).value_or(order_.size() + 1);
    if (index > order_.size() || (step != "-" && step != std::to_string(index))) return false;
    const auto at = order_.begin() + static_cast<std::ptrdiff_t>(index);
    const auto& verb = member(operation, "op");
    if (end == path.size() && verb == "add") {
      list_.push_back(operation.at("value"));
      order_.insert(at, static_cast<std::uint32_t>(list_.size() - 1));
    } else if (at == order_.end()) {
      return false;
    } else if (end == path.size() && verb == "remove") {
      order_.erase(at);
    } else {
      auto within = operation;
      within["path"] = path.substr(end);
      apply_one(list_[*at], within);
    }
    return true;
  } catch (const Json::exception&) {
    return false;
  }

  void close() {
    auto items = Json::array();
    for (const auto index : order_) items.push_back(std::move(list_[index]));
    list_ = std::move(items);
  }

 private:
  Json& list_;
  std::string prefix_;
  std::vector<std::uint32_t> order_;
};

}  // namespace

void apply_json_patch(Json& document, const Json& operations) {
  if (!operations.is_array()) return document.patch_inplace(operations);
  for (auto next = operations.begin(); next != operations.end();) {
    apply_one(document, *next);
    const auto& done = *next++;
    if (done["op"] != "add" && done["op"] != "remove") continue;
    const auto parent = Json::json_pointer(text_of(done["path"])).parent_pointer();
    if (!document.contains(parent) || !document[parent].is_array()) continue;
    OpenList list(document[parent], parent.to_string());
    while (next != operations.end() && list.apply(*next)) ++next;
    list.close();
  }
}

}  // namespace oncue
