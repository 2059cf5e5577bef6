#include "shared/machine/expression.h"

#include <cmath>

namespace statecraft {

using Op = Instruction::Op;

double Apply(const Instruction& instruction, double left, double right) {
  const auto bounded = [](double value) {
    return std::clamp(value, -kLargestValue, kLargestValue);
  };
  const auto truth = [](bool value) { return value ? 1.0 : 0.0; };
  switch (instruction.op) {
    case Op::kNot:
      return truth(right == 0);
    case Op::kNegate:
      return -right;
    case Op::kAbs:
      return std::abs(right);
    case Op::kFloor:
      return std::floor(right);
    case Op::kSqrt:
      return std::sqrt(std::max(right, 0.0));
    case Op::kPow: {
      const double power = std::pow(left, right);
      return std::isnan(power) || (left == 0 && right < 0) ? 0 : bounded(power);
    }
    case Op::kAnd:
      return truth(left != 0 && right != 0);
    case Op::kOr:
      return truth(left != 0 || right != 0);
    case Op::kCompare:
      return truth(Compare(left, right, instruction.argument));
    case Op::kAdd:
      return bounded(left + right);
    case Op::kSubtract:
      return bounded(left - right);
    case Op::kMultiply:
      return bounded(left * right);
    case Op::kDivide:
      return right == 0 ? 0 : bounded(left / right);
    case Op::kModulo:
      return right == 0 ? 0 : bounded(left - right * std::floor(left / right));
    case Op::kMin:
      return std::min(left, right);
    case Op::kMax:
      return std::max(left, right);
    default:
      return 0;
  }
}

double EvaluateOperator(const Instruction& root, Blackboard& board) {
  if (root.op == Op::kIndirect) return EvaluateOperator(*root.root, board);
  const double left = root.op >= Op::kAnd ? Evaluate(root.left(), board) : 0;
  if (root.op == Op::kAnd && left == 0) return 0;
  if (root.op == Op::kOr && left != 0) return 1;
  if (root.op == Op::kIf)
    return Evaluate(left != 0 ? root.right().left() : root.right().right(), board);
  return Apply(root, left, Evaluate(root.right(), board));
}

uint32_t Delay::DrawSteps(Blackboard& board, Random& generator) const {
  const double low = least(board);
  return std::max(1U, ToSteps(random ? generator.Between(low, most(board)) : low));
}

}  // namespace statecraft
