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

void read(const Json& json, PodTemplateSpec& value) {
  read(member(json, "metadata"), value.metadata);
  read(member(json, "spec"), value.spec);
  auto rest = member(json, "spec");
  if (!rest.is_object()) return;
  for (const auto* typed : {"nodeSelector", "tolerations", "schedulingGates"}) rest.erase(typed);
  value.verbatim = to_text(rest);
}

}  // namespace

Object decode(std::string_view kind, const Json& document) {
  std::optional<Object> object;
  const auto read_as = [&]<class T>(const Ref<T>&) {
    T value;
    read(document, value);
    object = share(std::move(value));
  };
  boost::mp11::mp_for_each<Object>([&]<class T>(const Ref<T>& tag) {
    if (T::kind == kind) read_as(tag);
  });
  if (!object) read_as(Ref<OtherObject>{});
  return *object;
}

Configuration decode_configuration(const Json& document) {
  Configuration configuration;
  read(document, configuration);
  return configuration;
}

}  // namespace oncue
