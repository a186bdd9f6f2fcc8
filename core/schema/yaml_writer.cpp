#include <yaml-cpp/yaml.h>

#include "core/schema/yaml.hpp"
#include "core/schema/yaml_scalars.hpp"

namespace oncue {
namespace {

void emit(YAML::Emitter& out, const Json& value) {
  if (value.is_object()) {
    out << (value.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [name, each] : value.items()) {
      out << YAML::Key;
      if (!yaml_scalar(name, "?").is_string() || name == "<<") out << YAML::DoubleQuoted;
      out << name << YAML::Value;
      emit(out, each);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << (value.empty() || value.front().is_primitive() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const auto& each : value) emit(out, each);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    // Always quoted, so that no text can be taken for a number or a boolean.
    out << YAML::DoubleQuoted << text_of(value);
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << value.dump();
  }
}

}  // namespace

std::string to_yaml(const Json& document) {
  YAML::Emitter out;
  emit(out, document);
  return out.c_str();
}

}  // namespace oncue
