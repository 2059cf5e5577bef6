#include "server/behaviour/parser.h"

#include <fmt/core.h>

#include "server/behaviour/registry.h"
#include "server/behaviour/timeline.h"
#include "server/behaviour/tokens.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

using Op = Instruction::Op;
using enum ValueType;

constexpr size_t kLongestExpression = 1000;
constexpr int kDeepestExpression = 32;

const char* Describe(ValueType type) { return type == kBool ? "true or false" : "a number"; }

double ReadPhase(Agent& agent, int layer) { return PhaseOf(agent, layer); }

double ReadFinished(Agent& agent, int layer) { return PlayedOnce(agent, layer) ? 1 : 0; }

// A hash rather than a draw, so that looking at a condition cannot change the game.
double ReadRandom(Agent& agent, int use) {
  return ToFraction(Mix(Mix(Mix(agent.stage->seed(), agent.stage->step()), agent.id), use));
}

double ReadInState(Agent& agent, int layer_and_state) {
  const int layer = layer_and_state >> 16;
  const State& state = agent.behaviour->layers[layer].states[layer_and_state & UINT16_MAX];
  return state.Holds(agent.layers[layer].playback.state) ? 1 : 0;
}

double ReadReady(Agent& agent, int slot) {
  return agent.stage->step() >= agent.values[slot] ? 1 : 0;
}

// Recursive descent, from the loosest operator to the tightest. Each rule appends its code and
// returns its type.
class Parser {
 public:
  Parser(std::string_view text, Scope& scope) : text_(text), tokens_(text), scope_(scope) {}

  Expression Parse(ValueType wanted) {
    const ValueType type = Or();
    if (!tokens_.done()) tokens_.Expected("an operator");
    if (type != wanted) {
      throw SyntaxError(
          fmt::format("this gives {} where {} is needed", Describe(type), Describe(wanted)));
    }
    return {std::move(code_), std::string(Trim(text_)), std::move(mentions_)};
  }

 private:
  static void Require(ValueType found, ValueType wanted, std::string_view word) {
    if (found == wanted) return;
    throw SyntaxError(
        fmt::format("'{}' takes {}, not {}", word, Describe(wanted), Describe(found)));
  }

  void Emit(Op op, int accepted = 0) {
    Instruction instruction{.op = op, .argument = accepted};
    const Instruction right = code_.back();
    const bool binary = op >= Op::kAnd;
    const Instruction left = binary ? code_[code_.size() - 1 - right.size] : Instruction{.size = 0};
    if ((op == Op::kDivide || op == Op::kModulo) && right.op == Op::kConstant &&
        right.constant == 0) {
      throw SyntaxError("this divides by zero");
    }
    instruction.size = 1 + left.size + right.size;
    if (left.op == Op::kConstant && right.op == Op::kConstant) {
      code_.resize(code_.size() - left.size - right.size);
      instruction = Instruction::Constant(Apply(instruction, left.constant, right.constant));
    }
    code_.push_back(instruction);
  }

  struct Operator {
    std::string_view token;
    Op op;
  };

  ValueType Chain(ValueType (Parser::*operand)(), ValueType takes,
                  std::initializer_list<Operator> operators) {
    const ValueType first = (this->*operand)();
    while (true) {
      const auto* next = std::ranges::find_if(
          operators, [&](const Operator& candidate) { return tokens_.Take(candidate.token); });
      if (next == operators.end()) return first;
      Require(first, takes, next->token);
      Require((this->*operand)(), takes, next->token);
      Emit(next->op);
    }
  }

  ValueType Nested(ValueType (Parser::*rule)()) {
    if (++depth_ > kDeepestExpression) {
      throw SyntaxError(fmt::format("this is nested more than {} deep", kDeepestExpression));
    }
    const ValueType type = (this->*rule)();
    --depth_;
    return type;
  }

  ValueType Or() { return Chain(&Parser::And, kBool, {{"or", Op::kOr}, {"||", Op::kOr}}); }
  ValueType And() { return Chain(&Parser::Not, kBool, {{"and", Op::kAnd}, {"&&", Op::kAnd}}); }

  ValueType Not() {
    if (!tokens_.Take("not") && !tokens_.Take("!")) return Comparison();
    Require(Nested(&Parser::Not), kBool, "not");
    Emit(Op::kNot);
    return kBool;
  }

  std::string_view ReadSince(std::string_view from) const {
    return Trim(from.substr(0, from.size() - tokens_.left().size()));
  }

  ValueType Comparison() {
    using enum Instruction::Outcome;
    static constexpr std::array<std::pair<std::string_view, int>, 6> kComparisons = {
        {{"==", kEqual},
         {"!=", kLess | kGreater},
         {"<=", kLess | kEqual},
         {">=", kGreater | kEqual},
         {"<", kLess},
         {">", kGreater}}};
    const std::string_view from_left = tokens_.left();
    const ValueType left = Sum();
    const std::string subject = Fold(ReadSince(from_left));
    for (const auto& [token, accepted] : kComparisons) {
      if (!tokens_.Take(token)) continue;
      if (token != "==" && token != "!=") Require(left, kNumber, token);
      const std::string_view from_right = tokens_.left();
      Require(Sum(), left, token);
      if (const std::string_view limit = ReadSince(from_right);
          (subject == "hp" || subject == "target_hp") && limit.ends_with('%') &&
          code_.back().op == Op::kConstant) {
        throw SyntaxError(fmt::format(
            "'{}' is in points, not a share; write {} * max_hp, or the points", subject, limit));
      }
      Emit(Op::kCompare, accepted);
      return kBool;
    }
    if (tokens_.Take("=")) throw SyntaxError("write '==' to compare");
    return left;
  }

  ValueType Sum() {
    return Chain(&Parser::Product, kNumber, {{"+", Op::kAdd}, {"-", Op::kSubtract}});
  }

  ValueType Product() {
    return Chain(&Parser::Signed, kNumber,
                 {{"*", Op::kMultiply}, {"/", Op::kDivide}, {"mod", Op::kModulo}});
  }

  ValueType Signed() {
    if (!tokens_.Take("-")) return Atom();
    Require(Nested(&Parser::Signed), kNumber, "-");
    Emit(Op::kNegate);
    return kNumber;
  }

  ValueType Atom() {
    if (tokens_.Take("(")) {
      const ValueType type = Nested(&Parser::Or);
      tokens_.Expect(")");
      return type;
    }
    if (tokens_.AtNumber()) return Constant(tokens_.TakeNumber(), kNumber);
    if (tokens_.Take("true")) return Constant(1, kBool);
    if (tokens_.Take("false")) return Constant(0, kBool);
    for (const Operator& function : {Operator{"abs", Op::kAbs}, Operator{"floor", Op::kFloor},
                                     Operator{"min", Op::kMin}, Operator{"max", Op::kMax}}) {
      if (tokens_.Take(function.token)) return Call(function);
    }
    if (!tokens_.AtName()) tokens_.Expected("a number or a name");
    const Expression::Mention mention = Resolve(tokens_.TakeName());
    code_.insert(code_.end(), mention.code.begin(), mention.code.end());
    if (std::ranges::find(mentions_, mention.name, &Expression::Mention::name) == mentions_.end()) {
      mentions_.push_back(mention);
    }
    return mention.type;
  }

  ValueType Constant(double value, ValueType type) {
    code_.push_back(Instruction::Constant(value));
    return type;
  }

  ValueType Call(const Operator& function) {
    tokens_.Expect("(");
    Require(Nested(&Parser::Or), kNumber, function.token);
    if (function.op >= Op::kAnd) {
      tokens_.Expect(",");
      Require(Nested(&Parser::Or), kNumber, function.token);
    }
    tokens_.Expect(")");
    Emit(function.op);
    return kNumber;
  }

  std::string Argument(std::string_view name, std::string_view sort) {
    if (!tokens_.Take("(")) {
      throw SyntaxError(fmt::format("'{0}' takes a name: {0}({1})", name, sort));
    }
    return tokens_.TakeArgument();
  }

  size_t IndexOf(std::string_view argument, std::string_view sort) {
    const std::optional<size_t> index = FindName(scope_.Names(sort), argument);
    if (!index) throw SyntaxError(UnknownName(sort, argument, scope_.Names(sort)));
    return *index;
  }

  Expression::Mention Resolve(const std::string& written) {
    const std::string name = Fold(written);
    const auto sense = [&](std::string text, ValueType type, SenseFunction read, int argument) {
      return Expression::Mention{std::move(text), type, {Instruction::Sense(read, argument)}};
    };
    if (name == "time") {
      return {name,
              kNumber,
              {Instruction::StepsSince(scope_.entered),
               Instruction::Constant(kStepsPerSecond),
               {.op = Op::kDivide, .size = 3}}};
    }
    if (name == "phase") return sense(name, kNumber, ReadPhase, scope_.layer);
    if (name == "finished") return sense(name, kBool, ReadFinished, scope_.layer);
    if (name == "random") return sense(name, kNumber, ReadRandom, ++scope_.draws);
    if (name == "in_state") {
      const std::string state = Argument(name, "state");
      return sense(fmt::format("in_state({})", state), kBool, ReadInState, FindAnyState(state));
    }
    if (name == "ready") {
      const std::string cooldown = Argument(name, "cooldown");
      IndexOf(cooldown, "cooldown");
      return sense(fmt::format("ready({})", cooldown), kBool, ReadReady,
                   scope_.behaviour.FindParameter(cooldown)->slot);
    }
    const auto& senses = scope_.vocabulary.senses();
    const auto entry = std::ranges::find(senses, name, &Vocabulary::SenseEntry::name);
    // A parameter hides a sense, so that a new release's senses cannot break a game.
    const Parameter* parameter = scope_.behaviour.FindParameter(written);
    if (parameter != nullptr && (entry == senses.end() || entry->takes.empty())) {
      return FromParameter(*parameter);
    }
    if (entry == senses.end()) throw SyntaxError(UnknownName("name", written, KnownNames()));
    scope_.needs.insert(name);
    if (entry->takes.empty()) return sense(name, entry->type, entry->read, 0);
    const std::string argument = Argument(name, entry->takes);
    Expression::Mention mention =
        sense(fmt::format("{}({})", name, argument), entry->type, entry->read,
              static_cast<int>(IndexOf(argument, entry->takes)));
    mention.consume = entry->consume;
    return mention;
  }

  static Expression::Mention FromParameter(const Parameter& parameter) {
    using Type = Parameter::Type;
    if (parameter.type == Type::kCooldown) {
      throw SyntaxError(fmt::format("'{0}' is a cooldown; write ready({0})", parameter.name));
    }
    const bool trigger = parameter.type == Type::kTrigger;
    return {parameter.name,
            trigger || parameter.type == Type::kBool ? kBool : kNumber,
            {Instruction::Variable(parameter.slot)},
            trigger};
  }

  // Looks in the layer being compiled, and then in the others.
  int FindAnyState(std::string_view name) const {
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

  std::vector<std::string> KnownNames() const {
    std::vector<std::string> known = NamesOf(scope_.behaviour.parameters);
    for (const auto& sense : scope_.vocabulary.senses()) known.push_back(sense.name);
    known.insert(known.end(), ExpressionWords().begin(), ExpressionWords().end());
    return known;
  }

  std::string_view text_;
  Tokens tokens_;
  Scope& scope_;
  std::vector<Instruction> code_;
  std::vector<Expression::Mention> mentions_;
  int depth_ = 0;
};

}  // namespace

std::optional<Expression> ReadExpression(const Field& field, ValueType type, Scope& scope) {
  if (!field) return std::nullopt;
  if (field.Is(type == kBool ? Node::Type::kFlag : Node::Type::kNumber)) {
    const double value = type == kBool ? field.node().number : field.Number(0);
    const std::string text =
        type == kBool ? fmt::format("{}", value != 0) : fmt::format("{}", value);
    return Expression({Instruction::Constant(value)}, text, {});
  }
  if (!field.Is(Node::Type::kText)) {
    field.Expected(fmt::format("{}, or an expression in quotes", Describe(type)));
    return std::nullopt;
  }
  const std::string& text = field.node().text;
  try {
    if (text.size() > kLongestExpression) {
      throw SyntaxError(fmt::format("this is longer than {} characters", kLongestExpression));
    }
    return Parser(text, scope).Parse(type);
  } catch (const SyntaxError& error) {
    field.Error(fmt::format("in \"{}\": {}", text.substr(0, 80), error.what()));
    return std::nullopt;
  }
}

std::optional<Delay> ReadDelay(const Field& field, Scope& scope) {
  if (!field) return std::nullopt;
  const std::vector<Field> items = field.Items();
  if (items.empty() || items.size() > 2) {
    field.Expected(R"(a time, or the shortest and the longest: ["1s", "3s"])");
    return std::nullopt;
  }
  const auto read = [&](const Field& item) {
    Expression seconds = ReadExpression(item, kNumber, scope).value_or(Expression());
    if ((seconds.is_constant() && seconds.constant() < 0) || seconds.text().ends_with('%')) {
      item.Expected(R"(a time such as "0.5s")");
    }
    return seconds;
  };
  return Delay{read(items.front()), read(items.back()), items.size() == 2};
}

const std::vector<std::string>& ExpressionWords() {
  static const std::vector<std::string> words = {
      "and", "or",  "not",  "mod",   "true",     "false",  "abs",      "floor",
      "min", "max", "time", "phase", "finished", "random", "in_state", "ready"};
  return words;
}

bool IsIdentifier(std::string_view name) {
  return Tokens(name).AtName() && std::ranges::all_of(name, IsNameCharacter);
}

}  // namespace statecraft
