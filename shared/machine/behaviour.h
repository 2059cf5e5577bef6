#pragma once

// A kind's behaviour, compiled: names are indices and conditions are flat code. It is read-only
// and shared by every entity of the kind, on every thread.

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shared/base/clip_time.h"
#include "shared/base/offers.h"
#include "shared/base/value.h"
#include "shared/machine/expression.h"
#include "shared/motion/animation.h"

namespace statecraft {

/// How an action went. Only behaviour trees look at it.
enum class Status : uint8_t { kSuccess, kFailure, kRunning };

struct Action {
  std::function<Status(Blackboard&)> run;
  std::optional<Expression> when;
  /// Called when a tree abandons the action while it is running.
  std::function<void(Blackboard&)> halt;
  /// Where to note the step at which a run of the action begins, if the action wants to know.
  std::optional<Slot> began;
  /// Whether a client can run it, and whether it drives the body.
  bool local = false;
  bool moves = false;

  Status Run(Blackboard& board) const {
    return when && (*when)(board) == 0 ? Status::kFailure : run(board);
  }
};

using Hook = std::vector<const Action*>;

struct Parameter {
  enum class Type : uint8_t { kBool, kInt, kFloat, kTrigger, kCooldown, kText, kTable };
  enum class Sharing : uint8_t { kNobody, kOwner, kEveryone };

  std::string name;
  Type type = Type::kFloat;
  Sharing sharing = Sharing::kNobody;
  Slot slot = 0;
  /// What a write changes: `slot` itself, unless the value eases.
  Slot target = 0;
  float ease = 0;
  /// Whether it stays with a player through a change of map or of kind, and from one visit to the
  /// next.
  bool kept = false;
  bool saved = false;
  /// Folded: what it is kept under, and what it was saved under before, the newest first.
  std::string key;
  std::vector<std::string> former_keys;
  /// A cooldown's length. Its slot holds the step at which it is ready.
  double seconds = 0;

  /// Its file says outright that it is shared with nobody, so not even prediction tells it.
  bool secret = false;

  /// The speeds at which the entity moves are multiplied by it.
  bool scales_speed = false;
  Value initial;
  /// Text and tables are an entity's contents, and this is its place among them. Its slot has the
  /// Value::number.
  uint16_t content = 0;
  Show show = Show::kNothing;
  /// Folded: the command that picks from what is shown.
  std::string command;

  bool is_content() const { return type == Type::kText || type == Type::kTable; }
  /// `value` as this type holds it.
  double Coerce(double value) const;
  /// The same for any type. What does not fit gives the initial value.
  Value Convert(const Value& value) const;
  bool Fits(const Value& value) const;
  /// These two are not for contents.
  void Set(Blackboard& board, double value) const { board.values[target] = Coerce(value); }
  void Add(Blackboard& board, double amount) const { Set(board, board.values[target] + amount); }
};

struct Clip {
  std::string name;
  std::vector<uint32_t> frame_ms;
  /// Indices into the sheet's frames; none for a clip that has no art.
  std::vector<uint32_t> frames;
};

struct TimelineEvent {
  /// Shares of the clip. The action runs on each step from `at` until `until`, and at least once.
  double at = 0;
  double until = 0;
  uint16_t name = 0;
  const Action* action = nullptr;
};

/// What a state plays. A state has several if a parameter selects among them.
struct Variant {
  uint16_t animation = 0;
  Expression speed{1};
  /// The parameter of a blend tree.
  std::optional<size_t> blend_by;
  std::vector<TimelineEvent> events;
};

struct Transition {
  /// A Behaviour::transitions index.
  uint16_t index = 0;
  uint16_t layer = 0;
  /// The state that lists it; none for an any-state transition.
  std::optional<uint16_t> from;
  uint16_t to = 0;
  std::optional<Expression> when;
  std::optional<Delay> after;
  /// Holds the step at which `after` is over, unless `after` is constant.
  std::optional<Slot> deadline;
  /// Holds the step from which `after` counts.
  Slot entered = 0;
  std::optional<ClipTime> exit_time;
  std::optional<std::pair<ClipTime, ClipTime>> window;
  ClipTime blend;
  ClipTime offset;
  bool restart = false;
  bool keep_phase = false;
  /// Its conditions in words, and "file:line".
  std::string label;
  std::string source;
};

/// One comparison in a state's decision, and where each outcome leads: to a later test, to a
/// transition (with kFire set) or to kStay.
struct Branch {
  static constexpr uint16_t kFire = 0x8000;
  static constexpr uint16_t kStay = 0xFFFF;

  Instruction left;
  Instruction right;
  uint8_t accepted = 0;
  /// For false, and for true.
  std::array<uint16_t, 2> next{};
};

struct TreeNode {
  enum class Type : uint8_t {
    kSelector,
    kSequence,
    kParallel,
    kRandom,
    kInvert,
    kRepeat,
    kCooldown,
    kWait,
    kCondition,
    kPlay,
    kAction,
  };

  Type type = Type::kCondition;
  /// Not 0 while the node is running. What it counts depends on the type.
  Slot memory = 0;
  /// The step at which a cooldown is over.
  Slot ready = 0;
  /// Checked on every step; the node fails when it does not hold.
  std::optional<Expression> when;
  std::vector<TreeNode> children;
  std::vector<double> weights;
  /// Of a repeat; 0 is for ever.
  int times = 0;
  /// A parallel ends with its first child to finish.
  bool race = false;
  Delay delay;
  const Action* action = nullptr;
  uint16_t layer = 0;
  uint16_t state = 0;
  uint16_t fade_steps = 0;
  std::string label;
};

struct State {
  // What an innermost state does on each step, with its parents' parts included. These come first
  // so that an agent which stays in its state reads little else.
  std::vector<Branch> tests;
  Hook all_steps;
  uint16_t first_test = Branch::kStay;
  /// Whether it has any update hook, tree, timeline event or blend tree.
  bool busy = false;
  Hook all_updates;
  std::vector<const TreeNode*> all_trees;

  std::string name;
  std::string path;
  /// From the outermost parent down to itself.
  std::vector<uint16_t> lineage;
  /// The innermost state that entering this one leads to.
  uint16_t initial = 0;
  /// States are numbered parents first, so its descendants are those before this number.
  uint16_t end = 0;
  /// Holds the step at which it was entered.
  Slot entered = 0;
  Hook enter;
  Hook update;
  Hook step;
  Hook exit;
  const TreeNode* tree = nullptr;
  std::vector<const Transition*> transitions;
  std::vector<Variant> variants;
  Expression select;
  /// C++ asks for it, so no transition need lead to it.
  bool external = false;
  /// Of a parent that resumes: holds the innermost state that it was last in, or 0.
  std::optional<Slot> history;

  uint16_t index() const { return lineage.back(); }
  bool innermost() const { return end == index() + 1; }
  bool Holds(uint16_t state) const { return state >= index() && state < end; }
};

struct Machine {
  std::vector<State> states;
  std::string name;
  uint16_t initial = 0;
  /// Holds the step at which the innermost state was entered.
  Slot entered = 0;
  std::vector<const Transition*> any_state;
};

/// A chain of transitions also stops short of a state that it has already entered.
inline constexpr size_t kLongestChain = 8;

struct StateRef {
  uint16_t layer = 0;
  uint16_t state = 0;
};

struct Behaviour {
  Behaviour() = default;
  // The parts point at each other.
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;

  std::vector<Machine> layers;
  /// The parameters that ease.
  std::vector<size_t> easing;
  /// How many transitions one layer takes in a step, at most.
  size_t longest_chain = kLongestChain;

  std::vector<Parameter> parameters;
  /// For each of the game's parameter names, this kind's parameter of that name or null.
  /// Contents are not among them.
  std::vector<const Parameter*> named;
  /// The same for SharedNames::states.
  std::vector<std::optional<StateRef>> named_states;
  /// What Agent::values starts as.
  std::vector<double> initial_values;
  std::vector<Clip> clips;
  std::vector<Animation> animations;
  std::vector<std::string> events;
  std::deque<Action> actions;
  std::deque<Transition> transitions;
  std::deque<TreeNode> trees;

  const Parameter* FindParameter(std::string_view name) const;
  /// The first state with this path or, failing that, this name.
  std::optional<StateRef> FindState(std::string_view name) const;
};

}  // namespace statecraft
