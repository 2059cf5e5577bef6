#include "shared/machine_compiler/decision.h"

#include <cmath>
#include <map>
#include <ranges>

#include "shared/base/format.h"
#include "shared/data/field.h"
#include "shared/machine/timeline.h"

namespace statecraft {
namespace {

using Op = Instruction::Op;
using enum Instruction::Outcome;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Builds from the last test to the first, so that each one's successors are already known.
class DecisionBuilder {
 public:
  DecisionBuilder(State& state, size_t most) : state_(state), most_(most) {}

  bool overflowed() const { return overflowed_; }

  // Returns where the list starts. `rest` is where to go if nothing in it fires.
  uint16_t List(const std::vector<const Transition*>& list, const Machine& machine, uint16_t rest) {
    uint16_t next = rest;
    for (const Transition* transition : std::views::reverse(list)) {
      // One that leads to the present state does nothing, but still outranks those below it.
      const bool idle =
          !transition->restart && machine.states[transition->to].Holds(state_.index());
      next = Guard(*transition, idle ? rest : Branch::kFire | transition->index, next);
    }
    return next;
  }

 private:
  uint16_t Guard(const Transition& transition, uint16_t yes, uint16_t no) {
    if (transition.when) yes = Condition(transition.when->root(), yes, no);
    if (transition.window) yes = Truth(Instruction::Sense(InWindow, transition.index), yes, no);
    if (transition.exit_time) {
      yes = Truth(Instruction::Sense(ReachedExitTime, transition.index), yes, no);
    }
    if (transition.after) {
      const double steps =
          transition.deadline ? 0 : std::max(1U, ToSteps(transition.after->least.constant()));
      yes = Add(Instruction::StepsSince(transition.deadline.value_or(transition.entered)),
                Instruction::Constant(steps), kEqual | kGreater, yes, no);
    }
    return yes;
  }

  uint16_t Condition(const Instruction& root, uint16_t yes, uint16_t no) {
    switch (root.op) {
      case Op::kConstant:
        return root.constant != 0 ? yes : no;
      case Op::kNot:
        return Condition(root.right(), no, yes);
      case Op::kAnd:
        return Condition(root.left(), Condition(root.right(), yes, no), no);
      case Op::kOr:
        return Condition(root.left(), yes, Condition(root.right(), yes, no));
      case Op::kCompare:
        return Add(Operand(root.left()), Operand(root.right()), root.argument, yes, no);
      default:
        return Truth(Operand(root), yes, no);
    }
  }

  static Instruction Operand(const Instruction& root) {
    return root.size == 1 ? root : Instruction{.op = Op::kIndirect, .root = &root};
  }

  uint16_t Truth(const Instruction& value, uint16_t yes, uint16_t no) {
    return Add(value, Instruction::Constant(0), kGreater, yes, no);
  }

  uint16_t Add(const Instruction& left, const Instruction& right, int accepted, uint16_t yes,
               uint16_t no) {
    if (yes == no) return yes;
    if (state_.tests.size() >= std::min<size_t>(most_, Branch::kFire)) {
      overflowed_ = true;
      return no;
    }
    state_.tests.push_back({left, right, static_cast<uint8_t>(accepted), {no, yes}});
    return state_.tests.size() - 1;
  }

  State& state_;
  size_t most_;
  bool overflowed_ = false;
};

// The same for two operands exactly when they compute the same thing.
std::string Signature(const Instruction& operand) {
  const Instruction& root = operand.op == Op::kIndirect ? *operand.root : operand;
  std::string text;
  for (const Instruction& it : std::span(&root + 1 - root.size, root.size)) {
    text += Format("{} {} {};", static_cast<int>(it.op), it.argument,
                   it.op == Op::kSense ? Format("{}", reinterpret_cast<const void*>(it.sense))
                                       : Format("{}", it.constant));
  }
  return text;
}

// Walks every path through the tests, keeping the range that each compared quantity must lie in.
class PathWalker {
 public:
  explicit PathWalker(const State& state) : tests_(state.tests) {
    std::map<std::string, size_t> known;
    for (const Branch& test : tests_) {
      // Two unknowns are followed as their difference, against 0.
      const bool plain = test.right.op == Op::kConstant;
      const std::string key = Signature(test.left) + (plain ? "" : "-" + Signature(test.right));
      subjects_.push_back(known.try_emplace(key, known.size()).first->second);
    }
    ranges_.assign(known.size(), {-kInfinity, kInfinity});
    Walk(state.first_test, 0);
    if (budget_ > 0) return;
    for (const Branch& test : tests_) {
      for (const uint16_t next : test.next) Note(next);
    }
  }

  std::set<uint16_t> Take() { return std::move(fired_); }

 private:
  void Note(uint16_t next) {
    if (next >= Branch::kFire && next != Branch::kStay) fired_.insert(next - Branch::kFire);
  }

  void Walk(uint16_t next, int depth) {
    constexpr int kDeepest = 500;
    if (next >= Branch::kFire) return Note(next);
    if (depth > kDeepest) budget_ = 0;
    if (--budget_ <= 0) return;
    const Branch& test = tests_[next];
    const double pivot = test.right.op == Op::kConstant ? test.right.constant : 0;
    Range& range = ranges_[subjects_[next]];
    const Range before = range;
    const std::array<Range, 3> outcomes = {{{-kInfinity, std::nextafter(pivot, -kInfinity)},
                                            {pivot, pivot},
                                            {std::nextafter(pivot, kInfinity), kInfinity}}};
    for (size_t i = 0; i < outcomes.size(); ++i) {
      const int result = test.accepted >> i & 1;
      Range outcome = outcomes[i];
      // Neighbouring outcomes that go the same way are one path.
      while (i + 1 < outcomes.size() && (test.accepted >> (i + 1) & 1) == result) {
        outcome.most = outcomes[++i].most;
      }
      range = {std::max(before.least, outcome.least), std::min(before.most, outcome.most)};
      if (range.least <= range.most) Walk(test.next[result], depth + 1);
    }
    range = before;
  }

  const std::vector<Branch>& tests_;
  std::vector<size_t> subjects_;
  std::vector<Range> ranges_;
  std::set<uint16_t> fired_;
  int budget_ = 20'000;
};

}  // namespace

bool CompileDecision(const Machine& machine, State& state, size_t most) {
  DecisionBuilder builder(state, most);
  uint16_t next = Branch::kStay;
  for (const uint16_t index : std::views::reverse(state.lineage)) {
    next = builder.List(machine.states[index].transitions, machine, next);
  }
  state.first_test = builder.List(machine.any_state, machine, next);
  return !builder.overflowed();
}

std::set<uint16_t> PossibleTransitions(const State& state) { return PathWalker(state).Take(); }

}  // namespace statecraft
