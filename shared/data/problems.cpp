#include "shared/data/problems.h"

#include <stdexcept>
#include <tuple>

#include "shared/base/format.h"
#include "shared/base/text.h"

namespace statecraft {
namespace {

constexpr size_t kMostProblems = 1000;

}  // namespace

std::string Place::ToString() const { return Format("{}:{}", *file, line); }

bool Problems::Problem::operator<(const Problem& other) const {
  return std::tie(file, line, message) < std::tie(other.file, other.line, other.message);
}

void Problems::Error(Place place, std::string_view message) {
  ++errors_;
  if (problems_.size() < kMostProblems)
    problems_.insert({*place.file, place.line, Printable(message)});
}

void Problems::Warn(Place place, std::string_view message) {
  warned_ = true;
  // Half the room, so that warnings cannot crowd out the error that stops a game.
  if (problems_.size() >= kMostProblems / 2) return;
  problems_.insert({*place.file, place.line, "warning: " + Printable(message)});
}

void Problems::Note(Place place, std::string_view message) {
  constexpr size_t kMostNotes = 10;
  if (problems_.size() < kMostNotes)
    problems_.insert({*place.file, place.line, "note: " + Printable(message)});
}

void Problems::ThrowIfAny() const {
  if (any()) throw std::runtime_error(Join(Lines(), "\n"));
}

std::vector<std::string> Problems::Lines() const {
  std::vector<std::string> lines;
  lines.reserve(problems_.size());
  for (const Problem& problem : problems_) {
    lines.push_back(Format("{}:{}: {}", problem.file, problem.line, problem.message));
  }
  return lines;
}

}  // namespace statecraft
