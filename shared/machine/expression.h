#pragma once

#include <string>
#include <vector>

#include "shared/base/random.h"
#include "shared/machine/blackboard.h"
#include "shared/motion/steps.h"

namespace statecraft {

/// No value strays past this, so none becomes infinite or NaN.
inline constexpr double kLargestValue = 1e15;

enum class ValueType : uint8_t { kBool, kNumber };

/// What a client that predicts its character can know of a sense.
enum class Locality : uint8_t {
  /// It works it out.
  kLocal,
  /// It is told the latest value.
  kTold,
  /// It holds only for the step after something has happened, so the client takes it for 0.
  kMomentary,
  /// Nothing. Whatever depends on it is left to the server.
  kServer,
};

using SenseFunction = double (*)(Blackboard& board, int argument);
using ConsumeFunction = void (*)(Blackboard& board, int argument);

/// One operation of an expression in postfix order.
struct Instruction {
  enum class Op : uint8_t {
    kConstant,
    kVariable,
    kSense,
    /// Steps since the step that a variable holds.
    kStepsSince,
    /// Stands for `*root`, the last instruction of code that is kept elsewhere.
    kIndirect,
    kNot,
    kNegate,
    kAbs,
    kFloor,
    kSqrt,
    kAnd,
    kOr,
    kCompare,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kModulo,
    kMin,
    kMax,
    kPow,
    /// Its right operand is a kBranches, which holds the values for true and for false.
    kIf,
    kBranches,
  };

  /// The outcomes that a comparison accepts.
  enum Outcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4 };

  Op op = Op::kConstant;
  /// How many instructions it and its operands take.
  uint16_t size = 1;
  /// A slot, a sense's argument, or Outcome bits.
  int32_t argument = 0;
  union {
    double constant = 0;
    SenseFunction sense;
    const Instruction* root;
  };

  static Instruction Constant(double value) { return {.constant = value}; }
  static Instruction Variable(Slot slot) { return {.op = Op::kVariable, .argument = slot}; }
  static Instruction StepsSince(Slot slot) { return {.op = Op::kStepsSince, .argument = slot}; }
  static Instruction Sense(SenseFunction function, int sense_argument) {
    return {.op = Op::kSense, .argument = sense_argument, .sense = function};
  }

  /// Operands, for an instruction that lies in its code. One that takes one operand has `right`.
  const Instruction& right() const { return *(this - 1); }
  const Instruction& left() const { return *(this - 1 - right().size); }
};

inline bool Compare(double a, double b, int accepted) {
  return (accepted >> (static_cast<int>(a >= b) + static_cast<int>(a > b)) & 1) != 0;
}

/// An operator's result. Dividing by zero gives 0.
double Apply(const Instruction& instruction, double left, double right);

double EvaluateOperator(const Instruction& root, Blackboard& board);

inline double Evaluate(const Instruction& root, Blackboard& board) {
  using Op = Instruction::Op;
  if (root.op == Op::kConstant) return root.constant;
  if (root.op == Op::kSense) return root.sense(board, root.argument);
  if (root.op == Op::kVariable) return board.values[root.argument];
  if (root.op == Op::kStepsSince) return board.step() - board.values[root.argument];
  return EvaluateOperator(root, board);
}

/// A checked expression. Evaluating it changes nothing.
class Expression {
 public:
  /// A name that the text uses.
  struct Mention {
    std::string name;
    ValueType type = ValueType::kNumber;
    std::vector<Instruction> code;
    /// Set for a trigger or a button press, which a transition uses up.
    bool is_trigger = false;
    ConsumeFunction consume = nullptr;
    Locality locality = Locality::kLocal;
  };

  Expression() : Expression(0) {}
  explicit Expression(double constant) : Expression({Instruction::Constant(constant)}, {}, {}) {}
  Expression(std::vector<Instruction> code, std::string text, std::vector<Mention> mentions)
      : leaf_(code.back()),
        code_(std::move(code)),
        text_(std::move(text)),
        mentions_(std::move(mentions)) {}

  double operator()(Blackboard& board) const {
    return Evaluate(leaf_.size == 1 ? leaf_ : root(), board);
  }
  /// The value as a float, kept within a range.
  float Within(Blackboard& board, float least, float most) const {
    return static_cast<float>(std::clamp<double>((*this)(board), least, most));
  }

  const Instruction& root() const { return code_.back(); }
  bool is_constant() const { return leaf_.op == Instruction::Op::kConstant; }
  double constant() const { return leaf_.constant; }
  const std::string& text() const { return text_; }
  const std::vector<Mention>& mentions() const { return mentions_; }

 private:
  // A copy of the root. Most expressions are one number, and this saves them a cache miss.
  Instruction leaf_;
  std::vector<Instruction> code_;
  std::string text_;
  std::vector<Mention> mentions_;
};

/// A time in seconds: one expression, or a random draw between two.
struct Delay {
  Expression least;
  Expression most;
  bool random = false;

  /// At least one step.
  uint32_t DrawSteps(Blackboard& board, Random& generator) const;
};

}  // namespace statecraft
