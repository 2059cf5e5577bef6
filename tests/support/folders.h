#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace statecraft {

/// The checkout.
std::filesystem::path SourceFolder();
/// Where the built programs are.
std::filesystem::path ProgramFolder();
/// Other people's sample files, if STATECRAFT_SAMPLES says where they are.
std::optional<std::filesystem::path> SamplesFolder();

/// A new, empty folder that goes when this does.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file, and any folders above it, and returns its whole path.
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace statecraft
