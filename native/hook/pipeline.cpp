#include "hook/pipeline.h"

#include <utility>

namespace flickmux {

Pipeline::Pipeline(Configuration configuration, ReportSink sink)
    : capture_(configuration.settings),
      recognizer_(std::move(configuration.recognizer)),
      sink_(std::move(sink)) {}

void Pipeline::configure(Configuration configuration) {
  capture_.configure(configuration.settings);
  recognizer_ = std::move(configuration.recognizer);
}

Step Pipeline::step(const Input& input) {
  Step step = capture_.step(input);
  report(step.outcome);
  return step;
}

Step Pipeline::letGo() {
  Step step = capture_.letGo();
  report(step.outcome);
  return step;
}

void Pipeline::report(Outcome outcome) {
  const Stroke stroke = capture_.stroke();
  switch (outcome) {
    case Outcome::Stroke: {
      const Match match = recognizer_.recognize(stroke);
      sink_({.kind = Report::Kind::Stroke,
             .points = {stroke.begin(), stroke.end()},
             .accepted = match.accepted,
             .nearest = std::string(match.nearest),
             .score = match.score});
      break;
    }
    case Outcome::Short:
      sink_({.kind = Report::Kind::Short, .points = {stroke.begin(), stroke.end()}});
      break;
    case Outcome::None:
    case Outcome::Cancelled:
      break;
  }
}

}  // namespace flickmux
