#include "core/schema/codec.hpp"
#include "core/schema/reflection.hpp"

namespace oncue {
namespace {

// As in Kubernetes, empty values are omitted: these functions return null for them.

template <class T>
requires std::is_arithmetic_v<T> Json write(T value) { return value; }

template <class T>
requires std::is_enum_v<T> Json write(T value) { return boost::describe::enum_to_string(value, ""); }

Json write(const std::string& value) { return value.empty() ? Json() : Json(value); }
Json write(Time value) { return value == Time{} ? Json() : Json(format_time(value)); }
Json write(Quantity value) { return value.text(); }
Json write(const Metadata& metadata);
Json write(const PodTemplateSpec& value);
Json write(const PodSets& pod_sets);
template <Described T>
Json write(const T& value);

/// For list items, map values and set optionals, which must appear even if they are empty.
template <class T>
Json write_present(const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    return value;
  } else {
    auto json = write(value);
    return json.is_null() ? Json::object() : std::move(json);
  }
}

template <class T>
Json write(const std::optional<T>& value) {
  return value ? write_present(*value) : Json();
}

template <class T>
Json write(const std::vector<T>& values) {
  Json json;
  for (const auto& value : values) json.push_back(write_present(value));
  return json;
}

template <class T>
Json write(const std::map<std::string, T>& values) {
  Json json;
  for (const auto& [key, value] : values) json[key] = write_present(value);
  return json;
}

void put(Json& object, const std::string& name, Json value) {
  if (!value.is_null()) object[name] = std::move(value);
}

template <class T, class Wanted>
Json write_fields(const T& value, Wanted wanted) {
  Json json;
  boost::mp11::mp_for_each<FieldsOf<T>>([&]<class Member>(Member) {
    if (wanted(api_name<Member>())) put(json, api_name<Member>(), write(value.*Member::pointer));
  });
  return json;
}

template <Described T>
Json write(const T& value) {
  return write_fields(value, [](const std::string&) { return true; });
}

Json write(const PodSets& pod_sets) { return write(pod_sets.list()); }

Json write(const Metadata& metadata) {
  Json json;
  put(json, "name", write(metadata.name));
  put(json, "namespace", write(metadata.namespace_));
  put(json, "labels", write(metadata.labels));
  put(json, "annotations", write(metadata.annotations));
  put(json, "finalizers", write(metadata.finalizers));
  put(json, "ownerReferences", write(metadata.owner_references));
  return json;
}

Json write(const PodTemplateSpec& value) {
  auto spec = value.verbatim.empty() ? write(value.spec) : parse_stored(value.verbatim);
  put(spec, "nodeSelector", write(value.spec.node_selector));
  put(spec, "tolerations", write(value.spec.tolerations));
  put(spec, "schedulingGates", write(value.spec.scheduling_gates));
  Json json;
  put(json, "metadata", write(value.metadata));
  put(json, "spec", std::move(spec));
  return json;
}

}  // namespace

Json encode(const Object& object, Part part) {
  auto document = std::visit(
      [&](const auto& typed) {
        if (part == Part::Finalizers)
          return Json{{"metadata", {{"finalizers", write(typed->metadata.finalizers)}}}};
        return write_fields(
            *typed, [&](const std::string& name) { return (name == "status") == (part == Part::Status); });
      },
      object);
  if (const auto other = part == Part::Finalizers ? nullptr : Change{object}.as<OtherObject>()) {
    auto content = parse_stored(other->content);
    for (const auto& [name, value] : content.items()) {
      if ((name == "status") == (part == Part::Status)) document[name] = std::move(value);
    }
  }
  return document.is_null() ? Json::object() : document;
}

Ref<OtherObject> as_other(const Object& job) {
  const Change change{job};
  if (const auto batch = change.as<Job>(); batch && !batch->content.empty())
    return share(OtherObject{batch->metadata, Job::kind, batch->content});
  const auto pod = change.as<Pod>();
  if (!pod || pod->verbatim.empty()) return change.as<OtherObject>();
  auto content = write(PodTemplateSpec{.spec = pod->spec, .verbatim = pod->verbatim});
  if (!pod->verbatim_status.empty()) content["status"] = parse_stored(pod->verbatim_status);
  return share(OtherObject{pod->metadata, Pod::kind, to_text(content)});
}

Json encode(const TopologyAssignment& assignment) { return write(assignment); }
Json encode(const PodTemplateSpec& pods) { return write(pods); }

}  // namespace oncue
