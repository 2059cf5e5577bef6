#include "shared/expression_compiler/names.h"

#include <algorithm>
#include <utility>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/parser.h"
#include "shared/machine/timeline.h"

namespace statecraft {
namespace {

using enum ValueType;
using Mention = Expression::Mention;

double ReadPhase(Blackboard& board, int layer) {
  auto& agent = static_cast<Agent&>(board);
  return PhaseOf(agent, layer);
}

double ReadFinished(Blackboard& board, int layer) {
  auto& agent = static_cast<Agent&>(board);
  return PlayedOnce(agent, layer) ? 1 : 0;
}

// A hash rather than a draw, so that looking at a condition cannot change the game.
double ReadRandom(Blackboard& board, int use) {
  auto& agent = static_cast<Agent&>(board);
  return ToFraction(Mix(Mix(Mix(agent.context().seed(), agent.step()), agent.id), use));
}

double ReadInState(Blackboard& board, int layer_and_state) {
  auto& agent = static_cast<Agent&>(board);
  const int layer = layer_and_state >> 16;
  const State& state = agent.behaviour->layers[layer].states[layer_and_state & UINT16_MAX];
  return state.Holds(agent.layers[layer].playback.state) ? 1 : 0;
}

double ReadReady(Blackboard& board, int slot) { return board.step() >= board.values[slot] ? 1 : 0; }

double ReadStateTime(Blackboard& board, int /*unused*/) {
  auto& agent = static_cast<Agent&>(board);
  return static_cast<double>(agent.step() - agent.layers[0].playback.since) / kStepsPerSecond;
}

double ReadNamedParameter(Blackboard& board, int name) {
  auto& agent = static_cast<Agent&>(board);
  const Parameter* parameter = agent.behaviour->named[name];
  return parameter != nullptr ? agent.values[parameter->slot] : 0;
}

double ReadNamedState(Blackboard& board, int name) {
  auto& agent = static_cast<Agent&>(board);
  const std::optional<StateRef>& it = agent.behaviour->named_states[name];
  return it ? ReadInState(agent, it->layer << 16 | it->state) : 0;
}

double ReadGroupQuery(Blackboard& board, int query) {
  auto& agent = static_cast<Agent&>(board);
  return agent.context().Answer(agent, query);
}

Mention Sense(std::string text, ValueType type, SenseFunction read, int argument,
              Locality locality = Locality::kLocal) {
  return {std::move(text), type, {Instruction::Sense(read, argument)}, false, nullptr, locality};
}

[[noreturn]] void RefuseContent(std::string_view name) {
  throw SyntaxError(
      Format("'{}' holds text or a table; ask a script about it, with call(...)", name));
}

std::string Argument(Tokens& tokens, std::string_view name, std::string_view sort) {
  if (!tokens.Take("(")) throw SyntaxError(Format("'{0}' takes a name: {0}({1})", name, sort));
  return tokens.TakeArgument();
}

}  // namespace

Names Names::About(std::optional<size_t> group) const {
  Names inner(scope_, place_, true);
  inner.group_ = group;
  return inner;
}

size_t Names::Group(std::string_view name) const {
  if (Fold(name) == "room" && !FindName(scope_.Names("kind"), name))
    throw SyntaxError("the room has no machine; add kinds/room.toml");
  return IndexOf(name, "group");
}

size_t Names::IndexOf(std::string_view argument, std::string_view sort) const {
  if (foreign_ && (sort == "circle" || sort == "cooldown" || sort == "probe" || sort == "function"))
    throw SyntaxError(
        Format("another entity's {} cannot be named here; have it set a parameter", sort));
  const std::optional<size_t> index = FindName(scope_.Names(sort), argument);
  if (!index) throw SyntaxError(UnknownName(sort, argument, scope_.Names(sort)));
  return *index;
}

Mention Names::Resolve(Tokens& tokens) const {
  const std::string written = tokens.TakeName();
  const std::string name = Fold(written);
  const bool called = tokens.left().starts_with('(');
  // A parameter hides a sense, so that a new release's senses cannot break a game.
  if (auto parameter = called ? std::nullopt : ResolveParameter(written)) return *parameter;
  if (auto word = ResolveWord(name, tokens)) return *word;

  const auto& senses = scope_.senses;
  const auto entry = std::ranges::find(senses, name, &SenseEntry::name);
  if (entry == senses.end()) throw SyntaxError(UnknownName("name", written, KnownNames()));
  if (!foreign_) scope_.needs.insert(entry->needs.begin(), entry->needs.end());
  if (entry->takes.empty()) return Sense(name, entry->type, entry->read, 0, entry->locality);
  const std::string argument = Argument(tokens, name, entry->takes);
  Mention mention = Sense(Format("{}({})", name, argument), entry->type, entry->read,
                          static_cast<int>(IndexOf(argument, entry->takes)), entry->locality);
  mention.consume = entry->consume;
  return mention;
}

std::optional<Mention> Names::ResolveWord(const std::string& name, Tokens& tokens) const {
  const int layer = foreign_ ? 0 : scope_.layer;
  if (name == "time" && foreign_) return Sense(name, kNumber, ReadStateTime, 0);
  if (name == "time") {
    return Mention{name,
                   kNumber,
                   {Instruction::StepsSince(scope_.entered),
                    Instruction::Constant(kStepsPerSecond),
                    {.op = Instruction::Op::kDivide, .size = 3}}};
  }
  if (name == "phase") return Sense(name, kNumber, ReadPhase, layer);
  if (name == "finished") return Sense(name, kBool, ReadFinished, layer);
  if (name == "random") return Sense(name, kNumber, ReadRandom, ++scope_.draws, Locality::kServer);
  if (name == "in_state") {
    const std::string state = Argument(tokens, name, "state");
    const std::string text = Format("in_state({})", state);
    if (!foreign_) return Sense(text, kBool, ReadInState, FindAnyState(state));
    std::vector<std::string>& states = scope_.shared_names.states;
    const size_t index = FindName(states, state).value_or(states.size());
    if (index == states.size()) states.push_back(state);
    return Sense(text, kBool, ReadNamedState, NoteUse(true, index));
  }
  if (name != "ready") return std::nullopt;
  const std::string cooldown = Argument(tokens, name, "cooldown");
  IndexOf(cooldown, "cooldown");
  return Sense(Format("ready({})", cooldown), kBool, ReadReady,
               scope_.behaviour.FindParameter(cooldown)->slot);
}

std::optional<Mention> Names::ResolveParameter(const std::string& name) const {
  using Type = Parameter::Type;
  if (foreign_) {
    const std::optional<size_t> index = FindName(scope_.Names("parameter"), name);
    if (!index && FindName(scope_.Names("content"), name)) RefuseContent(name);
    if (!index) return std::nullopt;
    return Sense(name, FindName(scope_.Names("flag"), name) ? kBool : kNumber, ReadNamedParameter,
                 NoteUse(false, *index));
  }
  const Parameter* parameter = scope_.behaviour.FindParameter(name);
  if (parameter == nullptr) return std::nullopt;
  if (parameter->type == Type::kCooldown)
    throw SyntaxError(Format("'{0}' is a cooldown; write ready({0})", parameter->name));
  if (parameter->is_content()) RefuseContent(name);
  const bool trigger = parameter->type == Type::kTrigger;
  return Mention{parameter->name,
                 trigger || parameter->type == Type::kBool ? kBool : kNumber,
                 {Instruction::Variable(parameter->slot)},
                 trigger};
}

Mention Names::Add(GroupQuery query, ValueType type) const {
  if (query.type == GroupQuery::Type::kTarget && !foreign_) scope_.needs.insert(Feature::kTarget);
  std::deque<GroupQuery>& group_queries = scope_.shared_names.group_queries;
  const auto index = static_cast<int>(
      std::ranges::find(group_queries, query.text, &GroupQuery::text) - group_queries.begin());
  if (std::cmp_equal(index, SharedNames::kMostGroupQueries))
    throw SyntaxError(
        Format("a game asks at most {} different questions of groups and the room", index));
  if (std::cmp_equal(index, group_queries.size())) group_queries.push_back(std::move(query));
  return Sense(group_queries[index].text, type, ReadGroupQuery, index, Locality::kTold);
}

int Names::NoteUse(bool is_state, size_t index) const {
  scope_.shared_names.uses.push_back({is_state, index, group_, place_});
  return static_cast<int>(index);
}

// Looks in the layer being compiled, and then in the others.
int Names::FindAnyState(std::string_view name) const {
  const size_t layers = scope_.state_index.size();
  std::string error = "in_state cannot be used here";
  for (size_t i = 0; i < layers; ++i) {
    const size_t layer = (scope_.layer + i) % layers;
    std::string why;
    if (const auto state = scope_.FindState(layer, name, std::nullopt, why)) {
      return static_cast<int>(layer << 16 | *state);
    }
    if (i == 0 || why.ends_with('?')) error = why;
  }
  throw SyntaxError(error);
}

std::vector<std::string> Names::KnownNames() const {
  std::vector<std::string> known =
      foreign_ ? scope_.Names("parameter") : NamesOf(scope_.behaviour.parameters);
  for (const auto& sense : scope_.senses) known.push_back(sense.name);
  for (const auto* words : {&ExpressionWords(), &GroupQueryWords()})
    known.insert(known.end(), words->begin(), words->end());
  known.insert(known.end(), {"if", "clamp", "sqrt", "pow"});
  return known;
}

}  // namespace statecraft
