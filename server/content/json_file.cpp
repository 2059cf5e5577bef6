#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

#include "server/content/documents.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr size_t kMostNodes = 4'000'000;

// Builds nodes straight from the parser's events, which is the only way to learn their lines.
class Builder final : public nlohmann::json::json_sax_t {
 public:
  Builder(std::istringstream& stream, Place file, Problems& problems)
      : stream_(stream), place_(file), problems_(problems) {}

  Node TakeRoot() { return std::move(open_.front().children.front()); }

  bool null() override { return Add({}); }
  bool boolean(bool flag) override {
    return Add({.type = Node::Type::kFlag, .number = flag ? 1.0 : 0.0});
  }
  bool number_integer(int64_t number) override { return AddNumber(static_cast<double>(number)); }
  bool number_unsigned(uint64_t number) override { return AddNumber(static_cast<double>(number)); }
  bool number_float(double number, const std::string& /*text*/) override {
    return AddNumber(number);
  }
  bool string(std::string& text) override {
    return Add({.type = Node::Type::kText, .text = std::move(text)});
  }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool key(std::string& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(size_t /*size*/) override { return Open(Node::Type::kTable); }
  bool start_array(size_t /*size*/) override { return Open(Node::Type::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view message = error.what();
    message.remove_prefix(std::min(message.size(), message.find("] ") + 2));
    return Fail(Format("not valid JSON: {:.200}", message));
  }

 private:
  Place Here() {
    const std::string_view text = stream_.view();
    const auto read =
        static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    // The parser has read one character past a number, and that may be a line end.
    for (; counted_ + 1 < read; ++counted_) place_.line += text[counted_] == '\n' ? 1 : 0;
    return place_;
  }

  bool Fail(std::string_view message) {
    problems_.Error(Here(), message);
    return false;
  }

  bool AddNumber(double number) {
    Node& list = open_.back();
    const bool cell = list.type == Node::Type::kList && list.key == "data" && number >= 0 &&
                      number <= UINT32_MAX && number == std::floor(number);
    if (!cell) return Add({.type = Node::Type::kNumber, .number = number});
    list.cells.push_back(static_cast<uint32_t>(number));
    return true;
  }

  bool Add(Node node) {
    if (++nodes_ > kMostNodes) return Fail(Format("more than {} values", kMostNodes));
    node.place = Here();
    node.name = node.key = std::exchange(key_, {});
    open_.back().children.push_back(std::move(node));
    return true;
  }

  bool Open(Node::Type type) {
    if (open_.size() > kDeepestNode) return Fail(Format("nested more than {} deep", kDeepestNode));
    if (!Add({.type = type})) return false;
    Node opened = std::move(open_.back().children.back());
    open_.push_back(std::move(opened));
    return true;
  }

  bool Close() {
    Node closed = std::move(open_.back());
    open_.pop_back();
    open_.back().children.back() = std::move(closed);
    return true;
  }

  std::istringstream& stream_;
  Place place_;
  Problems& problems_;
  size_t counted_ = 0;
  size_t nodes_ = 0;
  std::string key_;
  // The first holds the root.
  std::vector<Node> open_{1};
};

}  // namespace

std::optional<Node> ParseJson(std::string text, Place file, Problems& problems) {
  std::istringstream stream(std::move(text));
  Builder builder(stream, file, problems);
  if (!nlohmann::json::sax_parse(stream, &builder)) return std::nullopt;
  return builder.TakeRoot();
}

}  // namespace statecraft
