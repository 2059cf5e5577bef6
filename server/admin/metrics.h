#pragma once

#include <string>
#include <vector>

#include "server/admin/overload.h"
#include "server/host/host.h"
#include "server/host/step_stats.h"

namespace statecraft {

/// How a whole server is doing.
struct ServerStats {
  /// Asks the workers. Throws WorkerStuck.
  explicit ServerStats(Host& server);

  /// Of the clients that are connected; 0 with none.
  double RoundTripSeconds(double quantile) const;
  double loss() const {
    return expected > 0 ? 1 - static_cast<double>(arrived) / static_cast<double>(expected) : 0;
  }

  Directory::Occupancy occupancy;
  /// By worker.
  std::vector<double> loads;
  Overload overload;
  Counters counters;
  StepStats::Totals steps;
  uint64_t packets_out = 0;
  uint64_t bytes_out = 0;
  /// Of the workers' threads.
  double cpu_seconds = 0;
  uint64_t unseated = 0;
  uint64_t away = 0;
  uint64_t slowed = 0;
  /// In order.
  std::vector<uint32_t> delay_steps;
  /// Of those clients' packets.
  uint64_t arrived = 0;
  uint64_t expected = 0;
};

/// A figure that something outside the workers keeps.
struct ExtraMetric {
  std::string name;
  std::string help;
  double value = 0;
};

/// Prometheus's text format. An extra whose name ends in "_total" is a counter.
std::string FormatMetrics(const ServerStats& stats, const std::vector<ExtraMetric>& extras);

}  // namespace statecraft
