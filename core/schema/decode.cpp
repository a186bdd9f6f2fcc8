#include "core/common/lookup.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/fast_parser.hpp"
#include "core/schema/reflection.hpp"

namespace oncue {
namespace {

using Element = simdjson::dom::element;

std::string_view text_in(Element json) { return json.is_string() ? json.get_string().value_unsafe() : ""; }

template <class T>
requires std::is_arithmetic_v<T>
void read(Element json, T& value) { value = as_document(json).get<T>(); }

template <class T>
requires std::is_enum_v<T>
void read(Element json, T& value) {
  boost::describe::enum_from_string(std::string(text_in(json)).c_str(), value);
}

void read(Element json, std::string& value) { value = text_in(json); }
void read(Element json, Version& value) {
  value = Version{parse_integer<std::uint64_t>(text_in(json)).value_or(0)};
}
void read(Element json, Time& value) { value = parse_time(text_in(json)).value(); }
void read(Element json, Duration& value) { value = parse_duration(text_in(json)).value(); }
void read(Element json, Quantity& value) {
  value =
      (json.is_string() ? Quantity::parse(text_in(json)) : Quantity::parse(to_text(as_document(json)))).value();
}
void read(Element json, PodTemplateSpec& value);
void read(Element json, PodSets& value);
template <Described T>
void read(Element json, T& value);

template <class T>
void read(Element json, std::optional<T>& value) {
  read(json, value.emplace());
}

template <class T>
void read(Element json, std::vector<T>& values) {
  const simdjson::dom::array items = json;
  values.clear();
  values.reserve(items.size());
  for (const auto item : items) read(item, values.emplace_back());
}

template <class T>
void read(Element json, std::map<std::string, T>& values) {
  for (const auto [key, value] : simdjson::dom::object(json)) read(value, values[std::string(key)]);
}

template <class T>
void read_member(Element json, std::string_view name, T& value) {
  if (Element field; json[name].get(field) == simdjson::SUCCESS && !field.is_null()) read(field, value);
}

template <Described T>
void read(Element json, T& value) {
  boost::mp11::mp_for_each<FieldsOf<T>>(
      [&]<class Member>(Member) { read_member(json, api_name<Member>(), value.*Member::pointer); });
}

/// An object as canonical JSON text, without the members in `left_out`.
std::string text_without(simdjson::dom::object json, std::initializer_list<std::string_view> left_out) {
  auto rest = Json::object();
  for (const auto [name, value] : json) {
    if (!contains(left_out, name)) rest[std::string(name)] = as_document(value);
  }
  return to_text(rest);
}

std::string content_of(Element document) { return text_without(document, {"apiVersion", "kind", "metadata"}); }

std::string verbatim_of(Element pod) {
  simdjson::dom::object spec;
  if (pod["spec"].get(spec) != simdjson::SUCCESS) return {};
  return text_without(spec, {"nodeSelector", "tolerations", "schedulingGates"});
}

void read(Element json, PodTemplateSpec& value) {
  read_member(json, "metadata", value.metadata);
  read_member(json, "spec", value.spec);
  value.verbatim = verbatim_of(json);
}

void read(Element json, PodSets& value) {
  std::vector<PodSet> pod_sets;
  read(json, pod_sets);
  value = std::move(pod_sets);
}

template <class T>
T read_new(Element json) {
  T value;
  read(json, value);
  if constexpr (std::same_as<T, Pod>) {
    if (!named(value.spec.scheduling_gates, names::admission_gate)) return value;
    value.verbatim = verbatim_of(json);
    if (simdjson::dom::object status; json["status"].get(status) == simdjson::SUCCESS)
      value.verbatim_status = text_without(status, {});
  } else if constexpr (std::same_as<T, Job>) {
    if (value.spec.managed_by == names::multikueue_controller) value.content = content_of(json);
  }
  return value;
}

template <class T>
T decode_as(std::string_view text) {
  return read_new<T>(parse_fast(text).value());
}

OtherObject read_other(std::string_view kind, Element document) {
  OtherObject object{{}, lasting_name(kind), content_of(document)};
  read_member(document, "metadata", object.metadata);
  return object;
}

}  // namespace

Object decode_text(std::string_view kind, std::string_view text) {
  const Element document = parse_fast(text).value();
  std::optional<Object> object;
  boost::mp11::mp_for_each<Object>([&]<class T>(const Ref<T>&) {
    if (T::kind == kind) object = share(read_new<T>(document));
  });
  return object ? *object : share(read_other(kind, document));
}

OtherObject decode_other(std::string_view kind, std::string_view text) {
  return read_other(kind, parse_fast(text).value());
}

WorkloadStatus decode_workload_status(std::string_view text) { return decode_as<WorkloadStatus>(text); }

Object decode(std::string_view kind, const Json& document) { return decode_text(kind, to_text(document)); }
Configuration decode_configuration(const Json& document) { return decode_as<Configuration>(to_text(document)); }
ClusterSettings decode_cluster_settings(const Json& document) {
  return decode_as<ClusterSettings>(to_text(document));
}
TopologyAssignment decode_assignment(const Json& document) {
  return decode_as<TopologyAssignment>(to_text(document));
}
PodTemplateSpec decode_template(const Json& document) { return decode_as<PodTemplateSpec>(to_text(document)); }
Metadata decode_metadata(const Json& document) {
  return decode_as<Metadata>(to_text(member(document, "metadata")));
}

}  // namespace oncue
