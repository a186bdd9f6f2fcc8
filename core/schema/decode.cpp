#include "core/model/lookup.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/reflection.hpp"

namespace oncue {
namespace {

template <class T>
requires std::is_arithmetic_v<T>
void read(const Json& json, T& value) { value = json.get<T>(); }

template <class T>
requires std::is_enum_v<T>
void read(const Json& json, T& value) { boost::describe::enum_from_string(text_of(json).c_str(), value); }

void read(const Json& json, std::string& value) { value = text_of(json); }
void read(const Json& json, Version& value) {
  value = Version{std::strtoull(text_of(json).c_str(), nullptr, 10)};
}
void read(const Json& json, Time& value) { value = parse_time(text_of(json)).value(); }
void read(const Json& json, Duration& value) { value = parse_duration(text_of(json)).value(); }
void read(const Json& json, Quantity& value) {
  value = Quantity::parse(json.is_string() ? text_of(json) : json.dump()).value();
}
void read(const Json& json, PodTemplateSpec& value);
template <Described T>
void read(const Json& json, T& value);

template <class T>
void read(const Json& json, std::optional<T>& value) {
  read(json, value.emplace());
}

template <class T>
void read(const Json& json, std::vector<T>& values) {
  values.assign(json.size(), T{});
  for (std::size_t index = 0; index < values.size(); ++index) read(json[index], values[index]);
}

template <class T>
void read(const Json& json, std::map<std::string, T>& values) {
  for (auto at = json.begin(); at != json.end(); ++at) read(*at, values[at.key()]);
}

template <Described T>
void read(const Json& json, T& value) {
  boost::mp11::mp_for_each<FieldsOf<T>>([&]<class Member>(Member) {
    if (const auto& field = member(json, api_name<Member>()); !field.is_null())
      read(field, value.*Member::pointer);
  });
}

std::string verbatim_of(Json pod_spec) {
  if (!pod_spec.is_object()) return {};
  for (const auto* typed : {"nodeSelector", "tolerations", "schedulingGates"}) pod_spec.erase(typed);
  return to_text(pod_spec);
}

void read(const Json& json, PodTemplateSpec& value) {
  read(member(json, "metadata"), value.metadata);
  read(member(json, "spec"), value.spec);
  value.verbatim = verbatim_of(member(json, "spec"));
}

template <class T>
T read_new(const Json& json) {
  T value;
  read(json, value);
  if constexpr (std::same_as<T, Pod>) {
    if (named(value.spec.scheduling_gates, names::admission_gate)) value.verbatim = verbatim_of(json["spec"]);
  }
  return value;
}

OtherObject read_other(std::string_view kind, const Json& document) {
  auto content = document;
  for (const auto* known : {"apiVersion", "kind", "metadata"}) content.erase(known);
  return {read_new<Metadata>(member(document, "metadata")), lasting_name(kind), to_text(content)};
}

}  // namespace

Object decode(std::string_view kind, const Json& document) {
  std::optional<Object> object;
  boost::mp11::mp_for_each<Object>([&]<class T>(const Ref<T>&) {
    if (T::kind == kind) object = share(read_new<T>(document));
  });
  return object ? *object : share(read_other(kind, document));
}

Configuration decode_configuration(const Json& document) { return read_new<Configuration>(document); }
ClusterSettings decode_cluster_settings(const Json& document) { return read_new<ClusterSettings>(document); }
TopologyAssignment decode_assignment(const Json& document) { return read_new<TopologyAssignment>(document); }
PodTemplateSpec decode_template(const Json& document) { return read_new<PodTemplateSpec>(document); }
Metadata decode_metadata(const Json& document) { return read_new<Metadata>(member(document, "metadata")); }

}  // namespace oncue
