#include "shared/expression_compiler/parser.h"

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/names.h"
#include "shared/expression_compiler/tokens.h"

namespace statecraft {
namespace {

using Op = Instruction::Op;
using enum ValueType;

constexpr size_t kLongestExpression = 1000;
constexpr int kDeepestExpression = 32;

const char* Describe(ValueType type) { return type == kBool ? "true or false" : "a number"; }

// Recursive descent, from the loosest operator to the tightest. Each rule appends its code and
// returns its type.
class Parser {
 public:
  Parser(std::string_view text, const Names& names) : text_(text), tokens_(text), names_(names) {}

  Expression Parse(ValueType wanted) {
    const ValueType type = Or();
    if (!tokens_.done()) tokens_.Expected("an operator");
    if (type != wanted) {
      throw SyntaxError(
          Format("this gives {} where {} is needed", Describe(type), Describe(wanted)));
    }
    return {std::move(code_), std::string(Trim(text_)), std::move(mentions_)};
  }

  std::vector<Journal::Use> TakeUses() { return std::move(uses_); }

 private:
  static void Require(ValueType found, ValueType wanted, std::string_view word) {
    if (found == wanted) return;
    throw SyntaxError(Format("'{}' takes {}, not {}", word, Describe(wanted), Describe(found)));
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
    if (left.op == Op::kConstant && right.op == Op::kConstant && op != Op::kBranches) {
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
      throw SyntaxError(Format("this is nested more than {} deep", kDeepestExpression));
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
        throw SyntaxError(Format("'{}' is in points, not a share; write {} * max_hp, or the points",
                                 subject, limit));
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
    for (const Operator& function : {Operator{"sqrt", Op::kSqrt}, Operator{"pow", Op::kPow}}) {
      if (TakeBefore(function.token, "(")) return Call(function);
    }
    if (TakeBefore("if", "(")) return Conditional();
    if (TakeBefore("clamp", "(")) return Clamp();
    const std::string_view from = tokens_.left();
    const std::optional<GroupQuery::Type> query = TakeQueryWord();
    const Expression::Mention mention = query ? Ask(*query, from) : names_.Resolve(tokens_);
    code_.insert(code_.end(), mention.code.begin(), mention.code.end());
    uses_.push_back({text_.size() - from.size(), text_.size() - tokens_.left().size(), mention});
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

  ValueType Conditional() {
    tokens_.Expect("(");
    Require(Nested(&Parser::Or), kBool, "if");
    tokens_.Expect(",");
    const ValueType type = Nested(&Parser::Or);
    tokens_.Expect(",");
    if (Nested(&Parser::Or) != type)
      throw SyntaxError("the two values of 'if' must both be numbers, or both true or false");
    tokens_.Expect(")");
    Emit(Op::kBranches);
    Emit(Op::kIf);
    return type;
  }

  ValueType Clamp() {
    tokens_.Expect("(");
    Require(Nested(&Parser::Or), kNumber, "clamp");
    for (const Op bound : {Op::kMax, Op::kMin}) {
      tokens_.Expect(",");
      Require(Nested(&Parser::Or), kNumber, "clamp");
      Emit(bound);
    }
    tokens_.Expect(")");
    return kNumber;
  }

  // Takes `word` if `next` follows it. Any other use of the word is left for a parameter to have.
  bool TakeBefore(std::string_view word, std::string_view next) {
    Tokens ahead = tokens_;
    if (!ahead.Take(word) || !ahead.left().starts_with(next)) return false;
    tokens_ = ahead;
    return true;
  }

  std::optional<GroupQuery::Type> TakeQueryWord() {
    for (size_t index = 0; index < GroupQueryWords().size(); ++index) {
      const auto type = static_cast<GroupQuery::Type>(index);
      const std::string& word = GroupQueryWords()[index];
      if (TakeBefore(word, "(") || (GroupQuery::IsOfOne(type) && TakeBefore(word, ".")))
        return type;
    }
    return std::nullopt;
  }

  // `room.wave` is short for `room(wave)`.
  Expression::Mention Ask(GroupQuery::Type type, std::string_view from) {
    using enum GroupQuery::Type;
    const std::string& word = GroupQueryWords()[static_cast<size_t>(type)];
    const bool dotted = !tokens_.Take("(") && tokens_.Take(".");
    const bool of_one = GroupQuery::IsOfOne(type);
    std::optional<size_t> group;
    if (type <= kRoom) group = names_.Group(type == kRoom ? "room" : tokens_.TakeUntil(",)"));
    GroupQuery query{type, group.value_or(0)};
    ValueType result = type == kAny || type == kAll ? kBool : kNumber;
    if (type != kCount && !of_one) tokens_.Expect(",");
    if (type != kCount || tokens_.Take(",")) {
      if (dotted && !tokens_.AtName()) tokens_.Expected("a name");
      Parser inner(tokens_.left(), names_.About(group));
      inner.depth_ = depth_;
      const ValueType found = inner.Nested(dotted ? &Parser::Atom : &Parser::Or);
      if (of_one) result = found;
      Require(found, type <= kAll ? kBool : result, word);
      tokens_ = inner.tokens_;
      query.value.emplace(std::move(inner.code_), "", std::move(inner.mentions_));
    }
    if (!dotted) tokens_.Expect(")");
    query.text = ReadSince(from);
    return names_.Add(std::move(query), result);
  }

  std::string_view text_;
  Tokens tokens_;
  Names names_;
  std::vector<Instruction> code_;
  std::vector<Expression::Mention> mentions_;
  std::vector<Journal::Use> uses_;
  int depth_ = 0;
};

}  // namespace

std::optional<Expression> ReadExpression(const Field& field, ValueType type, Scope& scope,
                                         Subject subject) {
  if (!field) return std::nullopt;
  if (field.Is(type == kBool ? Node::Type::kFlag : Node::Type::kNumber)) {
    const double value =
        type == kBool
            ? field.node().number
            : field.Number(0, scope.for_script() ? Range{-kLargestValue, kLargestValue} : Range());
    if (const auto slot = scope.lift && type == kNumber ? scope.lift(field.node()) : std::nullopt)
      return Expression({Instruction::Variable(*slot)}, {}, {});
    const std::string text = type == kBool ? Format("{}", value != 0) : Format("{}", value);
    return Expression({Instruction::Constant(value)}, text, {});
  }
  // What a script gives may come from a player, and so is never code.
  if (scope.for_script())
    return Expression(type == kBool ? static_cast<double>(field.Flag(false)) : field.Seconds(0));
  if (!field.Is(Node::Type::kText)) {
    field.Expected(Format("{}, or an expression in quotes", Describe(type)));
    return std::nullopt;
  }
  return ParseExpression(field.node().text, type, field, scope, subject);
}

std::optional<Expression> ParseExpression(const std::string& text, ValueType type,
                                          const Field& field, Scope& scope, Subject subject) {
  try {
    if (text.size() > kLongestExpression) {
      throw SyntaxError(Format("this is longer than {} characters", kLongestExpression));
    }
    Parser parser(text, Names(scope, field.place(), subject == Subject::kAnyCharacter));
    Expression expression = parser.Parse(type);
    if (scope.journal != nullptr && field && field.node().text == text)
      scope.journal->expressions[&field.node()] = {type, parser.TakeUses()};
    return expression;
  } catch (const SyntaxError& error) {
    field.Error(Format("in \"{}\": {}", text.substr(0, 80), error.what()));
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

const std::vector<std::string>& GroupQueryWords() {
  static const std::vector<std::string> words = {"count", "any",      "all",    "sum",  "highest",
                                                 "room",  "attacker", "target", "owner"};
  return words;
}

bool IsIdentifier(std::string_view name) {
  return Tokens(name).AtName() && std::ranges::all_of(name, IsNameCharacter);
}

}  // namespace statecraft
