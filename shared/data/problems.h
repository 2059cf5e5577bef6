#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace statecraft {

/// A line of a file. `file` belongs to the Problems that made it.
struct Place {
  const std::string* file = nullptr;
  int line = 1;

  std::string ToString() const;
};

/// Collects what is wrong with a game, so that one pass reports all of it.
class Problems {
 public:
  /// The first line of `file`.
  Place StartOf(std::string file) { return {&files_.emplace_back(std::move(file))}; }

  void Error(Place place, std::string_view message);
  /// For something that is surely a mistake, but does not stop the game from running.
  void Warn(Place place, std::string_view message);

  /// For something worth knowing that is no mistake, such as art that is missing.
  void Note(Place place, std::string_view message);

  /// Whether there is any error or warning.
  bool any() const { return errors_ > 0 || warned_; }
  /// Counts a repeated error each time, so a rise shows that some piece of work failed.
  size_t errors() const { return errors_; }

  /// Each problem once, as "file:line: message", in order of file and line.
  std::vector<std::string> Lines() const;

  /// Throws the Lines as one std::runtime_error, if there is any error or warning.
  void ThrowIfAny() const;

  /// Every file and folder that was asked for, whether or not it could be read.
  std::set<std::filesystem::path>& paths() { return paths_; }
  /// If this is made to hold a map, it gets the content of each file that is parsed.
  std::optional<std::map<std::filesystem::path, std::string>>& contents() { return contents_; }

  /// Every key that a table has accepted so far.
  std::set<std::string>& known_keys() { return known_keys_; }

 private:
  struct Problem {
    std::string file;
    int line;
    std::string message;

    bool operator<(const Problem& other) const;
  };

  std::deque<std::string> files_;
  std::set<Problem> problems_;
  std::set<std::string> known_keys_;
  std::set<std::filesystem::path> paths_;
  std::optional<std::map<std::filesystem::path, std::string>> contents_;
  size_t errors_ = 0;
  bool warned_ = false;
};

}  // namespace statecraft
