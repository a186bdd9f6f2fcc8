#include "core/model/edit.hpp"

namespace oncue {

Object Edit::applied_to(const Object& stored) const {
  if (!fields) return object;
  return std::visit(
      [&]<class Fields>(const Fields& each) -> Object {
        auto next = *std::get<Ref<typename Fields::Target>>(stored);
        each.apply_to(next);
        return share(std::move(next));
      },
      *fields);
}

}  // namespace oncue
