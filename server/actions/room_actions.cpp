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
      if (!part.names && !part.names_team) part.number = args.NumberIn("text", inside);
      at = close + 1;
    }
  }

  std::string operator()(Entity& self) const {
    std::string text;
    for (const Part& part : parts_) {
      text += part.words;
      const Entity& it = Subject(self);
      if (part.names)
        text += it.player != kNoPlayer ? WorldOf(self).NameOf(it.player) : it.kind->name;
      if (part.names_team) text += WorldOf(self).game().teams[it.team];
      // Adding zero turns -0 into 0.
      if (part.number)
        text += Format("{:.15g}", std::round((*part.number)(self) * 100) / 100 + 0.0);
    }
    return text;
  }

 private:
  struct Part {
    std::string words;
    bool names = false;
    bool names_team = false;
    std::optional<Expression> number;
  };

  static const Entity& Subject(Entity& self) {
    const Entity* owner = self.player == kNoPlayer ? WorldOf(self).Find(self.owner) : nullptr;
    return owner != nullptr && owner->player != kNoPlayer ? *owner : self;
  }

  std::vector<Part> parts_;
};

auto Announce(Arguments& args) {
  return [text = Template(args)](Entity& self) {
    return SuccessIf(WorldOf(self).Announce(text(self)));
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
