#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "shared/base/random.h"
#include "shared/base/value.h"

struct lua_State;  // NOLINT(readability-identifier-naming): Lua names these
struct lua_Debug;  // NOLINT(readability-identifier-naming)

namespace statecraft {

/// Thrown by whatever a script calls, to fail that script's call. The sandbox adds the place.
struct ScriptError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What went wrong in a script. The file is empty if no script's line was running.
struct ScriptFailure {
  std::string file;
  int line = 1;
  std::string message;

  std::string ToString() const;
};

/// A Lua interpreter that reaches no file, clock or network, and that counts its work and memory.
/// The same calls give the same results. It belongs to one thread at a time.
///
/// Objects of the host and parts of the game's data are light userdata, so a script holds them at
/// no cost and can compare them. A host's handle is odd, and a part of the data is a Value's
/// address.
class Sandbox {
 public:
  /// The work that one call may do. An instruction counts 1, and a library call counts by its
  /// input.
  static constexpr int64_t kWorkPerCall = 100'000;
  static constexpr size_t kMostBytes = 4 << 20;
  static constexpr size_t kLongestString = 8 << 10;
  /// Of one table's array or hash part, and of the stack.
  static constexpr size_t kLargestBlock = 256 << 10;
  /// What the global `room` is.
  static constexpr uintptr_t kRoomHandle = 1;

  /// What scripts act on.
  class Host {
   public:
    virtual ~Host() = default;

    /// As the metamethods: the handle, the key and then any value are on the stack.
    virtual void Index(lua_State* lua) = 0;
    virtual void Assign(lua_State* lua) = 0;
    virtual std::string Describe(uintptr_t handle) = 0;
    virtual Random& random() = 0;
    virtual void Print(std::string text) = 0;
  };

  /// Gives what Compile made of a file, which must last, or throws ScriptError.
  using CodeFinder = std::function<std::string_view(const std::string& file)>;

  /// `data` must outlive it.
  Sandbox(CodeFinder find_code, const Value& data);
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& Of(lua_State* lua);

  /// Calls `work(lua_State*)`, which may use all of Lua's API and throw. It leaves the stack empty.
  template <typename Work>
  std::optional<ScriptFailure> Run(int64_t allowance, Work work) {
    return Protect(allowance, &work,
                   [](void* it, lua_State* lua) { (*static_cast<Work*>(it))(lua); });
  }
  /// What the last Run cost.
  int64_t spent() const { return allowance_ - left_; }
  size_t bytes() const { return bytes_; }
  /// Whether scripts have kept too much memory, so that it is of no more use.
  bool spoilt() const { return spoilt_; }
  /// It must outlive the sandbox's last Run.
  void set_host(Host& host) { host_ = &host; }

  // The rest are for within Run, and throw.

  void Charge(int64_t work);
  /// There is none while the top level of a file runs.
  Host& host() const;
  /// Pushes what a file returns, running it if that has not been done.
  void PushModule(const std::string& file);
  bool loading() const { return loading_ > 0; }

 private:
  using Thunk = void (*)(void* work, lua_State* lua);

  std::optional<ScriptFailure> Protect(int64_t allowance, void* work, Thunk thunk);
  static void* Allocate(void* self, void* block, size_t old_size, size_t size);
  static void OnInstructions(lua_State* lua, lua_Debug* where);
  /// Has the next instruction look at the limits.
  void Interrupt();
  void EnforceLimits();

  CodeFinder find_code_;
  lua_State* lua_ = nullptr;
  Host* host_ = nullptr;
  std::pair<void*, Thunk> job_;
  int64_t allowance_ = 0;
  int64_t left_ = 0;
  /// What an instruction counts in this call.
  int64_t weight_ = 1;
  size_t bytes_ = 0;
  /// The limit on one block that has been passed, if any.
  const char* excess_ = nullptr;
  int loading_ = 0;
  int modules_ = 0;
  bool spoilt_ = false;
};

}  // namespace statecraft
