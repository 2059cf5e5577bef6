#include "shared/data/values.h"

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {

Value ReadValue(const Field& field) {
  if (field.Is(Node::Type::kFlag)) return Value::Flag(field.Flag(false));
  if (field.Is(Node::Type::kNumber)) return field.Number(0, {-1e15, 1e15});
  if (field.Is(Node::Type::kList)) {
    std::vector<Value> items;
    for (const Field& item : field.Items()) items.push_back(ReadValue(item));
    return Value::List(std::move(items));
  }
  if (field.Is(Node::Type::kTable)) {
    std::vector<Value::Member> members;
    for (const Field& member : field.Members()) {
      if (!IsPlainText(member.name())) member.Error("a key must be one line of text");
      members.emplace_back(Compose(member.name()), ReadValue(member));
    }
    return Value::Table(std::move(members));
  }
  std::string text = Compose(field.Text());
  std::erase(text, '\r');
  if (text.size() > Value::kLongestText || !IsPlainLines(text))
    field.Expected(Format("text of at most {} bytes, with no tabs or control characters",
                          Value::kLongestText));
  return Value::Text(std::move(text));
}

Value ReadSoundValue(const Field& field) {
  Value value = ReadValue(field);
  if (value.bytes() > Value::kMostBytes || value.depth() > Value::kDeepest)
    field.Expected(
        Format("at most {} KiB, nested {} deep", Value::kMostBytes >> 10, Value::kDeepest));
  return value;
}

Node NodeOf(const Value& value, const std::string& name, Place place) {
  // In the order of Value::Type.
  constexpr std::array kTypes = {Node::Type::kNumber, Node::Type::kFlag, Node::Type::kText,
                                 Node::Type::kList, Node::Type::kTable};
  Node node{kTypes[std::to_underlying(value.type())], place,       name, Fold(name),
            value.is_scalar() ? value.number() : 0,   value.text()};
  for (size_t i = 0; i < value.items().size(); ++i)
    node.children.push_back(
        NodeOf(value.items()[i], value.keys().empty() ? "" : value.keys()[i], place));
  return node;
}

}  // namespace statecraft
