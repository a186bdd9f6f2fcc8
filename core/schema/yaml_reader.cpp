#include <istream>
#include <utility>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "core/common/lookup.hpp"
#include "core/schema/yaml.hpp"
#include "core/schema/yaml_scalars.hpp"

namespace oncue {
namespace {

/// Feeds the text to yaml-cpp, and limits how far it reads ahead. yaml-cpp buffers a whole bracketed collection
/// before it emits any event, at some hundred bytes for each punctuation mark, so a large one could exhaust
/// memory.
class Feed : public std::streambuf {
 public:
  explicit Feed(std::string text) : text_(std::move(text)) { setg(text_.data(), text_.data(), text_.data()); }
  void caught_up() { signs_ = 0; }

 protected:
  int_type underflow() override {
    constexpr std::size_t piece_size = 4096;
    constexpr std::ptrdiff_t most_signs = 300'000;
    const auto piece = std::string_view(text_).substr(static_cast<std::size_t>(gptr() - eback()), piece_size);
    signs_ +=
        std::ranges::count_if(piece, [](char each) { return contains(std::string_view("[]{},:?"), each); });
    if (signs_ > most_signs)
      throw BadInput(
          "one value has more than 300,000 brackets, commas and colons; write it with indentation, or "
          "as a file of plain JSON");
    setg(eback(), gptr(), gptr() + piece.size());
    return piece.empty() ? traits_type::eof() : traits_type::to_int_type(piece.front());
  }

 private:
  std::string text_;
  std::ptrdiff_t signs_ = 0;
};

/// Builds documents from the parser's events, so that parsing stops as soon as a text exceeds a limit.
class Builder : public YAML::EventHandler {
 public:
  /// Aliases can expand a small text into a huge document, so each copied value is charged to `budget_` by its
  /// size.
  Builder(const std::string& text, Lines* lines)
      // yaml-cpp accepts a quote that is still open at the end of the text, but not at the end marker "...".
      : feed_(text + (text.ends_with('\n') ? "..." : "")),
        budget_((4U << 20U) + 20 * text.size()),
        lines_(lines) {
    std::istream input(&feed_);
    try {
      for (YAML::Parser parser(input); parser.HandleNextDocument(*this);) anchors_.clear();
    } catch (const YAML::Exception& error) {
      if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR || error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
        throw BadInput(fmt::format("line {}: a quote is never closed, here or a little below", line_));
      // The parser would repeat the text, which may be a Secret's value.
      if (error.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR))
        throw BadInput(
            fmt::format("line {}: an alias has no anchor; quote text that starts with *", error.mark.line + 1));
      throw BadInput(fmt::format("line {}: {}{}", error.mark.line + 1, error.msg, advice(text, error)));
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("line {}: {}", line_, error.what()));
    }
  }

  std::vector<Json> documents;

  void OnDocumentStart(const YAML::Mark& mark) override {
    note(mark);
    // If yaml-cpp cannot get past a token, it would otherwise emit empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos) throw BadInput("a comma is out of place");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    note(mark);
    add({nullptr, value_cost}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    note(mark);
    if (!anchors_.contains(anchor)) throw BadInput("an alias is inside what it stands for");
    pay(anchors_.at(anchor).cost);
    check_depth(anchors_.at(anchor).depth);
    add(anchors_.at(anchor), YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    note(mark);
    if (awaits_key()) open_.back().merges = text == "<<" && tag != "!";
    add({yaml_scalar(text, tag), value_cost + text.size()}, anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, Json::array(), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, Json::object(), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  static constexpr std::size_t value_cost = 32;

  struct Value {
    Json json;
    std::size_t cost = 0;
    int depth = 0;
  };

  struct Open {
    Value value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    /// Of a map: the key whose value comes next, whether that is "<<", and what has been merged in.
    std::optional<std::string> key;
    bool merges = false;
    Json merged = Json::object();
  };

  static const char* advice(const std::string& text, const YAML::Exception& error) {
    const auto at = std::min(static_cast<std::size_t>(error.mark.pos), text.size());
    const auto start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    if (text.find('\t', start) < text.find_first_not_of(" \t", start)) return "; indent with spaces, not tabs";
    return "; check the indentation, and quote text that has \": \" or starts with a sign";
  }

  bool awaits_key() const { return !open_.empty() && open_.back().value.json.is_object() && !open_.back().key; }

  void note(const YAML::Mark& mark) {
    feed_.caught_up();
    line_ = static_cast<std::size_t>(mark.line) + 1;
    if (open_.empty() || open_.back().value.json.is_array()) note_line();
  }

  void note_line() {
    if (!lines_) return;
    auto place = std::to_string(documents.size());
    for (const auto& each : open_) place += "." + each.key.value_or(std::to_string(each.value.json.size()));
    (*lines_)[place] = line_;
  }

  void pay(std::size_t cost) {
    if (cost > budget_)
      throw BadInput("its aliases make it more than 20 times as large; write some of them out");
    budget_ -= cost;
  }

  void check_depth(int more) const {
    if (std::ssize(open_) + more > deepest_nesting)
      throw BadInput(fmt::format("it nests more than {} levels deep", deepest_nesting));
  }

  void open(const YAML::Mark& mark, Json empty, YAML::anchor_t anchor) {
    note(mark);
    check_depth(1);
    open_.push_back({{std::move(empty), value_cost, 1}, anchor});
  }

  void close() {
    auto done = std::move(open_.back());
    open_.pop_back();
    if (!done.merged.empty()) done.value.json.insert(done.merged.begin(), done.merged.end());
    add(std::move(done.value), done.anchor);
  }

  void add(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      pay(value.cost / 4);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (!value.json.is_null()) documents.push_back(std::move(value.json));
      return;
    }
    auto& parent = open_.back();
    parent.value.cost += value.cost;
    parent.value.depth = std::max(parent.value.depth, value.depth + 1);
    if (parent.value.json.is_array()) return parent.value.json.push_back(std::move(value.json));
    if (!parent.key) return take_key(parent, value.json);
    const auto key = *std::exchange(parent.key, std::nullopt);
    if (std::exchange(parent.merges, false)) return merge(parent, std::move(value.json));
    parent.value.json[key] = std::move(value.json);
  }

  void take_key(Open& map, const Json& key) {
    if (key.is_null() || key.is_structured())
      throw BadInput("a key must be text; quote it, and fill in a template before it is read");
    map.key = key.is_string() ? text_of(key) : key.dump();
    if (!map.merges && map.value.json.contains(*map.key))
      throw BadInput(fmt::format("the key \"{:.80}\" appears twice; remove one, or put --- between two objects",
                                 *map.key));
    note_line();
  }

  /// Refuses a "<<" that gives an earlier key another value: YAML keeps the earlier value, and kubectl the
  /// merged one.
  static void merge(Open& map, Json sources) {
    for (const auto& source : sources.is_array() ? std::move(sources) : Json::array({std::move(sources)})) {
      if (!source.is_object()) throw BadInput("<< must be given a map, or a list of maps");
      for (const auto& [name, value] : source.items()) {
        if (map.merged.emplace(name, value).second && map.value.json.value(name, value) != value)
          throw BadInput(
              fmt::format("<< also sets \"{:.80}\", so either could win; put << before the other keys", name));
      }
    }
  }

  Feed feed_;
  std::size_t budget_;
  Lines* lines_;
  std::size_t line_ = 1;
  int document_start_ = -1;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchors_;
};

void make_numbers_plain(Json& value) {
  if (value.is_number_float()) value = plain_number(value.get<double>());
  if (!value.is_structured()) return;
  for (auto& each : value) make_numbers_plain(each);
}

std::size_t count_keys(const Json& value) {
  if (!value.is_structured()) return 0;
  auto count = value.is_object() ? value.size() : 0;
  for (const auto& each : value) count += count_keys(each);
  return count;
}

std::size_t count_keys_in(std::string_view json) {
  std::size_t count = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') quoted = !quoted;
    if (json[at] == '\\') ++at;
    if (!quoted && json[at] == ':') ++count;
  }
  return count;
}

}  // namespace

std::vector<Json> parse_yaml(const std::string& text) {
  if (const auto start = text.find_first_not_of(" \t\r\n");
      start != std::string::npos && text[start] == '{' && Json::accept(text)) {
    std::vector<Json> documents(1, parse_json(text));
    make_numbers_plain(documents.front());
    // The JSON parser silently keeps the last of two equal keys. If there are any, `Builder` reports where.
    if (count_keys(documents.front()) == count_keys_in(text)) return documents;
  }
  return Builder(text, nullptr).documents;
}

Json parse_yaml_document(const std::string& text) {
  auto documents = parse_yaml(text);
  if (documents.size() != 1)
    throw BadInput(fmt::format("expected one document, but found {}", documents.size()));
  return std::move(documents.front());
}

std::size_t YamlSource::line_of(std::string place) {
  if (!lines_) {
    try {
      const Builder reading(text_, &lines_.emplace());
    } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch)
      // Some JSON is not valid YAML. Keep the lines found up to the error.
    }
  }
  std::ranges::replace(place, '[', '.');
  std::erase(place, ']');
  while (!lines_->contains(place) && place.find('.') != std::string::npos) place.erase(place.rfind('.'));
  return lines_->contains(place) ? lines_->at(place) : 1;
}

}  // namespace oncue
