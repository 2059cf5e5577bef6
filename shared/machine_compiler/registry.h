#pragma once

#include <memory>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "shared/machine_compiler/arguments.h"

namespace statecraft {

/// The actions, senses and states that game files can name.
class Vocabulary {
 public:
  using Runner = std::function<Status(Blackboard&)>;

  struct ActionEntry {
    std::string name;
    std::function<Runner(Arguments&)> make;
    /// Whether a client can run it.
    bool local = false;
  };

  /// Enter, update, fixed update and exit.
  using Hooks = std::array<Runner, 4>;

  struct StateEntry {
    std::string name;
    std::function<Hooks(Arguments&)> make;
  };

  const std::vector<ActionEntry>& actions() const { return actions_; }
  const std::vector<SenseEntry>& senses() const { return senses_; }
  const std::vector<StateEntry>& states() const { return states_; }

  /// Adds all of another's. Throws std::invalid_argument if a name is taken.
  void Include(const Vocabulary& other);

  /// Says what a client can know of each sense that there is now and that has not been given a
  /// locality.
  void SetLocalities(Locality locality);
  /// Says that clients have the action with this name, too.
  void MarkLocal(std::string_view action);

  /// Lets a later entry take the place of any that there is now. So a built-in that a new release
  /// brings cannot break a program that has its own of that name.
  void AllowReplacing();

 protected:
  /// Each throws std::invalid_argument if the name is taken.
  void Add(ActionEntry entry);
  SenseEntry& Add(SenseEntry entry);
  void Add(StateEntry entry);

 private:
  std::vector<ActionEntry> actions_;
  std::vector<SenseEntry> senses_;
  std::vector<StateEntry> states_;
  std::set<std::string> replaceable_actions_;
  std::set<std::string> replaceable_senses_;
};

/// A state written in C++. One object serves every entity on every thread, so it keeps what it must
/// remember in slots from Arguments::Memory.
template <typename Self>
class StateOf {
 public:
  virtual ~StateOf() = default;

  virtual void Enter(Self& /*self*/) const {}
  /// Decides: runs before the transitions are checked.
  virtual void Update(Self& /*self*/) const {}
  /// Drives the body: runs after them.
  virtual void FixedUpdate(Self& /*self*/) const {}
  virtual void Exit(Self& /*self*/) const {}
};

/// Adds to a Vocabulary, for agents of the type `Self`.
template <typename Self>
class RegistryOf : public Vocabulary {
 public:
  /// `make` is called at load, once for each use. It reads its keys from `Arguments&`, and returns
  /// a function of `Self&` that gives a Status or nothing.
  template <typename Make>
  void AddAction(std::string name, Make make) {
    Add(ActionEntry{std::move(name), [make](Arguments& args) { return Adapt(make(args)); }});
  }

  /// `Read` is a lambda without captures, which takes `Self&` and changes nothing. If `takes` names
  /// a sort of name, it also takes that name's index. Call Need on what it returns, if the sense
  /// needs a Feature.
  template <typename Read>
  SenseEntry& AddSense(std::string name, Read /*read*/, std::string takes = {}) {
    return Add(SenseEntry{std::move(name), ValueType::kNumber, Call<Read>, std::move(takes)});
  }

  /// A sense that is true or false. A transition that fires on it calls `consume`, if given.
  template <typename Read>
  SenseEntry& AddCondition(std::string name, Read /*read*/, std::string takes = {},
                           ConsumeFunction consume = nullptr) {
    return Add(
        SenseEntry{std::move(name), ValueType::kBool, Call<Read>, std::move(takes), consume});
  }

  /// `Class` derives from StateOf<Self>, and is constructed from `Arguments&`.
  template <typename Class>
  void AddState(std::string name) {
    Add(StateEntry{std::move(name), [](Arguments& args) {
                     const auto state = std::make_shared<const Class>(args);
                     return Hooks{Adapt([state](Self& self) { state->Enter(self); }),
                                  Adapt([state](Self& self) { state->Update(self); }),
                                  Adapt([state](Self& self) { state->FixedUpdate(self); }),
                                  Adapt([state](Self& self) { state->Exit(self); })};
                   }});
  }

 private:
  template <typename Run>
  static Runner Adapt(Run run) {
    return [run = std::move(run)](Blackboard& board) {
      if constexpr (std::is_void_v<std::invoke_result_t<Run, Self&>>) {
        run(static_cast<Self&>(board));
        return Status::kSuccess;
      } else {
        return run(static_cast<Self&>(board));
      }
    };
  }

  template <typename Read>
  static double Call(Blackboard& board, [[maybe_unused]] int argument) {
    if constexpr (std::is_invocable_v<Read, Self&, int>) {
      return static_cast<double>(Read{}(static_cast<Self&>(board), argument));
    } else {
      return static_cast<double>(Read{}(static_cast<Self&>(board)));
    }
  }
};

}  // namespace statecraft
