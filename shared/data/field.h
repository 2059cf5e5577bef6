#pragma once

// Reading nodes as typed values. Nothing here throws: a wrong value is reported to Problems and
// gives the fallback, so that reading goes on and finds the next mistake.

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shared/base/clip_time.h"
#include "shared/base/geometry.h"
#include "shared/data/node.h"

namespace statecraft {

struct Range {
  double least = -1e9;
  double most = 1e9;
};

/// A value that may be absent. Cheap to copy; the node and the Problems must outlive it.
class Field {
 public:
  Field(const Node& node, Problems& problems)
      : node_(&node), problems_(&problems), place_(node.place), name_(node.name) {}

  explicit operator bool() const { return node_ != nullptr; }
  bool Is(Node::Type type) const { return node_ != nullptr && node_->type == type; }
  const Node& node() const { return *node_; }
  /// Its own place, or its table's if it is absent.
  Place place() const { return place_; }
  /// Its key as written. A list's items have the list's.
  std::string name() const { return std::string(name_); }
  Problems& problems() const { return *problems_; }

  void Error(std::string_view message) const { problems_->Error(place_, message); }
  /// Reports that the value is not `what`.
  void Expected(std::string_view what) const;
  /// Reports the value if it is absent.
  const Field& Required() const;

  /// A member of a table. `key` must outlive the result.
  Field operator[](std::string_view key) const;
  std::vector<Field> Members() const;
  /// A list's items. Anything else counts as a list of one.
  std::vector<Field> Items() const;

  bool Flag(bool fallback) const;
  double Number(double fallback, Range range = {}) const;
  int Whole(int fallback, Range range = {}) const {
    return static_cast<int>(LargeWhole(fallback, range));
  }
  int64_t LargeWhole(int fallback, Range range) const;
  std::string Text(std::string_view fallback = {}) const;
  /// "0.5s", "500ms", or a number of seconds.
  double Seconds(double fallback, Range range = {0, 86400}) const;
  std::optional<ClipTime> Time() const;
  /// [x, y].
  Vec2 Pair(Vec2 fallback, Range range) const;
  /// Where the text is among `names`, which are of the sort `what`.
  std::optional<size_t> Choice(std::string_view what, std::span<const std::string> names) const;

 private:
  double Within(std::optional<double> value, double fallback, Range range, std::string_view what,
                std::string_view unit) const;

  const Node* node_;
  Problems* problems_;
  Place place_;
  std::string_view name_;
};

/// A table in which every key must be asked for.
class Table {
 public:
  explicit Table(const Field& field);

  const Field& field() const { return field_; }
  Field operator[](std::string_view key);

  /// The members that nothing has asked for.
  std::vector<Field> Rest() const;
  void Reject(const Field& member) const;
  /// Reports the Rest as unknown keys.
  void Finish() const;

 private:
  Field field_;
  std::vector<std::string> asked_;
};

}  // namespace statecraft
