#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "server/http/http_server.h"

namespace statecraft {

/// The web player's files, held in memory so that no request touches the disk.
class Site {
 public:
  /// A folder that is missing gives a site that says so. Throws std::runtime_error.
  explicit Site(const std::filesystem::path& folder);

  bool empty() const { return files_.empty(); }
  /// The reply lasts as long as the site.
  HttpReply Answer(const HttpRequest& request) const;

 private:
  struct File {
    const char* type = nullptr;
    std::string content;
    std::string gzipped;
    std::string tag;
  };

  /// By the path in a URL.
  std::map<std::string, File> files_;
};

/// Whether a header that is a list has this item, in any letter case, and not with a weight of 0.
bool Lists(std::string_view header, std::string_view item);

}  // namespace statecraft
