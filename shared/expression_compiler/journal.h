#pragma once

#include <map>
#include <vector>

#include "shared/data/node.h"
#include "shared/machine/expression.h"

namespace statecraft {

/// What the parts of a kind's file were compiled to, so that a copy can be made for clients.
struct Journal {
  /// A name, where it stands in an expression's text.
  struct Use {
    size_t begin = 0;
    size_t end = 0;
    Expression::Mention mention;
  };

  struct Text {
    ValueType type = ValueType::kNumber;
    std::vector<Use> uses;
  };

  /// An action, a tree or a C++ state.
  struct Work {
    /// The numbers that it added to each agent.
    size_t first_slot = 0;
    size_t end_slot = 0;
    bool local = false;
    bool moves = true;
  };

  std::map<const Node*, Text> expressions;
  std::map<const Node*, Work> work;
};

}  // namespace statecraft
