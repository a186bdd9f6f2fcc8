#include "actors/api_server/protobuf.hpp"

#include <fmt/core.h>
#include <google/protobuf/unknown_field_set.h>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/common/time.hpp"

namespace oncue {
namespace {

using Wire = google::protobuf::UnknownField;

class Message {
 public:
  explicit Message(const std::string& bytes) {
    if (!fields_.ParseFromString(bytes)) throw BadInput("the protobuf body is malformed");
  }

  int size() const { return fields_.field_count(); }
  const Wire& operator[](int index) const { return fields_.field(index); }

  const Wire* find(int number) const {
    for (int index = size(); index-- > 0;) {
      if (fields_.field(index).number() == number) return &fields_.field(index);
    }
    return nullptr;
  }

 private:
  google::protobuf::UnknownFieldSet fields_;
};

// A field that is absent has the zero value.

std::string bytes_of(const Wire* wire) {
  if (wire && wire->type() != Wire::TYPE_LENGTH_DELIMITED)
    throw BadInput(fmt::format("protobuf field {} must hold bytes", wire->number()));
  return wire ? wire->length_delimited() : "";
}

std::int64_t integer_of(const Wire* wire) {
  if (wire && wire->type() != Wire::TYPE_VARINT)
    throw BadInput(fmt::format("protobuf field {} must hold an integer", wire->number()));
  return wire ? static_cast<std::int64_t>(wire->varint()) : 0;
}

bool is_empty(const Wire& wire) {
  return (wire.type() == Wire::TYPE_VARINT && wire.varint() == 0) ||
         (wire.type() == Wire::TYPE_LENGTH_DELIMITED && wire.length_delimited().empty());
}

Json time_of(const Message& message, bool with_fraction) {
  constexpr std::int64_t end_of_year_9999 = 253'402'300'799;
  const auto seconds = integer_of(message.find(1));
  if (seconds <= 0 || seconds > end_of_year_9999) return nullptr;
  auto text = format_time(Time{Seconds(seconds)});
  if (with_fraction) text.insert(text.size() - 1, fmt::format(".{:06}", integer_of(message.find(2)) / 1000));
  return text;
}

Json scalar_of(Scalar scalar, const Wire* wire) {
  if (scalar == Scalar::String) return bytes_of(wire);
  if (scalar == Scalar::Boolean) return integer_of(wire) != 0;
  if (scalar == Scalar::Int32 || scalar == Scalar::Int64) return integer_of(wire);
  const Message wrapper(bytes_of(wire));
  if (scalar == Scalar::Quantity) return bytes_of(wrapper.find(1));
  if (scalar != Scalar::IntOrString) return time_of(wrapper, scalar == Scalar::MicroTime);
  return integer_of(wrapper.find(1)) == 0 ? Json(integer_of(wrapper.find(2))) : Json(bytes_of(wrapper.find(3)));
}

Json object_of(const std::string& bytes, const Type& type, std::vector<std::string>& warnings) {
  const auto value_of = [&](const Field& field, const Wire* wire) {
    if (field.format == "byte") return Json(to_base64(bytes_of(wire)));
    return field.type ? object_of(bytes_of(wire), *field.type, warnings) : scalar_of(field.scalar, wire);
  };
  auto object = Json::object();
  const Message message(bytes);
  for (int index = 0; index < message.size(); ++index) {
    const auto& wire = message[index];
    const auto* field = lookup(type.numbered, static_cast<std::uint32_t>(wire.number()));
    if (!field) {
      if (!is_empty(wire))
        warnings.push_back(
            fmt::format("protobuf field {} of {} is unknown and was dropped; send JSON to keep it",
                        wire.number(), type.name));
    } else if (field->name == "managedFields") {
      continue;  // The server tracks managedFields itself.
    } else if (field->is_inline) {
      object.update(value_of(*field, &wire));
    } else if (field->shape == Field::Shape::Map) {
      const Message entry(bytes_of(&wire));
      object[field->name][bytes_of(entry.find(1))] = value_of(*field, entry.find(2));
    } else if (field->shape == Field::Shape::List) {
      object[field->name].push_back(value_of(*field, &wire));
    } else if (field->type || field->keeps_zero || !is_empty(wire)) {
      object[field->name] = value_of(*field, &wire);
    }
  }
  return object;
}

}  // namespace

Json parse_protobuf(const std::string& body, const Type& type, std::vector<std::string>& warnings) {
  constexpr std::string_view magic{"k8s\0", 4};
  if (!body.starts_with(magic)) throw BadInput("the protobuf body lacks Kubernetes' envelope");
  const Message envelope(body.substr(magic.size()));
  const Message header(bytes_of(envelope.find(1)));
  auto document = object_of(bytes_of(envelope.find(2)), type, warnings);
  document["apiVersion"] = bytes_of(header.find(1));
  document["kind"] = bytes_of(header.find(2));
  return document;
}

}  // namespace oncue
