#pragma once

#include <span>
#include <string_view>

namespace statecraft {

struct DashboardFile {
  std::string_view name;
  const char* type;
  std::string_view content;
};

/// The files of server/admin/dashboard, which the build puts into the program.
std::span<const DashboardFile> DashboardFiles();

}  // namespace statecraft
