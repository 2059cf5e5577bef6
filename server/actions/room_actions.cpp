// Actions that concern the whole room.

#include <cmath>

#include "server/actions/built_ins.h"
#include "server/game/map_compiler.h"
#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

// Text with expressions in braces.
class Template {
 public:
  explicit Template(Arguments& args) {
    constexpr size_t kLongestText = 300;
    const Field field = args["text"].Required();
    const std::string text = field.Text();
    if (text.size() > kLongestText || !IsPlainText(text))
      field.Expected("one line of at most 300 bytes");
    if (args.for_script()) {
      parts_.push_back({text});
      return;
    }
    for (size_t at = 0; at < std::min(text.size(), kLongestText);) {
      const size_t open = text.find('{', at);
      const size_t close = text.find('}', open);
      Part& part = parts_.emplace_back(Part{text.substr(at, open - at)});
      if (open == std::string::npos) break;
      if (close == std::string::npos) {
        field.Error("a '{' has no '}'");
        break;
      }
      const std::string inside = text.substr(open + 1, close - open - 1);
      part.names = Fold(Trim(inside)) == "name";
      part.names_team = Fold(Trim(inside)) == "team";
      const Parameter* parameter = args.behaviour().FindParameter(Trim(inside));
      if (parameter != nullptr && parameter->type == Parameter::Type::kText) part.text = parameter;
      if (part.text != nullptr) part.names = false;
      if (!part.names && !part.names_team && part.text == nullptr)
        part.number = args.NumberIn("text", inside);
      at = close + 1;
    }
  }

  // `listener` is null for the whole room.
  std::string operator()(Entity& self, const Entity* listener) const {
    std::string text;
    for (const Part& part : parts_) {
      text += part.words;
      const Entity& it = Subject(self, listener);
      if (part.text != nullptr) text += self.Read(*part.text).text().substr(0, kLongestInsert);
      if (part.names)
        text += it.player != kNoPlayer ? WorldOf(self).NameOf(it.player) : it.kind->name;
      if (part.names_team) text += WorldOf(self).game().teams[it.team];
      // Adding zero turns -0 into 0.
      if (part.number)
        text += Format("{:.15g}", std::round((*part.number)(self) * 100) / 100 + 0.0);
    }
    std::ranges::replace(text, '\n', ' ');
    return Printable(text);
  }

 private:
  static constexpr size_t kLongestInsert = 300;

  struct Part {
    std::string words;
    bool names = false;
    bool names_team = false;
    std::optional<Expression> number;
    const Parameter* text = nullptr;
  };

  static const Entity& Subject(Entity& self, const Entity* listener) {
    const Entity* owner = self.player == kNoPlayer ? WorldOf(self).Find(self.owner) : nullptr;
    if (owner != nullptr && owner->player != kNoPlayer) return *owner;
    return self.player == kNoPlayer && listener != nullptr ? *listener : self;
  }

  std::vector<Part> parts_;
};

auto Announce(Arguments& args) {
  std::optional<Recipients> whom;
  if (args["who"]) whom.emplace(args, Who::Type::kSelf);
  if (args["radius"] && !whom) args["radius"].Error("'radius' needs 'who'");
  return [text = Template(args), whom](Entity& self) {
    if (!whom) return SuccessIf(WorldOf(self).Announce(text(self, nullptr)));
    bool told = false;
    whom->ForEach(self, [&](const Entity& other) {
      if (other.player != kNoPlayer &&
          WorldOf(self).Send(other.player, "", Value::Text(text(self, &other))))
        told = true;
    });
    return SuccessIf(told);
  };
}

auto Travel(Arguments& args) {
  if (!args["map"]) args.Need(Feature::kExit);
  if (args["to"]) args["map"].Required();
  return [to = ReadEntrance(args["map"], args["to"], args.names()),
          keep = args["keep"].Flag(true)](Entity& self) {
    const std::optional<Entrance>& way = to || self.origin == nullptr ? to : self.origin->exit;
    if (way) WorldOf(self).Travel(*way, keep);
    return SuccessIf(way.has_value());
  };
}

auto SetLock(bool locked) {
  return [locked](Arguments& /*args*/) {
    return [locked](Entity& self) { WorldOf(self).set_locked(locked); };
  };
}

}  // namespace

void AddRoomActions(Registry& registry) {
  registry.AddAction("announce", Announce);
  registry.AddAction("travel", Travel);
  registry.AddAction("lock", SetLock(true));
  registry.AddAction("unlock", SetLock(false));
}

}  // namespace statecraft
