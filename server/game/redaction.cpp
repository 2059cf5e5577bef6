#include "server/game/redaction.h"

#include <map>
#include <set>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/prediction/client_words.h"

namespace statecraft {

namespace {

Node NodeOf(Node::Type type, const std::string& name, double number = 0, std::string text = {}) {
  return {.type = type, .name = name, .key = Fold(name), .number = number, .text = std::move(text)};
}

Node TextNode(const std::string& name, std::string text) {
  return NodeOf(Node::Type::kText, name, 0, std::move(text));
}

void Replace(Node& table, Node member) {
  std::erase_if(table.children, [&](const Node& it) { return it.key == member.key; });
  table.children.push_back(std::move(member));
}

// Whether it puts the character somewhere else, or makes it something else.
bool Remakes(const Node& action) {
  static const std::vector<std::string> names = {"respawn", "teleport", "become", "travel"};
  const Node* who = action.Find("who");
  return FindName(names, Trim(action.Find("do")->text)) &&
         (who == nullptr || Fold(Trim(who->text)) == "self");
}

Node ActionFor(const Journal::Work& work) {
  Node action = NodeOf(Node::Type::kTable, "");
  action.children = {TextNode("do", StandIns::kAction),
                     NodeOf(Node::Type::kNumber, StandIns::kSlots,
                            static_cast<double>(work.end_slot - work.first_slot)),
                     NodeOf(Node::Type::kFlag, StandIns::kSteers, work.moves ? 1 : 0)};
  return action;
}

class Redactor {
 public:
  Redactor(const Behaviour& behaviour, const Journal& journal, std::span<const std::string> secrets)
      : behaviour_(behaviour),
        journal_(journal),
        secrets_(secrets),
        sent_(behaviour.initial_values.size(), true) {}

  Prediction Run(const Node& file) {
    Node root = NodeOf(Node::Type::kTable, "");
    for (const char* key : {"initial", "any_state", "states", "layers", "clips", "faces"}) {
      if (const Node* member = file.Find(key)) root.children.push_back(Copy(*member));
    }
    AddParameters(root);
    Prediction prediction{std::move(root), {}, std::move(told_)};
    for (size_t slot = 0; slot < sent_.size(); ++slot) {
      if (sent_[slot]) prediction.slots.push_back(slot);
    }
    for (const auto& [what, place] : notes_)
      prediction.notes.push_back(Format("{}: {}", place.ToString(), what));
    return prediction;
  }

 private:
  void Note(const Node& where, const std::string& what) {
    if (!std::ranges::contains(notes_, what, &std::pair<std::string, Place>::first))
      notes_.emplace_back(what, where.place);
  }

  const Parameter* ParameterOf(const Expression::Mention& mention) const {
    return mention.code[0].op == Instruction::Op::kVariable ? behaviour_.FindParameter(mention.name)
                                                            : nullptr;
  }

  Locality LocalityOf(const Expression::Mention& mention) const {
    const Parameter* parameter = ParameterOf(mention);
    // A question about others could give away their secrets.
    const auto asks_for = [&](const std::string& secret) {
      return Fold(mention.name).contains(Fold(secret));
    };
    const bool secret = parameter != nullptr ? parameter->secret
                                             : mention.locality == Locality::kTold &&
                                                   std::ranges::any_of(secrets_, asks_for);
    return secret ? Locality::kServer : mention.locality;
  }

  // Whether it is an expression that a client cannot work out.
  bool IsUnknown(const Node& node) {
    const auto found = journal_.expressions.find(&node);
    if (found == journal_.expressions.end()) return false;
    return std::ranges::any_of(found->second.uses, [&](const Journal::Use& use) {
      if (LocalityOf(use.mention) != Locality::kServer) return false;
      Note(node, Format("whatever depends on '{}' waits for the server, as clients are not told it",
                        use.mention.name));
      return true;
    });
  }

  std::string StandInFor(const Node& where, const Expression::Mention& mention) {
    const auto type = std::to_underlying(mention.type);
    if (mention.locality == Locality::kMomentary) {
      Note(where,
           Format(
               "whatever follows from '{}' waits for the server, which alone knows when it happens",
               mention.name));
      return StandIns::kUnknown[type];
    }
    Note(where, Format("'{}' is the server's last value, as it depends on more than this character",
                       mention.name));
    const size_t index =
        std::ranges::find(told_, mention.name, &Expression::Mention::name) - told_.begin();
    if (index == told_.size()) told_.push_back(mention);
    return Format("{}({})", StandIns::kTold[type], index);
  }

  std::string Rewrite(const Node& node, const Journal::Text& expression) {
    if (IsUnknown(node)) return StandIns::kUnknown[std::to_underlying(expression.type)];
    std::string text;
    size_t copied = 0;
    for (const Journal::Use& use : expression.uses) {
      if (const Parameter* parameter = ParameterOf(use.mention)) needed_.insert(parameter);
      if (use.mention.locality == Locality::kLocal) continue;
      text += node.text.substr(copied, use.begin - copied) + StandInFor(node, use.mention) + " ";
      copied = use.end;
    }
    return text + node.text.substr(copied);
  }

  Node Withhold(const Journal::Work& work) {
    for (size_t slot = work.first_slot; slot < work.end_slot; ++slot) sent_[slot] = false;
    return ActionFor(work);
  }

  // Nothing if clients run it.
  std::optional<Node> WithholdAction(const Node& action, const Journal::Work& work) {
    const Node* named =
        action.Find("param") != nullptr ? action.Find("param") : action.Find("trigger");
    const Parameter* written =
        work.local && named != nullptr ? behaviour_.FindParameter(Trim(named->text)) : nullptr;
    const auto unknown = [&](const Node& key) { return key.key != "when" && IsUnknown(key); };
    if (work.local && (written == nullptr || !written->secret) &&
        std::ranges::none_of(action.children, unknown)) {
      needed_.insert(written);
      return std::nullopt;
    }
    const std::string name = action.Find("do")->text;
    if (!work.local) {
      Note(action, work.moves ? Format("'{}' steers by what only the server knows, so the "
                                       "character is drawn late while it runs",
                                       name)
                              : Format("'{}' is done by the server alone, as it concerns more than "
                                       "this character's own motion",
                                       name));
    }
    Node stand_in = Withhold(work);
    stand_in.name = action.name;
    stand_in.key = action.key;
    if (Remakes(action))
      stand_in.children.push_back(NodeOf(Node::Type::kFlag, StandIns::kLoses, 1));
    // On a timeline it is also an event, which clients do predict.
    const bool timed = action.Find("at") != nullptr;
    if (timed) stand_in.children.push_back(TextNode("event", name));
    for (const char* key : {"at", "until", "event", "when"}) {
      if (const Node* member = action.Find(key);
          member != nullptr && (timed || work.moves || Remakes(action)))
        Replace(stand_in, Copy(*member));
    }
    return stand_in;
  }

  // A state's tree and its C++ class become actions of its step.
  void AddToStep(Node& state, const Node& part, const Journal::Work& work) {
    Note(part,
         Format("a state with a '{}' is run by the server, so the character is drawn late in it",
                part.key));
    Node list = NodeOf(Node::Type::kList, "step");
    if (const Node* step = state.Find("step"))
      list.children = step->type == Node::Type::kList ? step->children : std::vector{*step};
    list.children.push_back(Withhold(work));
    Replace(state, std::move(list));
  }

  Node Copy(const Node& node) {
    if (const auto found = journal_.expressions.find(&node); found != journal_.expressions.end())
      return TextNode(node.name, Rewrite(node, found->second));
    if (const auto found = journal_.work.find(&node); found != journal_.work.end()) {
      if (std::optional<Node> stand_in = WithholdAction(node, found->second))
        return std::move(*stand_in);
    }
    Node copy = NodeOf(node.type, node.name, node.number, node.text);
    const auto is_whole_state = [&](const Node& it) {
      return (it.key == "tree" || it.key == "class") && journal_.work.contains(&it);
    };
    for (const Node& child : node.children) {
      const bool class_keys = child.key == "with" && node.Find("class") != nullptr;
      if (!is_whole_state(child) && !class_keys) copy.children.push_back(Copy(child));
    }
    for (const Node& child : node.children) {
      if (is_whole_state(child)) AddToStep(copy, child, journal_.work.at(&child));
    }
    const Node* after = node.Find("to") != nullptr ? node.Find("after") : nullptr;
    if (after != nullptr &&
        (after->children.size() == 2 ||
         IsUnknown(after->children.size() == 1 ? after->children[0] : *after))) {
      Note(*after, "a transition after a time that clients cannot know waits for the server");
      Replace(copy, TextNode("after", StandIns::kUnknown[1]));
      Replace(copy, TextNode("when", StandIns::kUnknown[0]));
    }
    return copy;
  }

  // Those that nothing of the client's reads keep only their places.
  void AddParameters(Node& root) {
    for (const Machine& machine : behaviour_.layers) {
      for (const State& state : machine.states) {
        for (const Variant& variant : state.variants) {
          if (variant.blend_by) needed_.insert(&behaviour_.parameters[*variant.blend_by]);
        }
      }
    }
    // By Parameter::Type. Of text or a table, only the slot matters.
    constexpr std::array kTypes = {"bool", "int", "float", "trigger", "", "float", "float"};
    Node parameters = NodeOf(Node::Type::kTable, "params");
    Node cooldowns = NodeOf(Node::Type::kTable, "cooldowns");
    for (const Parameter& it : behaviour_.parameters) {
      if (it.type == Parameter::Type::kCooldown) {
        cooldowns.children.push_back(NodeOf(Node::Type::kNumber, it.name, it.seconds));
        continue;
      }
      sent_[it.slot] = sent_[it.target] = needed_.contains(&it) || it.scales_speed;
      Node& entry = parameters.children.emplace_back(
          NodeOf(Node::Type::kTable, sent_[it.slot] ? it.name : Format("withheld_{}", it.slot)));
      entry.children = {TextNode("type", kTypes[std::to_underlying(it.type)])};
      if (it.ease > 0) entry.children.push_back(NodeOf(Node::Type::kNumber, "ease", it.ease));
      if (it.scales_speed) entry.children.push_back(NodeOf(Node::Type::kFlag, "scales_speed", 1));
    }
    root.children.push_back(std::move(parameters));
    root.children.push_back(std::move(cooldowns));
  }

  const Behaviour& behaviour_;
  const Journal& journal_;
  std::span<const std::string> secrets_;
  /// By slot.
  std::vector<bool> sent_;
  std::set<const Parameter*> needed_;
  std::vector<Expression::Mention> told_;
  /// Each once, with the first place that it is about.
  std::vector<std::pair<std::string, Place>> notes_;
};

}  // namespace

Prediction Redact(const Node& file, const Behaviour& behaviour, const Journal& journal,
                  std::span<const std::string> secrets, size_t buttons) {
  Prediction prediction = Redactor(behaviour, journal, secrets).Run(file);
  const size_t words =
      CountOwnWords({prediction.slots, buttons}, behaviour.layers.size(), prediction.told.size());
  if (words <= kMostOwnWords) return prediction;
  return {.notes = {Format("{}: none of it is predicted, as its machines read {} more parameters, "
                           "timers and senses than fit in a snapshot",
                           file.place.ToString(), (words - kMostOwnWords + 1) / 2)}};
}

}  // namespace statecraft
