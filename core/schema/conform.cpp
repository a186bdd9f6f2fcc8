#include "core/schema/conform.hpp"

#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/common/time.hpp"
#include "core/model/quantity.hpp"
#include "core/schema/formats.hpp"

namespace oncue {
namespace {

bool is_integer_within(const Json& value, std::int64_t least, std::int64_t most) {
  if (value.is_number_unsigned()) return value.get<std::uint64_t>() <= static_cast<std::uint64_t>(most);
  return value.is_number_integer() && value.get<std::int64_t>() >= least && value.get<std::int64_t>() <= most;
}

std::optional<Quantity> amount_of(const Json& value) {
  return Quantity::parse(value.is_number() ? value.dump() : text_of(value));
}

/// What the value must be, if it is not.
const char* type_problem(Scalar scalar, const Json& value) {
  const auto unless = [](bool fine, const char* demand) { return fine ? nullptr : demand; };
  switch (scalar) {
    case Scalar::Any: break;
    case Scalar::String: return unless(value.is_string(), "must be text; put it in quotes");
    case Scalar::Boolean: return unless(value.is_boolean(), "must be true or false, without quotes");
    case Scalar::Int32:
      return unless(is_integer_within(value, INT32_MIN, INT32_MAX), "must be a 32-bit integer, without quotes");
    case Scalar::Int64:
      return unless(is_integer_within(value, INT64_MIN, INT64_MAX), "must be a 64-bit integer, without quotes");
    case Scalar::Number: return unless(value.is_number(), "must be a number");
    case Scalar::IntOrString:
      return unless(value.is_string() || value.is_number_integer(), "must be an integer or text");
    case Scalar::Quantity:
      return unless(amount_of(value).has_value(), "must be a quantity, such as 2, 500m, 4G or 4Gi");
    case Scalar::Time:
    case Scalar::MicroTime:
      return unless(parse_time(text_of(value)).has_value(), "must be a time, such as 2026-01-31T09:00:00Z");
    case Scalar::Duration:
      return unless(parse_duration(text_of(value)).has_value(), "must be a duration, such as 90s or 1h30m");
  }
  return nullptr;
}

/// A field of nearly that name, or one of that name which belongs a level deeper.
std::string field_meant(const std::string& name, const Type& type) {
  std::vector<std::string_view> names;
  names.reserve(type.fields.size());
  for (const auto& entry : type.fields) names.emplace_back(entry.first);
  if (const auto meant = likely_meant(name, names); !meant.empty()) return std::string(meant);
  for (const auto& [outer, field] : type.fields) {
    if (field.type && field.shape == Field::Shape::One && outer != "status" && field.type->field(name))
      return fmt::format("{}.{}", outer, name);
  }
  return {};
}

class Conformer {
 public:
  explicit Conformer(Findings& findings) : findings_(findings) {}

  void object(Json& value, const Type& type, const Json& before) {
    if (!value.is_object()) return invalid(value, "must be an object");
    for (auto at = value.begin(); at != value.end();) {
      const bool unknown = !at->is_null() && !type.field(at.key());
      if (unknown && member(before, at.key()) != *at) note_unknown(at.key(), type);
      at = at->is_null() || (unknown && !type.built_in) ? value.erase(at) : std::next(at);
    }
    for (const auto& entry : type.fields) member_of(value, entry.second, before, type.built_in);
  }

 private:
  void member_of(Json& value, const Field& field, const Json& before, bool built_in) {
    auto at = value.find(field.name);
    if (at == value.end() && !field.default_value.is_null())
      at = value.emplace(field.name, field.default_value).first;
    if (at == value.end() && !field.required && !field.immutable) return;
    const auto& old = member(before, field.name);
    descend(path_.empty() ? "" : ".", field.name, "", [&] {
      if (at == value.end() && field.required) findings_.refuse(path_, "Required value");
      if (at != value.end() && *at != old) shaped(*at, field, old, built_in);
      if (field.immutable && !old.is_null() && member(value, field.name) != old) {
        findings_.refuse(path_, "Invalid value: field is immutable; delete the object and create it anew");
      }
    });
  }

  template <class Work>
  void descend(const char* open, const std::string& step, const char* close, Work work) {
    const auto length = path_.size();
    path_.append(open).append(step).append(close);
    work();
    path_.resize(length);
  }

  void invalid(const Json& value, std::string_view demand) {
    findings_.refuse(path_, fmt::format("Invalid value: {:.80}: {}", to_text(value), demand));
  }

  /// Kubernetes' built-in types gain fields with each release, so an unknown field that resembles no known one
  /// is taken to be new, and only gets a warning.
  void note_unknown(const std::string& name, const Type& type) {
    constexpr std::size_t most_advised = 1000;
    UnknownField field{path_.empty() ? name : path_ + "." + name};
    if (advised_++ < most_advised) field.meant = field_meant(name, type);
    if (type.built_in && field.meant.empty()) {
      findings_.warnings.push_back(field.text() + " is kept, but oncue does not act on it");
    } else {
      findings_.unknown_fields.push_back(std::move(field));
    }
  }

  void shaped(Json& value, const Field& field, const Json& before, bool built_in) {
    if (field.ignored) findings_.not_acted_on(path_);
    if (field.shape == Field::Shape::One) return single(value, field, before, built_in);
    if (field.shape == Field::Shape::List ? !value.is_array() : !value.is_object()) {
      return invalid(value, field.shape == Field::Shape::List ? "must be a list" : "must be a map");
    }
    if (field.fewest && value.size() < *field.fewest)
      findings_.refuse(path_, fmt::format("Too few: must have at least {}", *field.fewest));
    if (field.most && value.size() > *field.most)
      findings_.refuse(path_, fmt::format("Too many: must have at most {}", *field.most));
    if (field.shape == Field::Shape::List) return list(value, field, built_in);
    for (auto at = value.begin(); at != value.end(); at = at->is_null() ? value.erase(at) : std::next(at)) {
      if (!at->is_null()) descend("[", at.key(), "]", [&] { entry(at.key(), *at, field, built_in); });
    }
  }

  void list(Json& items, const Field& field, bool built_in) {
    std::set<Json> seen;
    const bool unique = field.keys_are_unique && (field.is_set || !field.keys.empty()) && items.size() > 1;
    for (std::size_t index = 0; index < items.size(); ++index) {
      descend("[", std::to_string(index), "]", [&] {
        auto& item = items[index];
        single(item, field, nullptr, built_in);
        if (!unique) return;
        const auto [key, added] = seen.insert(field.is_set ? item : item_key(field, item));
        if (!added)
          findings_.refuse(path_, fmt::format("Duplicate value: {:.80}; remove or rename one", to_text(*key)));
      });
    }
  }

  void entry(const std::string& key, Json& value, const Field& field, bool built_in) {
    single(value, field, nullptr, built_in);
    if (field.format != "labels" && field.format != "annotations") return;
    if (const auto problem = format_problem("qualifiedName", key)) invalid(key, *problem);
    if (const auto problem = format_problem(field.format == "labels" ? "labelValue" : "", text_of(value)))
      invalid(value, *problem);
  }

  void single(Json& value, const Field& field, const Json& before, bool built_in) {
    if (field.type) return object(value, *field.type, before);
    if (const auto* problem = type_problem(field.scalar, value)) return invalid(value, problem);
    if (!field.allowed.empty() && !contains(field.allowed, text_of(value))) {
      findings_.refuse(path_, fmt::format("Unsupported value: {:.80}: supported values: \"{}\"", to_text(value),
                                          joined(field.allowed, "\", \"")));
    }
    if (const auto problem = format_problem(field.format, text_of(value))) invalid(value, *problem);
    if (field.longest && text_of(value).size() > *field.longest)
      findings_.refuse(path_, fmt::format("Too long: may not be more than {} bytes", *field.longest));
    if (field.min && amount_of(value) < Quantity::of(*field.min))
      invalid(value, fmt::format("must be at least {}", *field.min));
    if (field.max && amount_of(value) > Quantity::of(*field.max))
      invalid(value, fmt::format("must be at most {}", *field.max));
    // Clients expect a quantity to be a string in built-in kinds, and an integer or a string in custom
    // resources.
    if (field.scalar == Scalar::Quantity && (value.is_number_float() || (built_in && value.is_number()))) {
      value = amount_of(value)->text();
    }
  }

  Findings& findings_;
  std::string path_;
  std::size_t advised_ = 0;
};

}  // namespace

void conform(Json& document, const Type& type, const Json& before, Findings& findings) {
  Conformer(findings).object(document, type, before);
}

Json item_key(const Field& list, const Json& item) {
  auto key = Json::object();
  for (const auto& name : list.keys) {
    const auto& value = member(item, name);
    key[name] = value.is_null() ? list.type->field(name)->default_value : value;
  }
  return key;
}

}  // namespace oncue
