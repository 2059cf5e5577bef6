#include "server/admin/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <cmath>

#include "server/admin/ask.h"

namespace statecraft {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;

struct Reading {
  Counters counters;
  StepStats::Totals steps;
  DatagramSink::Totals sent;
  double cpu_seconds = 0;
  size_t unseated = 0;
  struct Link {
    uint32_t delay_steps;
    bool away;
    bool slowed;
    std::pair<uint64_t, uint64_t> arrived_and_sent;
  };
  std::vector<Link> links;
};

Reading Read(Shard& shard, uint32_t full_rate) {
  Reading reading{shard.counters(), shard.totals(), shard.sink().totals(),
                  ToSeconds(ThreadCpuTime()), shard.connections().lobby_size()};
  for (const HostedRoom& room : shard.rooms()) {
    for (const auto& member : room.members())
      reading.links.push_back({member->session.stream.pacer().delay_steps(), member->away,
                               member->session.stream.pacer().rate() < full_rate,
                               member->connection().link.arrived_and_sent()});
  }
  return reading;
}

void AddTo(auto& totals, const auto& more) {
  std::ranges::transform(totals, more, totals.begin(), std::plus());
}

class Families {
 public:
  ClientMetric& Add(const std::string& name, const std::string& help, MetricType type,
                    std::string_view label = {}, std::string_view value = {}) {
    if (all_.empty() || all_.back().name != "statecraft_" + name)
      all_.push_back({"statecraft_" + name, help, type});
    ClientMetric& metric = all_.back().metric.emplace_back();
    if (!label.empty()) metric.label.push_back({std::string(label), std::string(value)});
    return metric;
  }

  void Number(const std::string& name, const std::string& help, auto number,
              std::string_view label = {}, std::string_view value = {}) {
    ClientMetric& metric =
        Add(name, help, name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge, label,
            value);
    metric.counter.value = metric.gauge.value = static_cast<double>(number);
  }

  /// `counts` has one more than `bounds`, for the rest. The bounds and the sum are in units of
  /// which a second has `per_second`.
  void Histogram(const std::string& name, const std::string& help, const auto& bounds,
                 const auto& counts, double sum, double per_second) {
    ClientMetric::Histogram& it = Add(name, help, MetricType::Histogram).histogram;
    it.sample_sum = sum / per_second;
    for (size_t i = 0; i < counts.size(); ++i)
      it.bucket.push_back(
          {it.sample_count += counts[i],
           i < bounds.size() ? static_cast<double>(bounds[i]) / per_second : INFINITY});
  }
  std::string Text() const { return prometheus::TextSerializer().Serialize(all_); }

 private:
  std::vector<prometheus::MetricFamily> all_;
};

void AddSteps(const StepStats::Totals& steps, Families& out) {
  for (size_t phase = 0; phase < StepStats::kPhases.size(); ++phase) {
    out.Add("step_phase_seconds", "Time in each phase of a room's step, from a sample of steps.",
            MetricType::Summary, "phase", StepStats::kPhases[phase])
        .summary = {steps.phase_samples[phase], ToSeconds(steps.phase_time[phase])};
  }
  out.Histogram("step_lateness_seconds", "How late each room's steps began.",
                StepStats::kLatenessMicros, steps.late_steps, ToSeconds(steps.lateness) * 1e6, 1e6);
  out.Number("room_errors_total", "Rooms that an exception or a lack of memory has closed.",
             steps.room_errors);
  out.Number("lost_steps_total", "Steps that rooms were too far behind to take.",
             steps.lost_turns * kStepsPerSnapshot);
  for (size_t budget = 0; budget < StepStats::kBudgets.size(); ++budget) {
    out.Number("budget_exhausted_steps_total", "Steps in which a room put off work of one kind.",
               steps.exhausted[budget], "budget", StepStats::kBudgets[budget]);
  }
}

void AddLoad(const ServerStats& it, Families& out) {
  for (size_t worker = 0; worker < it.loads.size(); ++worker)
    out.Number("worker_load",
               "The share of a core that newcomers must leave to each thread's rooms.",
               it.loads[worker], "worker", std::to_string(worker));
  for (const auto& [shortage, name] : {std::pair(Directory::Shortage::kProcessor, "cpu"),
                                       {Directory::Shortage::kMemory, "memory"}})
    out.Number("overloaded", "Whether new rooms are refused for want of this.",
               it.occupancy.shortage == shortage, "resource", name);
  out.Number("rooms_slowed", "Rooms that cannot keep up.", it.overload.slowed_count);
  for (const RoomListing& room : it.overload.slowed)
    out.Number("slowed_room_load", "The share of a core that the costliest of those would need.",
               room.load, "room", room.name);
}

void AddTraffic(const ServerStats& it, Families& out) {
  out.Number("bytes_total", "UDP payloads.", it.counters.bytes_in, "direction", "in");
  out.Number("bytes_total", "", it.bytes_out, "direction", "out");
  out.Number("packets_total", "UDP datagrams.", it.counters.packets_in, "direction", "in");
  out.Number("packets_total", "", it.packets_out, "direction", "out");
  out.Histogram(
      "round_trip_seconds",
      "From a snapshot to its acknowledgement, to the step, for each player once a second.",
      StepStats::kRoundTripSteps, it.steps.round_trips,
      static_cast<double>(it.steps.round_trip_steps), kStepsPerSecond);
  out.Number("packet_loss_ratio",
             "The share of the connected clients' packets that has not arrived.", it.loss());
  for (size_t i = 0; i < kDropNames.size(); ++i)
    out.Number("dropped_packets_total", "Datagrams that were dropped.", it.counters.drops[i],
               "reason", kDropNames[i]);
  for (size_t i = 0; i < kDenialNames.size(); ++i)
    out.Number("refusals_total", "Joins and requests that were refused.", it.counters.denials[i],
               "reason", kDenialNames[i]);
}

}  // namespace

ServerStats::ServerStats(Host& server)
    : occupancy(server.directory.occupancy()),
      loads(server.directory.loads()),
      overload(server.directory) {
  const auto read = [rate = server.settings.client_bytes_per_second](Shard& shard, Time /*now*/) {
    return Read(shard, rate);
  };
  for (const Reading& it : AskAll(server, read)) {
    counters += it.counters;
    steps.steps += it.steps.steps;
    steps.lateness += it.steps.lateness;
    steps.room_errors += it.steps.room_errors;
    steps.lost_turns += it.steps.lost_turns;
    std::ranges::transform(steps.exhausted, it.steps.exhausted, steps.exhausted.begin(),
                           std::plus());
    steps.round_trip_steps += it.steps.round_trip_steps;
    AddTo(steps.round_trips, it.steps.round_trips);
    AddTo(steps.late_steps, it.steps.late_steps);
    AddTo(steps.phase_time, it.steps.phase_time);
    AddTo(steps.phase_samples, it.steps.phase_samples);
    packets_out += it.sent.datagrams;
    bytes_out += it.sent.bytes;
    cpu_seconds += it.cpu_seconds;
    unseated += it.unseated;
    for (const Reading::Link& link : it.links) {
      delay_steps.push_back(link.delay_steps);
      away += link.away ? 1 : 0;
      slowed += link.slowed ? 1 : 0;
      arrived += link.arrived_and_sent.first;
      expected += link.arrived_and_sent.second;
    }
  }
  std::ranges::sort(delay_steps);
}

double ServerStats::RoundTripSeconds(double quantile) const {
  if (delay_steps.empty()) return 0;
  return static_cast<double>(delay_steps[static_cast<size_t>(
             quantile * static_cast<double>(delay_steps.size() - 1))]) /
         kStepsPerSecond;
}

std::string FormatMetrics(const ServerStats& stats, const std::vector<ExtraMetric>& extras) {
  Families out;
  out.Number("players", "Players and spectators who have a seat.", stats.occupancy.players);
  out.Number("players_away", "Those of them who have fallen silent.", stats.away);
  out.Number("players_slowed", "Those of them whose links are being spared.", stats.slowed);
  out.Number("connections_unseated", "Connections that are joining or leaving.", stats.unseated);
  out.Number("rooms", "Rooms.", stats.occupancy.rooms);
  out.Number("joins_total", "Seats that were taken.", stats.counters.joins);
  out.Number("resumes_total", "Seats that a new connection took over.", stats.counters.resumes);
  out.Number("redirections_total", "Clients that were sent on to another server.",
             stats.counters.redirections);
  out.Number("address_changes_total", "New addresses that were followed.",
             stats.counters.address_changes);
  out.Number("worker_cpu_seconds_total", "Processor time of the worker threads.",
             stats.cpu_seconds);
  AddSteps(stats.steps, out);
  AddLoad(stats, out);
  AddTraffic(stats, out);
  for (const ExtraMetric& extra : extras) out.Number(extra.name, extra.help, extra.value);
  return out.Text();
}

}  // namespace statecraft
