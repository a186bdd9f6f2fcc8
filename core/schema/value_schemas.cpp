#include "core/schema/value_schemas.hpp"

namespace oncue {
namespace {

Json list_schema(const Field& field, const Json& item, bool built_in) {
  Json schema{{"type", "array"}, {"items", item}, {"x-kubernetes-list-type", field.is_set ? "set" : "atomic"}};
  if (!field.keys.empty())
    schema.update({{"x-kubernetes-list-type", "map"}, {"x-kubernetes-list-map-keys", field.keys}});
  if (built_in && !field.keys.empty()) schema["x-kubernetes-patch-merge-key"] = field.keys.front();
  if (built_in && (field.is_set || !field.keys.empty())) {
    schema["x-kubernetes-patch-strategy"] = field.name == "volumes" ? "merge,retainKeys" : "merge";
  }
  if (field.fewest) schema["minItems"] = *field.fewest;
  if (field.most) schema["maxItems"] = *field.most;
  return schema;
}

}  // namespace

Json scalar_schema(Scalar scalar) {
  switch (scalar) {
    case Scalar::Any: return {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
    case Scalar::Boolean: return {{"type", "boolean"}};
    case Scalar::Int32: return {{"type", "integer"}, {"format", "int32"}};
    case Scalar::Int64: return {{"type", "integer"}, {"format", "int64"}};
    case Scalar::Number: return {{"type", "number"}};
    case Scalar::Quantity:
    case Scalar::IntOrString:
      return {{"x-kubernetes-int-or-string", true}, {"type", "string"}, {"format", "int-or-string"}};
    case Scalar::Time:
    case Scalar::MicroTime: return {{"type", "string"}, {"format", "date-time"}};
    case Scalar::String:
    case Scalar::Duration: break;
  }
  return {{"type", "string"}};
}

Json shaped_schema(const Field& field, Json schema, bool built_in) {
  if (!field.allowed.empty()) schema["enum"] = field.allowed;
  if (field.longest) schema["maxLength"] = *field.longest;
  if (field.shape == Field::Shape::List) schema = list_schema(field, schema, built_in);
  if (field.shape == Field::Shape::Map) schema = {{"type", "object"}, {"additionalProperties", schema}};
  if (!field.default_value.is_null()) schema["default"] = field.default_value;
  if (!field.about.empty())
    schema["description"] = field.about + (field.ignored ? " oncue does not act on it." : "");
  return schema;
}

}  // namespace oncue
