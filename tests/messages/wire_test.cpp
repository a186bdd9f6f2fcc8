#include "messages/wire.hpp"

#include <boost/core/demangle.hpp>
#include <boost/mp11.hpp>
#include <boost/pfr/core.hpp>
#include <gtest/gtest.h>

#include "actors/api_server/faults.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

namespace mp11 = boost::mp11;

template <class T>
concept IsHandle = requires {
  typename T::signatures;
};

/// Makes random values, and compares them field by field, with no help from the serialiser.
class Walk {
 public:
  explicit Walk(std::uint64_t seed) : dice_(seed) {}

  template <class T>
  T random() {
    if constexpr (requires { T::edit.edit(); }) {
      return {.token = random<std::uint64_t>(), .edit = random_edit(static_cast<decltype(T::edit)*>(nullptr))};
    } else {
      T value{};
      fill(value);
      return value;
    }
  }

  template <class T>
  static bool same(const T& left, const T& right) {
    if constexpr (IsHandle<T>) {
      return true;
    } else if constexpr (std::is_scalar_v<T> || std::derived_from<T, Identity> ||
                         OneOf<T, std::string, std::string_view, Time, Duration, Quantity>) {
      return left == right;
    } else if constexpr (requires { left.edit(); }) {
      return same(left.edit(), right.edit());
    } else if constexpr (requires { left.edit.edit(); }) {
      return left.token == right.token && same(left.edit, right.edit);
    } else if constexpr (requires { left.begin(); }) {
      return std::equal(left.begin(), left.end(), right.begin(), right.end(), same<typename T::value_type>);
    } else if constexpr (requires { *left; }) {
      return left && right ? same(*left, *right) : !left && !right;
    } else if constexpr (requires { left.first; }) {
      return same(left.first, right.first) && same(left.second, right.second);
    } else if constexpr (requires { left.index(); }) {
      return left.index() == right.index() &&
             std::visit([&]<class Held>(const Held& held) { return same(held, std::get<Held>(right)); }, left);
    } else {
      return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return (same(boost::pfr::get<Index>(left), boost::pfr::get<Index>(right)) && ...);
      }
      (std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
    }
  }

 private:
  template <class... Allowed>
  OwnedEdit<Allowed...> random_edit(OwnedEdit<Allowed...>* /*type*/) {
    return mp11::mp_with_index<sizeof...(Allowed)>(
        static_cast<std::size_t>(dice_.below(sizeof...(Allowed))), [&](auto index) -> OwnedEdit<Allowed...> {
          return random<mp11::mp_at<mp11::mp_list<Allowed...>, decltype(index)>>();
        });
  }

  template <class T>
  void fill(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(dice_.below(std::is_enum_v<T> || std::same_as<T, bool> ? 2 : 1'000'000'000));
    } else if constexpr (requires { typename T::mapped_type; }) {
      value[random<std::string>()] = random<typename T::mapped_type>();
    } else if constexpr (requires { value.begin(); }) {
      for (auto count = dice_.below(3); count > 0; --count)
        value.insert(value.end(), random<typename T::value_type>());
    } else if constexpr (!IsHandle<T>) {
      boost::pfr::for_each_field(value, [this](auto& field) { this->fill(field); });
    }
  }

  template <class T>
  void fill(std::optional<T>& value) {
    value = dice_.chance(0.8) ? std::optional(random<T>()) : std::nullopt;
  }
  template <class T>
  void fill(Ref<T>& value) {
    value = share(random<T>());
  }
  template <class... Ts>
  void fill(std::variant<Ts...>& value) {
    mp11::mp_with_index<sizeof...(Ts)>(static_cast<std::size_t>(dice_.below(sizeof...(Ts))),
                                       [&](auto index) { this->fill(value.template emplace<index>()); });
  }
  void fill(PodSets& value) { value = random<std::vector<PodSet>>(); }
  void fill(Object& value) {
    mp11::mp_with_index<std::variant_size_v<Object>>(
        static_cast<std::size_t>(dice_.below(std::variant_size_v<Object>)), [&](auto index) {
          using T = typename std::variant_alternative_t<index, Object>::element_type;
          value = share(random<std::remove_const_t<T>>());
        });
  }
  void fill(std::string& value) { value = std::to_string(dice_.below(1000)) + std::string("\0\xff", 2); }
  void fill(std::string_view& kind) { kind = dice_.chance(0.5) ? Workload::kind : Node::kind; }
  void fill(Duration& value) { value = Duration(dice_.below(1'000'000)); }
  void fill(Time& value) { value = Time(random<Duration>()); }
  void fill(Quantity& value) { value = Quantity::of(dice_.below(INT64_MAX)) * (dice_.below(2001) - 1000); }
  void fill(BlockedWorkload& value) { value = {random<Identity>()}; }
  void fill(PendingWorkload& value) {
    const auto workload = make<Workload>("any", cpu_workload("main", 1 + static_cast<int>(dice_.below(9))));
    value = {random<Identity>(), std::get<Ref<Footprint>>(Footprint::measure(workload, {}, {}))};
  }
  void fill(ReservingWorkload& value) {
    value = {random<Identity>(),
             random<Admission>(),
             random<Time>(),
             random<bool>(),
             random<bool>(),
             random<bool>(),
             random<bool>(),
             random<std::vector<NodeNeeds>>(),
             random<std::vector<Admission>>()};
  }

  Dice dice_;
};

TEST(Wire, EveryMessageSurvivesARoundTrip) {
  Walk walk(1);
  mp11::mp_for_each<mp11::mp_transform<mp11::mp_identity, mp11::mp_rename<AnyMessage, mp11::mp_list>>>(
      [&]<class Message>(mp11::mp_identity<Message>) {
        SCOPED_TRACE(boost::core::demangle(typeid(Message).name()));
        std::vector<Envelope> sent;
        std::vector<char> bytes;
        for (Epoch epoch = 0; epoch < 200; ++epoch)
          append_envelope(bytes, sent.emplace_back(Envelope{epoch, walk.random<Message>(), epoch % 2 == 0}));
        EXPECT_TRUE(Walk::same(sent, read_envelopes(bytes)));
        if (!OneOf<Message, Dismiss, CaughtUp, Introduce>) {
          EXPECT_FALSE(Walk::same(sent[0].payload, sent[1].payload) &&
                       Walk::same(sent[0].payload, sent[2].payload));
        }
      });
}

TEST(Wire, BytesThatAreCutShortAreRefused) {
  std::vector<char> bytes;
  append_envelope(bytes, {1, Walk(2).random<Charge>()});
  for (bytes.pop_back(); !bytes.empty(); bytes.pop_back()) EXPECT_THROW(read_envelopes(bytes), BadInput);
}

}  // namespace
}  // namespace oncue::test
