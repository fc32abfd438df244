#include "run/run_log.hpp"

#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"

namespace headlight {

RunLog::RunLog(const Plan& plan, Observer observer) : plan_(plan), observer_(std::move(observer)) {
  for (const Input& input : plan.inputs) {
    for (std::size_t i = 0; input.swept && i < input.swept->warnings.size(); ++i)
      warn(input.swept->warnings[i]);
  }
  if (plan.shard_images().empty()) return;
  result_.first_frame = plan.shard_images().front().first;
  result_.frames.resize(plan.shard_images().back().end() - result_.first_frame);
}

void RunLog::warn_once(const std::string& message, const std::string& topic) {
  if (warned_.insert(digest_of(topic)).second) observer_.warn(message);
}

void RunLog::warn(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  warn_once(message, message);
}

void RunLog::warn_of_frame(std::size_t frame, std::vector<std::string> warnings,
                           const std::string& picture_warning) {
  if (warnings.empty() && picture_warning.empty()) return;
  const std::scoped_lock lock(mutex_);
  const bool strict = plan_.request.strict;
  for (std::size_t i = 0; i < warnings.size() && !strict; ++i) warn_once(warnings[i], warnings[i]);
  if (!picture_warning.empty()) {
    const std::string& message = warnings.emplace_back(picture_warning);
    if (!strict)
      warn_once(plan_.frame_name(frame) + ": " + message, plan_.input_of(frame).argument + message);
  }
  auto& recorded = result_.frame(frame).warnings;
  if (recorded) warnings.insert(warnings.begin(), recorded->begin(), recorded->end());
  if (!latest_warnings_ || *latest_warnings_ != warnings)
    latest_warnings_ = std::make_shared<std::vector<std::string>>(warnings);
  recorded = latest_warnings_;
  if (strict) throw bad_input("{} (an error under --strict)", joined(warnings, "; "));
}

void RunLog::set_triangles(std::size_t frame, std::size_t triangles) {
  const std::scoped_lock lock(mutex_);
  result_.frame(frame).triangles = triangles;
}

void RunLog::add_closest(std::size_t frame, double psnr) {
  const std::scoped_lock lock(mutex_);
  result_.closest[frame] = psnr;
}

void RunLog::advance() {
  const std::scoped_lock lock(mutex_);
  observer_.progress(++done_, failed_, result_.frames.size());
}

void RunLog::add_times(std::size_t frame, const StepTimes& passes, const StepTimes& cpu,
                       std::shared_ptr<const BenchStatistics> statistics) {
  const std::scoped_lock lock(mutex_);
  FrameResult& result = result_.frame(frame);
  result.statistics = std::move(statistics);
  for (const StepTime& step : passes) add_time(result.passes, step.name, step.ms);
  for (const StepTime& step : cpu) add_time(result.cpu, step.name, step.ms);
}

void RunLog::add_setup(std::string_view name, double ms) {
  const std::scoped_lock lock(mutex_);
  add_time(result_.setup, name, ms);
}

void RunLog::set_device(const DeviceInfo& device, bool gpu_clock) {
  const std::scoped_lock lock(mutex_);
  result_.device = device;
  result_.gpu_clock = gpu_clock;
}

void RunLog::worsen(std::size_t frame, Status status, const std::string& message) {
  FrameResult& result = result_.frame(frame);
  if (status <= result.status) return;
  result.status = status;
  result.message = message;
  if (status == Status::failed) ++failed_;
}

void RunLog::mark(std::size_t first, std::size_t count, Status status) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t frame = first; frame < first + count; ++frame) worsen(frame, status, "");
}

void RunLog::fail(std::size_t first, std::size_t count, const Error& error) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t frame = first; frame < first + count; ++frame) worsen(frame, Status::failed, error.what());
  result_.status = std::max(result_.status, error.status());
  if (error.stops_run()) stopped_ = true;
}

void RunLog::record(std::size_t first, std::size_t count, const Comparison& comparison) {
  const std::scoped_lock lock(mutex_);
  result_.comparisons[comparison.actual] = comparison;
  if (comparison.problem.empty()) return;
  result_.status = std::max(result_.status, ExitStatus::mismatch);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string& problem =
        comparison.cell_problems.empty() ? comparison.problem : comparison.cell_problems[i];
    if (!problem.empty()) worsen(first + i, Status::mismatch, problem);
  }
}

void RunLog::stop(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!result_.fatal) result_.fatal = error;
  result_.status = std::max(result_.status, error.status());
  stopped_ = true;
}

bool RunLog::stopping() const { return stopped_ || interrupting_signal() != 0; }

}  // namespace headlight
