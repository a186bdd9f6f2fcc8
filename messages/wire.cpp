#include "messages/wire.hpp"

#include <boost/mp11.hpp>
#include <caf/binary_deserializer.hpp>
#include <caf/binary_serializer.hpp>

#include "core/common/bad_input.hpp"
#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "messages/wire_fields.hpp"

namespace oncue {
namespace {

namespace mp11 = boost::mp11;

/// Raise this when a message keeps its layout but changes its meaning.
constexpr int meaning = 1;

template <class T>
concept Sequence = requires(T values) {
  values.insert(values.end(), std::declval<typename T::value_type>());
};

template <class T>
using FieldTypes = mp11::mp_transform<std::remove_reference_t, decltype(WireFields::of(std::declval<T&>()))>;

class Writer {
 public:
  explicit Writer(std::vector<char>& bytes) : sink_(nullptr, bytes) {}

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
      (void)sink_(value);
    } else if constexpr (std::is_enum_v<T>) {
      put(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (Sequence<T>) {
      put(static_cast<std::uint32_t>(value.size()));
      for (const auto& each : value) put(each);
    } else {
      std::apply([this](const auto&... fields) { (this->put(fields), ...); },
                 WireFields::of(const_cast<T&>(value)));
    }
  }

  template <class First, class Second>
  void put(const std::pair<First, Second>& value) {
    put(value.first);
    put(value.second);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const Ref<T>& value) {
    put(value != nullptr);
    if (value) put(*value);
  }
  template <class... Ts>
  void put(const std::variant<Ts...>& value) {
    put(static_cast<std::uint8_t>(value.index()));
    std::visit([this](const auto& each) { this->put(each); }, value);
  }
  void put(const PodSets& value) { put(value.list()); }
  void put(std::string_view kind) { put(std::string(kind)); }
  void put(Duration value) { put(std::int64_t{value.count()}); }
  void put(Time value) { put(value.time_since_epoch()); }
  void put(Quantity value) {
    const auto bits = static_cast<__uint128_t>(value.billionths());
    put(std::pair(static_cast<std::uint64_t>(bits >> 64U), static_cast<std::uint64_t>(bits)));
  }

 private:
  caf::binary_serializer sink_;
};

class Reader {
 public:
  explicit Reader(const std::vector<char>& bytes) : source_(nullptr, bytes) {}

  bool done() const { return source_.remaining() == 0; }

  template <class T>
  T take() {
    auto value = WireFields::blank<T>();
    get(value);
    return value;
  }

 private:
  static void require(bool sound) {
    if (!sound) throw BadInput("another oncue process sent a message that cannot be read");
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
      require(!source_(value));
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(take<std::underlying_type_t<T>>());
    } else if constexpr (Sequence<T>) {
      value.clear();
      for (auto count = take<std::uint32_t>(); count > 0; --count)
        value.insert(value.end(), take<typename T::value_type>());
    } else {
      std::apply([this](auto&... fields) { (this->get(fields), ...); }, WireFields::of(value));
    }
  }

  template <class T>
  void get(std::map<std::string, T>& values) {
    for (auto count = take<std::uint32_t>(); count > 0; --count)
      get(values.try_emplace(values.end(), take<std::string>())->second);
  }
  template <class First, class Second>
  void get(std::pair<First, Second>& value) {
    get(value.first);
    get(value.second);
  }
  template <class T>
  void get(std::optional<T>& value) {
    value = take<bool>() ? std::optional(take<T>()) : std::nullopt;
  }
  template <class T>
  void get(Ref<T>& value) {
    if (take<bool>()) value = share(take<T>());
  }
  template <class... Ts>
  void get(std::variant<Ts...>& value) {
    const auto index = take<std::uint8_t>();
    require(index < sizeof...(Ts));
    mp11::mp_with_index<sizeof...(Ts)>(index, [&](auto which) {
      value.template emplace<which>(take<mp11::mp_at<mp11::mp_list<Ts...>, decltype(which)>>());
    });
  }
  /// The only string views in a message are names of kinds, which are interned and so never dangle.
  void get(std::string_view& name) { name = lasting_name(take<std::string>()); }
  void get(PodSets& value) { value = take<std::vector<PodSet>>(); }
  void get(Duration& value) { value = Duration(take<std::int64_t>()); }
  void get(Time& value) { value = Time(take<Duration>()); }
  void get(Quantity& value) {
    const auto [high, low] = take<std::pair<std::uint64_t, std::uint64_t>>();
    value = Quantity::of_billionths(static_cast<Quantity::Billionths>(__uint128_t{high} << 64U | low));
  }

  caf::binary_deserializer source_;
};

template <class T>
void describe(std::string& shape);

template <class List>
void describe_each(std::string& shape, char opening) {
  shape += opening;
  mp11::mp_for_each<mp11::mp_transform<mp11::mp_identity, mp11::mp_rename<List, mp11::mp_list>>>(
      [&]<class T>(mp11::mp_identity<T>) { describe<std::remove_const_t<T>>(shape); });
  shape += ')';
}

template <class T>
void describe(std::string& shape) {
  if constexpr (std::is_scalar_v<T> || OneOf<T, std::string, std::string_view, Time, Duration, Quantity>) {
    shape += std::is_scalar_v<T> || std::same_as<T, Quantity> ? std::to_string(sizeof(T)) + "," : "s";
  } else if constexpr (requires { typename T::value_type; }) {
    describe_each<mp11::mp_list<typename T::value_type>>(shape,
                                                         Sequence<T> || std::same_as<T, PodSets> ? '*' : '?');
  } else if constexpr (requires { typename T::element_type; }) {
    describe_each<mp11::mp_list<typename T::element_type>>(shape, '?');
  } else if constexpr (requires { typename T::first_type; }) {
    describe_each<T>(shape, '(');
  } else if constexpr (requires(T value) { value.valueless_by_exception(); }) {
    describe_each<T>(shape, '|');
  } else {
    describe_each<FieldTypes<T>>(shape, '(');
  }
}

}  // namespace

void append_envelope(std::vector<char>& bytes, const Envelope& envelope) { Writer(bytes).put(envelope); }

std::vector<Envelope> read_envelopes(const std::vector<char>& bytes) {
  std::vector<Envelope> envelopes;
  for (Reader reader(bytes); !reader.done();) envelopes.push_back(reader.take<Envelope>());
  return envelopes;
}

const std::string& protocol_version() {
  static const auto version = [] {
    std::string shape;
    describe<Envelope>(shape);
    return std::to_string(meaning) + "." + short_digest(shape);
  }();
  return version;
}

}  // namespace oncue
