#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "client/load/tally.h"

namespace statecraft {

/// One line about the last interval.
std::string ProgressLine(const Results& results);

/// `broken` lists the thresholds that the run broke.
std::string Summary(const Results& results, std::span<const std::string> broken);
/// One page, with charts over time and no outside assets.
std::string ReportHtml(const Results& results, std::span<const std::string> broken);
/// The figures, and the histograms of each interval so that reports can be merged.
std::string ReportJson(const Results& results, std::span<const std::string> broken);

/// Reads what ReportJson wrote. Throws std::runtime_error.
Results ReadReport(const std::filesystem::path& path);

}  // namespace statecraft
