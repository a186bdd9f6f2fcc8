#include "core/model/object.hpp"

#include <mutex>
#include <set>

#include <boost/mp11/algorithm.hpp>

#include "core/model/all_kinds.hpp"

namespace oncue {

const Metadata& metadata_of(const Object& object) {
  return std::visit([](const auto& typed) -> const Metadata& { return typed->metadata; }, object);
}

std::string_view kind_of(const Object& object) {
  if (const auto* other = std::get_if<Ref<OtherObject>>(&object)) return (*other)->own_kind;
  return std::visit([]<class T>(const Ref<T>&) { return T::kind; }, object);
}

std::string_view lasting_name(std::string_view kind) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> names;
  const std::scoped_lock lock(mutex);
  const auto known = names.find(kind);
  return known != names.end() ? *known : *names.emplace(kind).first;
}

bool is_read_by_controllers(std::string_view kind) {
  bool modelled = false;
  boost::mp11::mp_for_each<Object>([&]<class T>(const Ref<T>&) { modelled = modelled || T::kind == kind; });
  return modelled && kind != Event::kind;
}

Object restamped(const Object& object, Version version, std::int64_t generation) {
  return std::visit(
      [&](const auto& typed) -> Object {
        auto copy = *typed;
        copy.metadata.resource_version = version;
        copy.metadata.generation = generation;
        return share(std::move(copy));
      },
      object);
}

}  // namespace oncue
